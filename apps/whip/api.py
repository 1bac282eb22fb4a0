"""The API for whip sheets, and for the same question put to a simulated chamber."""

import datetime
import functools
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpResponse
from rest_framework import serializers

from apps.accounts.rest import filters
from apps.accounts.rest.resources import Resource, endpoint
from apps.accounts.rest.shapes import Shape, Typed, body
from apps.accuracy.card import AccuracyCard
from apps.bills.api import Bills, OfBill
from apps.chambers.models import Chamber
from apps.desk.api.packages import PackageSerializer
from apps.desk.models import Package
from apps.runs.models import Run
from apps.runs.results import cautions
from apps.whip import actions, files
from apps.whip.amendments import SheetAmendments
from apps.whip.count import AmendmentCount, Finding, WhipCount
from apps.whip.forms import FIELDS, MemberForm, NeededForm, SheetFileForm
from apps.whip.models import LONGEST_NOTE, MOST_MEMBERS, SheetChange, WhippedMember
from apps.whip.naming import name_in
from apps.whip.positions import STANCES, Entry, Stance
from apps.whip.rows import MemberRow
from apps.whip.simulated import LABEL, simulated_findings

Totals = dict[Stance, int]


class WhipCountSerializer(Shape):
    """The real count. Amendments go by their filed numbers, or else like “desk 3” or “filing 5”."""

    simulated = Typed(bool, default=False)
    members = serializers.SerializerMethodField()
    needed = Typed(int)
    totals = Typed(Totals)
    by_party = Typed(dict[str, Totals])
    firm = Typed(Finding, help_text="The smallest package that reaches `needed` or, if `short`, the nearest.")
    with_leaners = Typed(Finding | None, help_text="The same, if those who lean for the bill hold.")
    cautions = Typed(list[str])

    def get_members(self, count: WhipCount) -> int:
        return len(count.rows)


class AmendmentCountSerializer(Shape):
    """Where members stand on one amendment's present words."""

    name = Typed(str, "amendment.name", help_text="Its filed number, or else like “desk 3” or “filing 5”.")
    item = serializers.SerializerMethodField(help_text="Its id on the desk, if it is there.")
    filing = serializers.SerializerMethodField(help_text="Its id in the markup, if it is there.")
    totals = Typed(Totals)
    wins = Typed(int, help_text="Members whose terms name it.")
    loses = Typed(int)
    unavailable = Typed(str, help_text="Why it can be in no package.")

    def get_item(self, counted: AmendmentCount) -> UUID | None:
        return counted.amendment.item.pk if counted.amendment.item else None

    def get_filing(self, counted: AmendmentCount) -> UUID | None:
        return counted.amendment.filing.pk if counted.amendment.filing else None


class SheetImportSerializer(Shape):
    """What a spreadsheet changed."""

    added = Typed(int)
    changes = Typed(dict[str, str], help_text="By member.")
    notes = Typed(list[str])


Needed = body(
    "Needed",
    needed=serializers.IntegerField(
        min_value=1, max_value=MOST_MEMBERS, allow_null=True, help_text="Null for a majority of the members."
    ),
)
SheetKind = body("SheetKind", kind=serializers.ChoiceField(["csv", "xlsx"], default="xlsx"))


class WhipViewSet(Bills):
    """A bill's whip sheet. No model is sent any of it."""

    @endpoint("get", WhipCountSerializer)
    def whip(self) -> WhipCount:
        """The count, and the smallest package without clashes that reaches a majority."""
        return WhipCount(self.row)

    @endpoint("put", WhipCountSerializer, takes=Needed, beside=whip)
    def set_needed(self) -> WhipCount:
        """Sets the votes needed."""
        actions.set_votes_needed(self.actor, self.row, self.given["needed"])
        return WhipCount(self.row)

    @endpoint("delete", status=204, beside=whip)
    def delete_sheet(self) -> None:
        """Deletes every member, position and note."""
        actions.delete_sheet(self.actor, self.row)

    @endpoint("get", AmendmentCountSerializer, many=True, path="whip/amendments")
    def amendments(self) -> list[AmendmentCount]:
        """The count on each amendment."""
        count = WhipCount(self.row)
        return count.on_amendments(count.amendments.by_name.values())

    @endpoint(
        "post", WhipCountSerializer, takes=body("Roster", chamber=serializers.SlugField()), path="whip/start"
    )
    def start(self) -> WhipCount:
        """Fills an empty sheet with the members of an imported chamber."""
        chamber = Chamber.named(self.row.workspace, self.given["chamber"], "chamber")
        actions.start_from_chamber(self.actor, self.row, chamber)
        return WhipCount(self.row)

    @endpoint("post", SheetImportSerializer, takes=body("SheetFile", SheetFileForm), path="whip/import")
    def upload(self) -> files.SheetImport:
        """Takes positions from a spreadsheet, all or none. A blank cell changes nothing."""
        return files.import_sheet(self.actor, self.row, **self.given)

    @endpoint("get", "*/*", takes=SheetKind, path="whip/file")
    def file(self) -> HttpResponse:
        """The sheet as a spreadsheet, which imports again."""
        return files.download(self.actor, self.row, self.given["kind"])

    @endpoint("post", PackageSerializer, path="whip/package")
    def package(self) -> Package:
        """Keeps the amendments of `firm` as a package on the desk, or gives the one that has just those."""
        if not (chosen := WhipCount(self.row).package):
            raise ValidationError("The count finds no amendment that adds a vote that is needed.")
        return actions.keep_as_package(self.actor, self.row, chosen)


class WhipPositionSerializer(Shape):
    """A member's position on one amendment."""

    amendment = Typed(str)
    stance = Typed(Stance)
    note = Typed(str)
    outdated = Typed(bool, help_text="It was given on earlier words, and is not counted.")


class WhippedMemberSerializer(Shape):
    """A real member, with what they have told staff."""

    id = Typed(int)
    version = Typed(int, help_text="Send it with a change. An older one answers 409.")
    name = Typed(str)
    party = Typed(str)
    district = Typed(str)
    stance = Typed(Stance, help_text="On the bill as it stands.")
    note = Typed(str)
    won_by = Typed(str, help_text="Such as “3 and 5, or 7”.")
    lost_by = Typed(str, help_text="Such as “4 or 9”.")
    reworded = Typed(list[str], help_text="Those in `won_by` that have changed since, and do not count.")
    positions = WhipPositionSerializer(many=True)

    def to_representation(self, instance: WhippedMember) -> dict[str, Any]:
        row = MemberRow(instance, self.context["view"].amendments)
        positions = [
            {
                "amendment": name,
                "stance": row.read(Entry("stance", name)),
                "note": row.read(Entry("note", name)),
                "outdated": row.reworded_since_asked(name),
            }
            for name in row.spoke_on
        ]
        return {
            "id": instance.pk,
            "version": instance.version,
            **{entry.field: row.read(entry) for entry in FIELDS},
            "reworded": row.reworded_since_promised,
            "positions": positions,
        }


class SheetChangeSerializer(Shape):
    """A line of a member's history."""

    actor = Typed(str, "actor.username")
    at = Typed(datetime.datetime)
    text = Typed(str)


NewWhippedMember = body("NewWhippedMember", MemberForm, asked_again=None)
WhippedMemberChange = body(
    "WhippedMemberChange", MemberForm, optional=True, version=serializers.IntegerField()
)
NewWhipPosition = body(
    "NewWhipPosition",
    amendment=serializers.CharField(max_length=40, help_text="Its filed number, or like “desk 3”."),
    stance=serializers.ChoiceField(list(STANCES), help_text="On its present words."),
    note=serializers.CharField(required=False, allow_blank=True, max_length=LONGEST_NOTE),
)


class WhippedMemberViewSet(OfBill[WhippedMember]):
    """The members on a bill's whip sheet."""

    queryset = WhippedMember.objects.none()
    serializer_class = WhippedMemberSerializer
    lookup_url_kwarg = "whipped_id"
    lookup_value_converter = "int"
    filterset_class = filters.by(
        q=filters.words("name"), party=filters.text("party"), stance=filters.one_of("stance", STANCES)
    )

    @functools.cached_property
    def amendments(self) -> SheetAmendments:
        return SheetAmendments(self.bill)

    def visible(self) -> QuerySet[WhippedMember]:
        return self.bill.whipped_members.all()

    @endpoint("post", takes=NewWhippedMember, status=201)
    def create(self) -> WhippedMember:
        """Adds a member."""
        return self._save(actions.MemberEdit(None, self._entries()))

    @endpoint("patch", takes=WhippedMemberChange)
    def partial_update(self) -> WhippedMember:
        """Needs the `version` that you last read."""
        if "version" not in self.given:
            raise ValidationError({"version": "Send the version that you last read."})
        version, again = self.given["version"], self.given.get("asked_again", False)
        return self._save(
            actions.MemberEdit(self.row.pk, self._entries(), version=version, asked_again=again)
        )

    @endpoint("delete", status=204)
    def destroy(self) -> None:
        """Takes them off the sheet, with their history."""
        actions.remove_member(self.actor, self.row)

    @endpoint("post", takes=NewWhipPosition)
    def position(self) -> WhippedMember:
        """Records their position on one amendment."""
        if not (name := name_in(self.given["amendment"])):
            raise ValidationError({"amendment": "Give its filed number, such as “3” or “NC1”, or “desk 3”."})
        entries = {Entry("stance", name): self.given["stance"]}
        if "note" in self.given:
            entries[Entry("note", name)] = self.given["note"]
        return self._save(actions.MemberEdit(self.row.pk, entries, reaffirmed=[name]))

    @endpoint("get", SheetChangeSerializer, many=True)
    def history(self) -> QuerySet[SheetChange]:
        """Every change, the newest first."""
        return self.row.changes.select_related("actor")

    def _entries(self) -> dict[Entry, str]:
        return {entry: self.given[entry.field] for entry in FIELDS if entry.field in self.given}

    def _save(self, edit: actions.MemberEdit) -> WhippedMember:
        return actions.edit_members(self.actor, self.bill, [edit])[0]


class SimulatedCountSerializer(Shape):
    """The whip's question, answered from a simulated chamber's votes. Amendments have the run's labels."""

    simulated = Typed(bool, default=True)
    notices = Typed(list[str])
    seats = Typed(int)
    firm = Typed(Finding)
    with_leaners = Typed(Finding | None)
    unanswered = Typed(list[str], help_text="Parties whose vote on the bill is missing.")


class SimulatedCountViewSet(Resource[Run]):
    """Runs, for counting their simulated votes."""

    queryset = Run.objects.none()
    lookup_url_kwarg = "run_id"

    def visible(self) -> QuerySet[Run]:
        return Run.visible_to(self.actor)

    @endpoint("get", SimulatedCountSerializer, takes=body("SimulatedNeed", NeededForm))
    def simulated_count(self) -> dict[str, Any]:
        """The smallest package that reaches a majority in a plenary. It is no part of the whip count."""
        findings = simulated_findings(self.row, self.given.get("needed"))
        notices = [LABEL, *cautions(self.row.print.bill, AccuracyCard.of(self.row.job))]
        return findings._asdict() | {"notices": notices, "unanswered": findings.terms.unanswered}
