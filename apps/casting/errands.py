import secrets
from typing import TypeVar

from django.core.exceptions import ValidationError

from apps.accounts import audit
from apps.accounts.models import User, Workspace
from apps.casting.models import Errand
from apps.journal.actions import create_job
from apps.journal.models import ACTIVE, Job
from apps.llm.interface import ModelSpec
from apps.personas.actions import require_curator

MOST_WAITING = 20  # of one kind, for one person
E = TypeVar("E", bound=Errand)


def start(actor: User, workspace: Workspace, kind: str, errand: E, spec: ModelSpec) -> E:
    """The caller holds a transaction."""
    require_curator(actor, workspace.pk)
    if Job.objects.filter(started_by=actor, kind=kind, status__in=ACTIVE).count() >= MOST_WAITING:
        raise ValidationError(
            f"You have {MOST_WAITING} of these waiting, which is the limit. Let some finish."
        )
    errand.job = create_job(
        actor,
        workspace,
        kind,
        specs={"cheap": spec, "strong": spec},
        seed=secrets.randbelow(10**6),
        concurrency=spec.concurrency,
    )
    errand.save(force_insert=True)
    audit.record(actor, "start", errand, workspace.pk)
    return errand
