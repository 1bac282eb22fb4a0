"""Adding current law to a workspace, and removing it."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction

from apps.accounts import access, audit
from apps.accounts.access import Ability
from apps.accounts.models import User, Workspace
from apps.bills.files import digest_of, stored_ahead
from apps.law.files.reading import LARGEST_LAW, too_large
from apps.law.models import Law
from apps.law.tasks import LAW_READING

MOST_AT_ONCE = 100  # files
MOST_LAWS = 5_000  # in a workspace


def add_laws(
    actor: User,
    workspace: Workspace,
    files: "Sequence[File[Any]]",
    name: str = "",
    as_of: date | None = None,
    *,
    queue: bool = True,
) -> list[Law]:
    """Adds all or none. A file that is already there, under the same name and date, is passed over."""
    access.require(actor, Ability.WORK, workspace.pk)
    _check(files, name)
    laws = {}
    for file in files:
        file_name = (file.name or "Untitled").encode(errors="replace").decode()[:255]
        law = Law(workspace=workspace, file_name=file_name, sha256=digest_of(file), added_by=actor)
        law.name, law.as_of = name, as_of
        laws[law] = file
    added = []
    with stored_ahead(laws), transaction.atomic():
        held = Workspace.objects.select_for_update(no_key=True).get(pk=workspace.pk).laws
        if held.count() + len(laws) > MOST_LAWS:
            raise ValidationError(f"A workspace holds up to {MOST_LAWS:,} files of law. Remove some first.")
        for law in laws:
            same = held.filter(sha256=law.sha256, name=name).exclude(status=Law.Status.FAILED)
            if not (same.filter(as_of=as_of) if as_of else same).exists():
                law.save()
                audit.record(actor, "add", law, workspace.pk)
                added.append(law)
                if queue:
                    LAW_READING.enqueue(law)
    return added


def _check(files: "Sequence[File[Any]]", name: str) -> None:
    if len(files) > MOST_AT_ONCE:
        raise ValidationError({"laws": f"Add up to {MOST_AT_ONCE} files at a time."})
    if name and len(files) > 1:
        raise ValidationError({"name": "A name is for one law. Add that file by itself."})
    for file in files:
        if not file.size:
            raise ValidationError({"laws": f"{file.name} is empty."})
        if file.size > LARGEST_LAW:
            raise ValidationError({"laws": f"{file.name}: {too_large(file.size)}"})


@transaction.atomic
def remove_law(actor: User, law: Law) -> None:
    """Runs keep their own copies of the sections that they were given."""
    access.require(actor, Ability.WORK, law.workspace_id)
    audit.record(actor, "remove", law, law.workspace_id)
    storage, name = law.file.storage, law.file.name
    list(Law.objects.select_for_update().filter(pk=law.pk))  # or its reader could store more meanwhile
    law.delete()
    transaction.on_commit(lambda: storage.delete(name or ""))
