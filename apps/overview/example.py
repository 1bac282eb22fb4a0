"""A real run of the sample bill, which ships as its journal so that a newcomer can open it at once."""

import gzip
import json
import time
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.db.models import Model

from apps.accounts import audit
from apps.accounts.models import User, Workspace
from apps.bills.actions import add_sample
from apps.bills.models import Print
from apps.bills.tasks import read_print
from apps.evidence.interface import Holdings
from apps.evidence.models import FrozenHoldings
from apps.exports.actions import order_export
from apps.exports.kinds import ExportKind
from apps.journal.models import Call, Event, Job, Part, Result
from apps.llm.catalogue import model_id
from apps.llm.models import ModelProfile
from apps.personas.models import MEMBERS, FrozenPool
from apps.runs.models import Run

ROWS: dict[str, type[Model]] = {"results": Result, "parts": Part, "calls": Call, "events": Event}
SITE_SPECIFIC_FIELDS = {"id", "bill", "worker"}
LONGEST_WAIT = 30  # seconds, for a worker that took up the reading first


def shipped() -> Path:
    return settings.SHIPPED_DATA / "sample" / "example.json.gz"


def record(run: Run, path: Path) -> None:
    """Writes a finished run to a file that `open_example` can replay."""
    recording = {
        "job": _fields(run.job),
        "run": _fields(run),
        "sha256": run.print.sha256,
        "pool": json.loads(run.pool.content),
        "evidence": json.loads(run.evidence.content),
        **{
            name: [_fields(row) for row in model._default_manager.filter(job=run.job).order_by("pk")]
            for name, model in ROWS.items()
        },
    }
    text = json.dumps(recording, cls=DjangoJSONEncoder, ensure_ascii=False, indent=1)
    path.write_bytes(gzip.compress(text.encode(), mtime=0))


def open_example(actor: User, workspace: Workspace, site: str = "") -> Run:
    """Adds it to the sample bill, unless it is there already, and has its PDF made."""
    print_ = _once_read(add_sample(actor, workspace).latest_print())
    while print_.based_on:  # the recording cites the sample as the reader has it
        print_ = print_.based_on
    with transaction.atomic():
        print_.bill.hold()
        run = print_.runs.filter(job__recorded=True).first() or _replay(actor, print_)
    order_export(actor, run, ExportKind.MEMO, site=site)
    return run


def _once_read(print_: Print) -> Print:
    if print_.status == Print.Status.READING:
        read_print(str(print_.pk))
    began = time.monotonic()
    while True:
        print_ = Print.objects.get(pk=print_.pk)
        if print_.status == Print.Status.READY:
            return print_
        if print_.error or time.monotonic() - began > LONGEST_WAIT:
            raise ValidationError(f"The sample bill could not be read. {print_.error}".strip())
        time.sleep(0.2)


def _replay(actor: User, print_: Print) -> Run:
    recording = json.loads(gzip.decompress(shipped().read_bytes()))
    bill = print_.bill
    job = Job(
        **recording["job"] | {"recorded": True}, workspace=bill.workspace, started_by=actor, bill=bill.pk
    )
    # A fork or a follow-up then obeys this site's profile or, if none has its model, is refused.
    local = (each for each in ModelProfile.offered_in(bill.workspace).values() if each.is_local)
    profiles = {model_id(each): each.pk for each in local}
    job.tiers = {
        tier: spec | {"profile": profiles.get(spec["model"], -1)} for tier, spec in job.tiers.items()
    }
    job.save(force_insert=True)
    Job.objects.filter(pk=job.pk).update(created=recording["job"]["created"])
    for name, model in ROWS.items():
        model._default_manager.bulk_create(model(job=job, **fields) for fields in recording[name])
    run = Run.objects.create(
        **recording["run"],
        job=job,
        print=print_,
        pool=FrozenPool.of(MEMBERS.validate_python(recording["pool"])),
        evidence=FrozenHoldings.of(Holdings.model_validate(recording["evidence"])),
    )
    audit.record(actor, "open example", run, bill.workspace_id)
    return Run.objects.get(pk=run.pk)


def _fields(row: Model) -> dict[str, Any]:
    own = (
        each
        for each in row._meta.concrete_fields
        if not each.is_relation and each.name not in SITE_SPECIFIC_FIELDS
    )
    return {each.name: each.value_from_object(row) for each in own}
