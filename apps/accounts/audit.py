"""Writes the audit log. `audit_words.py` says how its entries read."""

from datetime import timedelta
from uuid import UUID

from django.core.cache import cache
from django.db.models import Model
from django.utils import timezone

from apps.accounts.curated import Curated
from apps.accounts.models import ApiToken, AuditEntry, Invitation, User
from apps.accounts.outages import NO_CACHE, outage_behind

HOUR = timedelta(hours=1)
# The log keeps the names of these and of curated rows. A site admin sees them in the admin anyway.
LOGGED_BY_NAME = {"accounts.workspace", "accuracy.benchmark", "personas.persona"}


def record(
    actor: User | None,
    action: str,
    subject: Model | None,
    workspace_id: int | None,
    detail: str = "",
    *,
    person: User | None = None,
) -> None:
    """`action` is a plain verb, such as “pause”. `person` is whom it affects, if that is not the subject.

    Site admins read `detail`, so it must hold no secret, and no title or words of a bill or a document.
    `changes.between` writes one.
    """
    AuditEntry.objects.create(
        actor=actor,
        workspace_id=workspace_id,
        action=action,
        subject=f"{subject._meta.label_lower}:{subject.pk}" if subject else "",
        name=_name_of(subject),
        person=person or _person_behind(subject),
        detail=detail,
    )


def _name_of(subject: Model | None) -> str:
    if isinstance(subject, Invitation):
        return subject.guest
    if subject and (isinstance(subject, Curated) or subject._meta.label_lower in LOGGED_BY_NAME):
        return str(vars(subject)["name"])
    return ""


def _person_behind(subject: Model | None) -> User | None:
    if isinstance(subject, ApiToken):
        return subject.user
    return subject if isinstance(subject, User) else None


def opened(actor: User, bill_id: UUID, workspace_id: int | None) -> None:
    """Logs that someone opened a bill: once an hour, since a live page is fetched every second."""
    entry = {"actor": actor, "action": "open", "subject": f"bills.bill:{bill_id}"}
    key = f"opened/{actor.pk}/{bill_id}"
    try:
        if cache.get(key):
            return
        AuditEntry.objects.create(**entry, workspace_id=workspace_id)
        cache.set(key, True, HOUR.seconds)
    except Exception as error:
        if outage_behind(error) != NO_CACHE:
            raise
        # The request's own work is done by now, so it must not be reported as failed.
        if not AuditEntry.objects.filter(**entry, at__gt=timezone.now() - HOUR).exists():
            AuditEntry.objects.create(**entry, workspace_id=workspace_id)
