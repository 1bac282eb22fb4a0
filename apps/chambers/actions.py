"""Importing a chamber from its roll calls, for the page, the API and the command."""

import hashlib
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import IntegrityError, transaction

from apps.accounts import access, audit
from apps.accounts.models import User, Workspace
from apps.chambers.import_options import ChamberOptions
from apps.chambers.models import Chamber, Legislator, Party, RollCallImport, seating_problem
from apps.chambers.names import Named
from apps.chambers.snapshot import CHAIR, COALITION, MINISTER
from apps.evidence.interface import folded
from apps.reader.big_imports import parse_import
from apps.tables.grids import NamedBytes, too_large
from apps.tables.problems import TableError
from apps.tables.sizes import unpacked_size
from apps.text.shortening import shortened

if TYPE_CHECKING:
    from apps.chambers.importing.plan import PlannedChamber

LARGEST_IMPORT = 50 * 2**20
MOST_FILES = 20
# What a new chamber starts with where no government answers. Motions are requests to one.
WITHOUT_A_GOVERNMENT = {
    "chair": "You are impartial, and see that the minority and small blocs are heard.",
    "minister_title": "Bill manager",
    "minister": "You manage the bill for its sponsors. You defend it, and keep it workable.",
    "motions": 0,
}
PARTY_FIELDS = (
    "name",
    "seats",
    "coalition",
    "votes",
    "place",
    "colour",
    "outlook",
    "style",
    "positions",
    "aliases",
)


def require_importer(actor: User) -> None:
    if not access.may_use_admin(actor):
        raise PermissionDenied("Chambers are imported by curators, owners and site admins.")


def check_size(sizes: Sequence[int]) -> None:
    if len(sizes) > MOST_FILES:
        raise ValidationError({"tables": f"One import takes at most {MOST_FILES} files."})
    if sum(sizes) > LARGEST_IMPORT:
        raise ValidationError({"tables": str(too_large("This import", sum(sizes), LARGEST_IMPORT))})


def plan_import(files: Sequence[NamedBytes], options: ChamberOptions) -> "PlannedChamber":
    from apps.chambers.importing.plan import plan_chamber  # slow to load

    try:
        planned = parse_import(partial(plan_chamber, files, options), unpacked_size(*files))
    except TableError as error:
        raise ValidationError({"tables": error.problems}) from error
    if problem := seating_problem([len(bloc.members) for bloc in planned.blocs], None):
        raise ValidationError({"tables": problem})
    taken = {CHAIR, MINISTER, COALITION, "bill manager"}
    for bloc in planned.blocs:
        if folded(bloc.name) in taken:
            raise ValidationError({"tables": f"“{bloc.name}” names two parties, or an office. Rename one."})
        taken.add(folded(bloc.name))
    return planned


def chamber_at(workspace: Workspace | None, slug: str) -> Chamber:
    """The chamber with that short name, or a new one that is not yet stored."""
    found = Chamber.objects.filter(workspace=workspace, slug=slug).first()
    return found or Chamber(workspace=workspace, slug=slug)


def is_as_imported(chamber: Chamber) -> bool:
    """Whether it came from roll calls, and nobody has edited what another import would replace."""
    imported = chamber.imported
    return imported is not None and imported.as_made == _digest(list(chamber.parties.all()))


def store_import(
    actor: User | None, chamber: Chamber, planned: "PlannedChamber", *, name: str = "", replace: bool = False
) -> Chamber:
    """Makes the chamber or, with `replace`, gives it new blocs and keeps its rules and offices.

    No actor is the command line.
    """
    if actor and not access.may_curate(actor, chamber.workspace_id):
        raise PermissionDenied("You may import chambers only into a workspace that you curate.")
    try:
        with transaction.atomic():
            return _store(actor, chamber, planned, name, replace)
    except IntegrityError as error:
        raise ValidationError(f"“{chamber.slug}” was imported by someone else meanwhile.") from error


def _store(
    actor: User | None, chamber: Chamber, planned: "PlannedChamber", name: str, replace: bool
) -> Chamber:
    parties = _parties(planned)
    report = planned.report.model_dump(mode="json")
    if chamber.pk:
        chamber = Chamber.objects.select_for_update().get(pk=chamber.pk)
        if chamber.shipped:
            raise ValidationError({"name": f"“{chamber.slug}” ships with Plenum. Choose another name."})
        if not replace:
            earlier = chamber.imported
            if earlier and (earlier.as_made, earlier.stored_report) == (_digest(parties), report):
                return chamber  # the same form, sent twice
            raise ValidationError(
                {"replace": f"There is already a chamber “{chamber}”. Choose another name, or replace it."}
            )
    verb = "import again" if chamber.pk else "import"
    _describe(chamber, planned, name)
    if problem := seating_problem([party.seats for party in parties], chamber.quorum):
        raise ValidationError(f"{chamber}: {problem}")
    chamber.full_clean()
    chamber.save()
    for model in (Legislator, Party, RollCallImport):
        model.objects.filter(chamber=chamber).delete()
    bloc_of: dict[Named, Party] = {}
    for party, bloc in zip(parties, planned.blocs, strict=True):
        party.chamber = chamber
        party.save()
        bloc_of |= {person.named: party for person in bloc.members}
    Legislator.objects.bulk_create(
        Legislator(chamber=chamber, bloc=bloc_of[each], name=each.name, district=each.district, party=party)
        for each, party in planned.parties.items()
    )
    subjects = [(each.date and each.date.isoformat(), each.subject) for each in planned.on_record]
    RollCallImport.objects.create(
        chamber=chamber, stored_report=report, subjects=subjects, as_made=_digest(parties)
    )
    detail = f"{planned.seats} seats in {len(parties)} blocs, from {planned.report.roll_calls:,} roll calls"
    audit.record(actor, verb, chamber, chamber.workspace_id, detail)
    return chamber


def _describe(chamber: Chamber, planned: "PlannedChamber", name: str) -> None:
    if not chamber.pk or chamber.has_government != planned.has_government:
        usual: dict[str, Any] = {field: getattr(Chamber(), field) for field in WITHOUT_A_GOVERNMENT}
        for field, value in (usual if planned.has_government else WITHOUT_A_GOVERNMENT).items():
            setattr(chamber, field, value)
    if not chamber.pk:
        chamber.place = planned.place
        chamber.second_vote = False
    chamber.name = name or chamber.name or planned.name or chamber.slug.replace("-", " ").capitalize()
    chamber.has_government = planned.has_government
    report = planned.report
    when = f", as at {report.as_at.day} {report.as_at:%B %Y}" if report.as_at else ""
    kind = "A committee of " if planned.is_committee else ""
    chamber.description = f"{kind}{planned.seats} seats in {len(planned.blocs)} voting blocs{when}."
    chamber.source = (
        f"Votes and seats from {shortened(planned.credit, 500)}{when}. Code found the blocs in "
        f"{report.roll_calls:,} roll calls. {report.test.verdict if report.test else 'They are untested.'}"
    )


def _parties(planned: "PlannedChamber") -> list[Party]:
    return [
        Party(
            place=place,
            name=bloc.name,
            seats=len(bloc.members),
            coalition=bloc.name in planned.majority,
            colour=bloc.colour,
            outlook=bloc.outlook,
            positions=bloc.positions,
            tallies=bloc.tallies,
        )
        for place, bloc in enumerate(planned.blocs)
    ]


def _digest(parties: Sequence[Party]) -> str:
    """Of all that a curator can edit in them. A browser sends line ends of its own."""
    rows = [[str(getattr(party, field)).split() for field in PARTY_FIELDS] for party in parties]
    return hashlib.sha256(repr(rows).encode()).hexdigest()
