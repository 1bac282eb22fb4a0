"""Starts an audition or a casting as a job in the journal."""

import secrets
from typing import TypeVar

from apps.accounts import audit
from apps.accounts.models import User, Workspace
from apps.journal.actions import NO_BILL, Caps, check_waiting, create_job
from apps.journal.models import JobSubject
from apps.llm.interface import ModelSpec
from apps.personas.actions import require_curator
from apps.pool_building.models import PoolJob

E = TypeVar("E", bound=PoolJob)


def start_pool_job(
    actor: User,
    workspace: Workspace,
    kind: str,
    pool_job: E,
    spec: ModelSpec,
    caps: Caps,
    about: JobSubject = NO_BILL,
) -> E:
    """The caller holds a transaction."""
    require_curator(actor, workspace.pk)
    check_waiting(actor, kind)
    pool_job.job = create_job(
        actor,
        workspace,
        kind,
        specs={"cheap": spec, "strong": spec},
        seed=secrets.randbelow(10**6),
        concurrency=spec.concurrency,
        caps=caps,
        about=about,
    )
    pool_job.save(force_insert=True)
    audit.record(actor, "start", pool_job, workspace.pk)
    return pool_job
