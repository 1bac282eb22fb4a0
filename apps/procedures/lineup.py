"""Who would sit under some settings. A run's start and a preset's save both check it here."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError

from apps.accounts.models import Workspace
from apps.chambers.models import Chamber
from apps.chambers.snapshot import ChamberSnapshot
from apps.evidence.models import Collection
from apps.personas.models import Pool
from apps.personas.persona import Member
from apps.personas.publics import Public
from apps.procedures.interface import Procedure
from apps.procedures.settings import SettingError, Settings


class Lineup(NamedTuple):
    """The personas who would be available to a run, and where they come from."""

    chamber: ChamberSnapshot | None  # which sits instead of the pool
    benches: dict[str, Pool]  # by the setting that names each
    members: list[Member]  # of them all


def line_up(
    workspace: Workspace | None,
    settings: Settings,
    pool: Pool | Public,
    pool_is_named: bool,
) -> Lineup:
    unused = settings.unused_benches(pool_is_named)
    used = {name: slug for name, slug in settings.benches.items() if name not in unused}
    benches = {name: Pool.named(workspace, slug, name) for name, slug in used.items()}
    chamber = _chamber(workspace, settings)
    members = list(chamber.members if chamber else pool.members())
    for name, bench in benches.items():
        members += bench.members(name)
    members += settings.guests
    return Lineup(chamber, benches, members)


def check_preset(
    workspace: Workspace | None, procedure: Procedure[Any, Any], settings: Settings, usual_pool: str
) -> None:
    """Refuses one that no bill could be run with. If it has no usual pool, any on offer may do."""
    check_without_text(workspace, settings)
    for name, slug in settings.benches.items():
        Pool.named(workspace, slug, name)
    pools = [Pool.named(workspace, usual_pool, "pool")] if usual_pool else Pool.offered_in(workspace).values()
    problems = []
    for pool in pools:
        try:
            with explained():
                procedure.check(settings, line_up(workspace, settings, pool, pool_is_named=True).members)
            return
        except ValidationError as error:
            problems.append(error)
    raise problems[0] if problems else ValidationError({"pool": "No pool is on offer."})


def check_without_text(workspace: Workspace | None, settings: Settings) -> None:
    """What a start checks once it has a bill. With no workspace, the settings are offered to them all."""
    with explained():
        settings.check_without_text(_chamber(workspace, settings))
    collections = workspace.collections.all() if workspace else Collection.objects.all()
    for slug in settings.collection_slugs:
        if not collections.filter(slug=slug).exists():
            raise ValidationError({"collections": f"There is no collection called “{slug[:50]}”."})


@contextmanager
def explained() -> Iterator[None]:
    """Turns a SettingError into a ValidationError on that setting's field."""
    try:
        yield
    except SettingError as error:
        raise ValidationError({error.setting: str(error)}) from error


def _chamber(workspace: Workspace | None, settings: Settings) -> ChamberSnapshot | None:
    slug = settings.chamber_slug
    return Chamber.named(workspace, slug, "chamber").snapshot() if slug else None
