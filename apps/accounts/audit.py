from django.db.models import Model

from apps.accounts.models import AuditEntry, User


def record(actor: User | None, action: str, subject: Model, workspace_id: int | None) -> None:
    AuditEntry.objects.create(
        actor=actor,
        workspace_id=workspace_id,
        action=action,
        subject=f"{subject._meta.label_lower}:{subject.pk}",
    )
