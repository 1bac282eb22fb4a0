"""Deletes a collection, unless a preset or an arm names it."""

import hashlib

from django.core.exceptions import ValidationError
from django.db import transaction

from apps.accounts import access
from apps.accounts.access import Ability
from apps.accounts.models import User
from apps.deletion.actions import InventoryChangedError
from apps.evidence.actions import lock_collection, remove_collection
from apps.evidence.models import Collection
from apps.experiments.models import Arm
from apps.procedures.models import Preset
from apps.procedures.settings import slugs_in


@transaction.atomic
def delete_collection(actor: User, collection: Collection, listed: str | None = None) -> None:
    """Given what `listed_in` gave, it deletes exactly those documents or nothing."""
    access.require(actor, Ability.WORK, collection.workspace_id)
    lock_collection(collection)
    if problem := why_it_must_stay(collection):
        raise ValidationError(problem)
    if listed is not None and listed != listed_in(collection):
        raise InventoryChangedError(
            "Its documents have changed since you opened this page. Nothing was deleted."
        )
    remove_collection(actor, collection)


def listed_in(collection: Collection) -> str:
    """A fingerprint that changes whenever a document is added or removed."""
    documents = sorted(map(str, collection.current.values_list("pk", flat=True)))
    return hashlib.sha256(repr(documents).encode()).hexdigest()[:32]


def why_it_must_stay(collection: Collection) -> str:
    """Empty if nothing on offer names it."""
    workspace = collection.workspace
    settings = {f"the preset “{each}”": each.settings for each in Preset.offered_in(workspace).values()}
    settings |= {f"the arm “{each}”": each.mechanics for each in Arm.offered_in(workspace).values()}
    users = [
        name for name, own in settings.items() if collection.slug in slugs_in(own.get("collections", ""))
    ]
    if not users:
        return ""
    return (
        f"It cannot be deleted yet. A curator must first change or retire what uses it: {', '.join(users)}."
    )
