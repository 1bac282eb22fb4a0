"""Tells django-q2's workers that a job is waiting."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django_q.models import OrmQ
from django_q.tasks import async_task

from apps.journal.models import ACTIVE, Job

HOSTED = "runs"
LOCAL = "local"  # one worker serves it, so the local model is loaded once


def hint(job: Job) -> None:
    transaction.on_commit(
        lambda: async_task("apps.journal.worker.host_jobs", job.queue, str(job.pk), cluster=job.queue)
    )


def hold_back(job: Job) -> None:
    """Keep workers off a job that the caller is about to work itself."""
    job.lease_until = timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)


def requeue_abandoned() -> None:
    """A worker that is given one job goes on to adopt every other, so one hint a queue is enough."""
    overdue = timezone.now() - timedelta(seconds=2)
    for queue in (HOSTED, LOCAL):
        job = Job.objects.filter(queue=queue, status__in=ACTIVE, lease_until__lt=overdue).first()
        if job and not OrmQ.objects.filter(key=queue, lock__lte=timezone.now()).exists():
            hint(job)
