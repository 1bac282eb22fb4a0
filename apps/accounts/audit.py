from uuid import UUID

from django.core.cache import cache
from django.db.models import Model

from apps.accounts.models import AuditEntry, User

HOUR = 3_600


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
    if not cache.get(key := f"opened/{actor.pk}/{bill_id}"):
        subject = f"bills.bill:{bill_id}"
        AuditEntry.objects.create(actor=actor, workspace_id=workspace_id, action="open", subject=subject)
        cache.set(key, True, HOUR)
