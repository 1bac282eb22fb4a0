"""The API for a bill's markup and its filed amendments."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.idempotency import once
from apps.accounts.rest.resources import endpoint
from apps.accounts.rest.shapes import Shape, Typed, body, valid
from apps.amendments.alteration import Alteration
from apps.amendments.amendment import Amendment
from apps.amendments.marking import marked
from apps.bills.api import Bills, OfBill
from apps.desk.api.items import NewItem, write_form
from apps.desk.api.packages import AmendedSectionSerializer, Extent
from apps.desk.api.retests import NewRetest, RetestSerializer
from apps.desk.forms import RetestForm
from apps.desk.models import Item, Retest
from apps.desk.retesting import start_retest
from apps.markup import actions, downloads
from apps.markup.forms import LONGEST_PASTED, NameForm, WordingForm
from apps.markup.intake import current_print, papers_from, take_in
from apps.markup.models import Filing
from apps.markup.table import SORTS, Markup, Row
from apps.markup.testing import MarkupTestPlan, still_to_be_decided
from apps.procedures.api import EstimateSerializer, estimate_json
from apps.runs.results import cautions


class FilingSerializer(Shape):
    """A filed amendment, and how it stands to the others."""

    id = Typed(UUID, "filing.pk")
    version = Typed(int, "filing.version", help_text="Send it with a change. An older one answers 409.")
    number = Typed(str, "filing.number")
    sponsor = Typed(str, "filing.sponsor")
    text = Typed(str, "filing.text", help_text="As filed.")
    statement = Typed(str, "filing.statement", help_text="The sponsor's.")
    status = serializers.SerializerMethodField(help_text="placed or unplaced")
    reason = Typed(str)
    placed_so_far = Typed(list[Alteration], "filing.part_placed", help_text="Of an unplaced one.")
    item = Typed(UUID | None, "filing.item_id", help_text="Its id on the desk.")
    amendment = Typed(Amendment | None, "entry.amendment", allow_null=True)
    edited = Typed(bool, "is_edited", help_text="On the desk, since it was placed.")
    order = Typed(int | None, help_text="In the voting, from 1.")
    effect = Typed(str)
    net_change = serializers.FloatField(
        read_only=True, allow_null=True, help_text="In the sums that it changes."
    )
    has_uncounted_sums = Typed(bool, help_text="It adds or strikes a sum, which `net_change` leaves out.")
    duplicates = serializers.SerializerMethodField()
    clashes = serializers.SerializerMethodField()
    falls_if = serializers.SerializerMethodField(help_text="It falls if any of these is adopted.")
    breaches = Typed(list[str])
    unchecked = Typed(
        bool, "is_unchecked", help_text="No model has yet checked it against the brief's rules."
    )
    position = Typed(str, "filing.position", help_text="Staff's: open, accepted or rejected.")
    outcome = Typed(str, "filing.outcome", help_text="pending, adopted, defeated, withdrawn or fell")

    def to_representation(self, instance: Filing | Row) -> dict[str, Any]:
        if isinstance(instance, Filing):
            instance = next(row for row in Markup(instance.bill).rows if row.filing == instance)
        return super().to_representation(instance)

    def get_status(self, row: Row) -> str:
        return "placed" if row.entry else "unplaced"

    def get_duplicates(self, row: Row) -> list[UUID]:
        return [each.filing.pk for each in row.duplicates]

    def get_clashes(self, row: Row) -> list[UUID]:
        return [each.filing.pk for each in row.clashes]

    def get_falls_if(self, row: Row) -> list[UUID]:
        return [each.filing.pk for each in row.falls_if]


class TakenInSerializer(Shape):
    """What came of some papers."""

    placed = Typed(int)
    unplaced = Typed(int)
    known = Typed(int, help_text="Those that were there already, word for word.")
    warnings = Typed(list[str])


class MarkupSerializer(Shape):
    """A bill's markup as a whole."""

    print = Typed(UUID)
    voting_order = Typed(str, help_text="The practice that the order follows.")
    warnings = Typed(list[str])
    notices = Typed(list[str])


class MarkupEstimateSerializer(EstimateSerializer):
    """What a test of all the filed amendments would take."""

    left_out = Typed(dict[str, str], help_text="Why, by the id on the desk of each that cannot be tested.")


def _fields_of(shape: type[Shape], *left_out: str) -> dict[str, Any]:
    return {name: field for name, field in shape._declared_fields.items() if name not in left_out}


Papers = body(
    "Papers",
    files=serializers.ListField(child=serializers.FileField(allow_empty_file=True), required=False),
    text=serializers.CharField(default="", trim_whitespace=False, max_length=LONGEST_PASTED),
)
Seen = body("SeenFiling", NameForm, number=None, sponsor=None)
OurOwn = body("OurOwn", NameForm, version=None, item=serializers.UUIDField())
FilingChange = body(
    "FilingChange",
    NameForm,
    position=serializers.ChoiceField(Item.Status.choices, required=False),
    outcome=serializers.ChoiceField(Filing.Outcome.choices, required=False),
)
Placing = body(
    "Placing",
    **_fields_of(NewItem, "statement"),
    version=serializers.IntegerField(min_value=1, max_value=10**9),
    last=serializers.BooleanField(default=True, help_text="False if it makes further changes."),
)
Sorting = body(
    "Sorting",
    sort=serializers.ChoiceField([sign + each for each in SORTS for sign in ("", "-")], default="order"),
)
BookKind = body("BookKind", kind=serializers.ChoiceField(["pdf", "docx"], default="pdf"))
MarkupTest = body("MarkupTest", **_fields_of(NewRetest, "item", "package"))


class FilingViewSet(OfBill[Filing]):
    """The amendments that have been filed for a bill's markup, in voting order."""

    queryset = Filing.objects.none()
    serializer_class = FilingSerializer
    lookup_url_kwarg = "filing_id"

    def visible(self) -> QuerySet[Filing]:
        return self.bill.filings.all()

    @extend_schema(parameters=[Sorting])
    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        self.takes = Sorting
        rows: Any = Markup(self.bill).sorted_by(self.given["sort"])
        return self.get_paginated_response(FilingSerializer(self.paginate_queryset(rows), many=True).data)

    @endpoint("post", TakenInSerializer, takes=Papers, status=201)
    def create(self) -> dict[str, Any]:
        """Takes in papers, as `files` or as `text`. One that is already there and unplaced is tried again."""
        papers = papers_from(self.given.get("files", []), self.given["text"])
        return take_in(self.actor, self.bill, papers)._asdict()

    @endpoint("post", takes=OurOwn, status=201, detail=False)
    def our_own(self) -> Filing:
        """Adds an amendment from the desk to the markup."""
        item = get_object_or_404(self.bill.items, pk=self.given["item"])
        return actions.file_our_own(
            self.actor, item, self.given.get("number", ""), self.given.get("sponsor", "")
        )

    @endpoint("patch", takes=FilingChange)
    def partial_update(self) -> None:
        """Changes what is sent. Needs the `version` that you last read."""
        filing, given = self.row, self.given
        names = valid(NameForm({"number": filing.number, "sponsor": filing.sponsor, **given})).cleaned_data
        with transaction.atomic():
            version = names["version"]
            if "number" in given or "sponsor" in given:
                actions.rename(self.actor, filing, **names)
                version = filing.version
            if "position" in given:
                actions.set_position(self.actor, filing, version, Item.Status(given["position"]))
                version = filing.version
            if "outcome" in given:
                actions.record_outcome(self.actor, filing, version, Filing.Outcome(given["outcome"]))

    @endpoint("post", takes=body("CorrectedWording", WordingForm))
    def correct(self) -> None:
        """Places an unplaced one by instructions that you have put right for the current print."""
        actions.correct_wording(self.actor, self.row, **self.given)

    @endpoint("post", takes=Placing)
    def place(self) -> None:
        """Places one change of an unplaced amendment, given as when writing one for the desk."""
        alteration = write_form(current_print(self.bill), self.given).alteration()
        actions.place_change(
            self.actor, self.row, self.given["version"], alteration, is_last=self.given["last"]
        )

    @endpoint("post", takes=Seen)
    def confirm(self) -> None:
        """Puts an unplaced one on the desk, with the changes in `placed_so_far`."""
        actions.confirm_place(self.actor, self.row, self.given["version"])

    @endpoint("post", takes=Seen)
    def place_again(self) -> None:
        """Forgets the changes that have been placed so far."""
        actions.start_placing_again(self.actor, self.row, self.given["version"])


class MarkupViewSet(Bills):
    """A bill's markup as a whole."""

    @endpoint("get", MarkupSerializer)
    def markup(self) -> dict[str, Any]:
        """Its voting order, and the warnings about its papers."""
        markup = Markup(self.row)
        warnings = [*markup.warnings, *filter(None, [markup.brief.problem])]
        found = {"print": markup.print.pk, "voting_order": markup.voting.description, "warnings": warnings}
        return found | {"notices": cautions(self.row, markup.card)}

    @endpoint("post", MarkupEstimateSerializer, takes=MarkupTest, path="markup/estimate")
    def estimate(self) -> dict[str, Any]:
        """What it would cost to test them all. It starts nothing."""
        plan = self._plan()
        found = estimate_json(plan.forecast, [plan.spec])
        return found | {"left_out": {str(entry.item.pk): why for entry, why in plan.left_out if entry.item}}

    @endpoint("post", RetestSerializer, takes=MarkupTest, status=201, paid=True, path="markup/test")
    def test(self) -> Retest:
        """One fresh panel tests each that is placed and pending. Follow it among the bill's re-tests."""
        plan = self._plan()
        return once(self.request, Retest, lambda: start_retest(self.actor, plan))

    @endpoint("get", "*/*", takes=BookKind, path="markup/book")
    def book(self) -> HttpResponse:
        """The markup book, made now."""
        return downloads.book(self.actor, Markup(self.row), self.given["kind"])

    @endpoint("get", AmendedSectionSerializer, takes=Extent, many=True, path="markup/as-amended")
    def amended(self) -> list[dict[str, Any]]:
        """The sections that the adopted amendments change, as amended."""
        markup = Markup(self.row)
        alterations = markup.as_adopted()
        touched = {each.section for each in alterations}
        return [
            {"section": key, "rows": marked(section, alterations)}
            for key, section in markup.text.sections.items()
            if self.given["all"] or key in touched
        ]

    @endpoint("get", downloads.WORD, path="markup/tracked-changes")
    def tracked_changes(self) -> HttpResponse:
        """The whole bill in Word, with what was adopted as tracked changes."""
        return downloads.amended_bill(self.actor, Markup(self.row))

    def _plan(self) -> MarkupTestPlan:
        usual = RetestForm({}, self.row, None).data
        form = valid(RetestForm({**usual, **self.given}, self.row, None))
        return form.plan(still_to_be_decided(self.row), MarkupTestPlan)
