"""Deletes what has been kept as long as it may be."""

import contextlib
from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from apps.accounts.models import AuditEntry, Invitation, Receipt, Workspace
from apps.bills.models import Bill
from apps.deletion.actions import erase, lock
from apps.journal.models import ACTIVE, Job

RECEIPTS_KEPT = timedelta(days=7)


def due(bill: Bill) -> datetime | None:
    """When it will be deleted, if nobody works on it."""
    days = bill.workspace.keep_days
    if not days:
        return None
    jobs = Job.objects.filter(bill=bill.pk)
    times = [
        timezone.now() if jobs.filter(status__in=ACTIVE).exists() else bill.created,
        *jobs.aggregate(Max("queued"), Max("ended")).values(),
        *bill.prints.aggregate(Max("current_since")).values(),
        *bill.letters.aggregate(Max("created"), Max("positions__changed")).values(),
        *bill.exports.aggregate(Max("issued")).values(),
        *bill.whipped_members.aggregate(Max("changed")).values(),
        *bill.packages.aggregate(Max("created")).values(),
        *bill.items.aggregate(Max("steps__at")).values(),
    ]
    last: datetime = max(filter(None, times))
    return last + timedelta(days=days)


def expire() -> None:
    now = timezone.now()
    for workspace in Workspace.objects.exclude(keep_days=None):
        before = now - timedelta(days=workspace.keep_days or 0)
        for bill in workspace.bills.filter(created__lt=before):
            with contextlib.suppress(ValidationError), transaction.atomic():  # another host deleted it
                lock(bill)
                when = due(bill)
                if when and when < now:
                    erase(bill, None)
        # Auditions and drafts from typed text, which has no bill to go with.
        workspace.jobs.filter(bill=None, queued__lt=before).exclude(status__in=ACTIVE).delete()
    if settings.AUDIT_DAYS:
        AuditEntry.objects.filter(at__lt=now - timedelta(days=settings.AUDIT_DAYS)).delete()
    Receipt.objects.filter(at__lt=now - RECEIPTS_KEPT).delete()
    Invitation.objects.filter(expires__lt=now).delete()
    Session.objects.filter(expire_date__lt=now).delete()
