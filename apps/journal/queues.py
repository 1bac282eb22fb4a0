"""Jobs as background work. They are queued like any other, but held under the leases of `leases.py`."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from apps.background_work.registry import WorkKind
from apps.journal.models import ACTIVE, SHELVED, Job


def jobs_on(queue: str) -> WorkKind[Job]:
    """The work of one queue. A worker that is given one of its jobs goes on to adopt the others."""
    return WorkKind(
        queue=queue,
        task="apps.journal.worker.host_jobs",
        task_arguments=lambda job: [queue, str(job.pk)],
        unfinished=lambda: Job.objects.filter(queue=queue, status__in=ACTIVE).exclude(lease_until=SHELVED),
    )


def hold_back(job: Job) -> None:
    """Keeps workers off a job that the caller is about to work itself."""
    job.lease_until = timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)
