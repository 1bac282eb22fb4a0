"""Whether work may start or go on: where its bill may go, and what its workspace may spend."""

from collections.abc import Collection

from django.core.exceptions import ValidationError

from apps.accounts import budgets
from apps.accounts.models import Workspace
from apps.journal.models import JobSubject
from apps.llm.approval import unapproved
from apps.llm.interface import ModelSpec


def admit(workspace: Workspace | None, about: JobSubject, specs: Collection[ModelSpec]) -> None:
    """Raises ValidationError if a model is not approved for the bill, or the budget forbids the work."""
    if about.confidential and (problem := unapproved(specs)):
        raise ValidationError({"model": problem})
    if workspace is None or workspace.budget is None:
        return
    if unpriced := [spec.name for spec in specs if spec.price is None]:
        raise ValidationError(
            f"This workspace has a budget, and no price is known for {unpriced[0]}. "
            "Have a site admin add prices to its profile, which may be 0."
        )
    paid = any(spec.price and spec.price.of(10**6, 10**6) for spec in specs)
    if paid and (reason := budgets.spent_out([workspace.pk]).get(workspace.pk)):
        raise ValidationError(reason)
