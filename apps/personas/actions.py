"""Changes to pools: planning an import, storing it, and copying a pool."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import NamedTuple

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from apps.accounts import access, audit
from apps.accounts.models import User, Workspace
from apps.personas.importing.interface import ImportedPersonas, ImportOptions
from apps.personas.importing.lists import unify_with_note
from apps.personas.importing.reader import read_pool
from apps.personas.limits import LONGEST_SOURCE, MOST_PERSONAS
from apps.personas.models import Pool
from apps.personas.persona import Member
from apps.personas.provenance import Provenance, credit_of
from apps.reader.big_imports import parse_import
from apps.tables.grids import NamedBytes
from apps.tables.problems import TableError
from apps.tables.sizes import unpacked_size


class PoolAfterImport(NamedTuple):
    """What a pool would hold after an import, before anything is stored."""

    imported: ImportedPersonas
    members: list[Member]
    provenance: Provenance
    source: str
    edited: bool
    effect: str

    @property
    def credit(self) -> str:
        return credit_of(self.source, self.edited)


def require_curator(actor: User | None, workspace_id: int | None) -> None:
    """No actor is the command line, whose user has the whole data folder."""
    if actor and not access.may_curate(actor, workspace_id):
        raise PermissionDenied("You may not change this pool. Copy it to a workspace that you curate.")


def require_pool_maker(actor: User) -> None:
    if not access.may_use_admin(actor):
        raise PermissionDenied("Pools are made by curators, owners and site admins.")


def usual_weight(weights: Sequence[float]) -> float:
    """A new persona's weight: the pool's mean, since at 1 among census weights it is seldom drawn."""
    return float(f"{fmean(weights or [1]):.4g}")


def with_disclosure(source: str, sentence: str) -> str:
    """Adds the sentence once. Reports print the source, so it must stay true of the whole pool."""
    return source if sentence in source else f"{source} {sentence}".strip()


def plan_import(
    pool: Pool, files: Sequence[NamedBytes], options: ImportOptions, add: bool
) -> PoolAfterImport:
    """Stores nothing. With `add`, a persona replaces only one of the same name."""
    try:
        imported = parse_import(partial(read_pool, files, options), unpacked_size(*files))
    except TableError as error:
        raise ValidationError(error.problems) from error
    before = pool.members() if pool.pk else []
    old = {member.name.casefold(): member for member in before}
    new = {member.name.casefold(): member for member in imported.members}
    same = len(old.keys() & new.keys())
    if add and before and not imported.weighted:
        usual = usual_weight([member.weight for member in before])
        for key, member in new.items():
            new[key] = replace(member, weight=old[key].weight if key in old else usual)
        if usual != 1:
            imported.notes.append(f"With no weights given, newcomers get the pool's mean of {usual:g}.")
    if add and old and imported.provenance:
        raise ValidationError(
            "Census or survey figures describe a whole pool, so they cannot be added to one."
        )
    members = _merged(before, old, new) if add else imported.members
    if add:
        imported.notes += unify_with_note(members)
    if len(members) > MOST_PERSONAS:
        raise ValidationError(
            f"A pool has at most {MOST_PERSONAS:,} personas, and this would have {len(members):,}."
        )
    removed = 0 if add else len(before) - same
    effect = f"{len(new) - same:,} added, {same:,} replaced, {removed:,} removed."
    # A list that was exported, edited and brought back is still from the same source.
    mostly_replaced = not add and 2 * same < len(old)
    if imported.provenance or mostly_replaced:
        provenance = imported.provenance or Provenance()
        source = imported.source[:LONGEST_SOURCE]
        edited = False
        if pool.source:
            effect += " Its statement of its source is replaced too."
    else:
        provenance = pool.provenance
        source = pool.source
        edited = pool.edited or (bool(before) and _by_name(members) != _by_name(before))
    return PoolAfterImport(imported, members, provenance, source, edited, effect)


def _merged(before: Sequence[Member], old: dict[str, Member], new: dict[str, Member]) -> list[Member]:
    """`old` and `new` are keyed by name in lower case."""
    # Where the pool has names that differ only in capitals, `old` holds just the last. The others stay too.
    hidden = [member for member in before if old[member.name.casefold()] is not member]
    everyone = [*hidden, *(old | new).values()]
    return list({member.name: member for member in everyone}.values())


def _by_name(members: Sequence[Member]) -> dict[str, Member]:
    """Without their ids, which only count their order."""
    return {member.name: replace(member, id="") for member in members}


def mark_edited(*pool_ids: int) -> None:
    """For any change by hand to who is in a pool, or to what they are told."""
    Pool.objects.filter(pk__in=pool_ids).update(edited=True)


@transaction.atomic
def fill_pool(actor: User | None, pool: Pool, planned: PoolAfterImport) -> None:
    """Stores what `plan_import` planned, in the place of the pool's personas."""
    require_curator(actor, pool.workspace_id)
    pool.source = planned.source
    pool.stored_provenance = planned.provenance.model_dump()
    pool.edited = planned.edited
    pool.full_clean(exclude=["source"])
    pool.save()
    pool.personas.all().delete()
    pool.add(planned.members)
    audit.record(actor, "import", pool, pool.workspace_id, planned.effect)


@transaction.atomic
def copy_pool(actor: User, pool: Pool, workspace: Workspace, *, draft: bool) -> Pool:
    require_curator(actor, workspace.pk)
    copy = pool.copy_as_draft(workspace) if draft else pool.copy_to(workspace)
    audit.record(actor, "add", copy, workspace.pk)
    return copy
