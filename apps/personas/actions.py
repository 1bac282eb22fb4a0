from collections.abc import Sequence
from typing import NamedTuple

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from apps.accounts import access, audit
from apps.accounts.models import User, Workspace
from apps.formats.grids import File
from apps.formats.problems import TableError
from apps.personas.importing.reader import read_pool
from apps.personas.importing.terms import Imported, Options
from apps.personas.limits import LONGEST_SOURCE, MOST_PERSONAS
from apps.personas.models import Pool
from apps.personas.persona import Member
from apps.personas.provenance import Provenance


class Filling(NamedTuple):
    """What a pool would be after an import."""

    imported: Imported
    members: list[Member]
    provenance: Provenance
    source: str
    effect: str


def require_curator(actor: User | None, workspace_id: int | None) -> None:
    """No actor is the command line, whose user has the whole data folder."""
    if actor and not access.may_curate(actor, workspace_id):
        raise PermissionDenied("You may not change this pool. Copy it to a workspace that you curate.")


def plan_import(pool: Pool, files: Sequence[File], options: Options, add: bool) -> Filling:
    """Stores nothing. With `add`, a persona replaces only one of the same name."""
    try:
        imported = read_pool(files, options)
    except TableError as error:
        raise ValidationError(error.problems) from error
    old = {member.name.casefold(): member for member in pool.members()} if pool.pk else {}
    new = {member.name.casefold(): member for member in imported.members}
    same = len(old.keys() & new.keys())
    if add and old and imported.provenance:
        raise ValidationError(
            "Census or survey figures describe a whole pool, so they cannot be added to one."
        )
    members = list(((old if add else {}) | new).values())
    if len(members) > MOST_PERSONAS:
        raise ValidationError(
            f"A pool has at most {MOST_PERSONAS:,} personas, and this would have {len(members):,}."
        )
    effect = f"{len(new) - same:,} added, {same:,} replaced, {0 if add else len(old) - same:,} removed."
    # A list that was exported, edited and brought back is still from the same source.
    if imported.provenance or (old and not add and 2 * same < len(old)):
        provenance, source = imported.provenance or Provenance(), imported.source[:LONGEST_SOURCE]
        effect += " Its statement of its source is replaced too." * bool(pool.source)
    else:
        provenance, source = pool.provenance, pool.source
    return Filling(imported, members, provenance, source, effect)


@transaction.atomic
def fill_pool(actor: User | None, pool: Pool, filling: Filling) -> None:
    require_curator(actor, pool.workspace_id)
    pool.source, pool.stored_provenance = filling.source, filling.provenance.model_dump()
    pool.full_clean()
    pool.save()
    pool.personas.all().delete()
    pool.add(filling.members)
    audit.record(actor, "import", pool, pool.workspace_id)


@transaction.atomic
def copy_pool(actor: User, pool: Pool, workspace: Workspace) -> Pool:
    require_curator(actor, workspace.pk)
    copy = pool.copy_to(workspace)
    audit.record(actor, "add", copy, workspace.pk)
    return copy
