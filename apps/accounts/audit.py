from datetime import timedelta
from uuid import UUID

from django.core.cache import cache
from django.db.models import Model
from django.utils import timezone

from apps.accounts.models import AuditEntry, User
from apps.accounts.outages import NO_CACHE, outage_behind

HOUR = timedelta(hours=1)


def record(
    actor: User | None, action: str, subject: Model | None, workspace_id: int | None, detail: str = ""
) -> None:
    """`detail` must hold nothing that a user typed."""
    AuditEntry.objects.create(
        actor=actor,
        workspace_id=workspace_id,
        action=action,
        subject=f"{subject._meta.label_lower}:{subject.pk}" if subject else "",
        detail=detail,
    )


def opened(actor: User, bill_id: UUID, workspace_id: int | None) -> None:
    """Once an hour for each person and bill, since a live page is fetched every second."""
    entry = {"actor": actor, "action": "open", "subject": f"bills.bill:{bill_id}"}
    try:
        if cache.get(key := f"opened/{actor.pk}/{bill_id}"):
            return
        AuditEntry.objects.create(**entry, workspace_id=workspace_id)
        cache.set(key, True, HOUR.seconds)
    except Exception as error:
        if outage_behind(error) != NO_CACHE:
            raise
        # The request's own work is done by now, so it must not be reported as failed.
        if not AuditEntry.objects.filter(**entry, at__gt=timezone.now() - HOUR).exists():
            AuditEntry.objects.create(**entry, workspace_id=workspace_id)
