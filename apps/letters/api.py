"""The API for a bill's letters, their positions, and a model's readings of them."""

import datetime
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django_filters import rest_framework as django_filters
from rest_framework import serializers

from apps.accounts.idempotency import once
from apps.accounts.rest import filters
from apps.accounts.rest.resources import endpoint
from apps.accounts.rest.shapes import Shape, Typed, body, files, valid
from apps.bills.api import OfBill
from apps.bills.models import Print
from apps.jobs.api import Controlled
from apps.letters import actions, letter_views
from apps.letters.adding import Added, add_comments, add_files
from apps.letters.carrying import carried
from apps.letters.forms import (
    WHOLE_BILL_CHOICE,
    LetterForm,
    PositionForm,
    ReadingForm,
    SpreadsheetForm,
    as_typed,
    current_print,
)
from apps.letters.jobs import LetterPlan, start_reading
from apps.letters.models import STATES, Letter, LetterJob, Position
from apps.letters.tally import Tally
from apps.letters.views import matching
from apps.procedures.api import EstimateSerializer, JobSerializer, estimate_json, job_filters
from apps.procedures.letters import STANCES, SectionPositions, Stance

LEADING = 12  # positions on each section, in the tally


class LetterSerializer(Shape):
    """A letter, a comment, or the words that a form letter's copies share."""

    id = Typed(UUID)
    writer = Typed(str)
    organisation = Typed(str)
    origin = Typed(str, "source", help_text="Its publisher's id, or its file and row.")
    senders = Typed(int, help_text="0 for a form letter, whose copies have them.")
    state = Typed(
        str, help_text=f"One of: {', '.join(STATES)}. Only a letter that is `read` is in the counts."
    )
    problem = serializers.SerializerMethodField()
    warnings = Typed(list[str])
    is_form = Typed(bool)
    form = Typed(UUID | None, "form_id", help_text="The form letter that it is a copy of.")
    stands_alone = Typed(bool)
    seat = Typed(str)
    created = Typed(datetime.datetime)

    def get_problem(self, letter: Letter) -> str:
        return letter.error or letter.problem or (letter.form.problem if letter.form else "")


class WholeLetterSerializer(LetterSerializer):
    """A letter with its text."""

    text = Typed(str)
    own_words = Typed(list[str], "own_sentences", help_text="A copy's sentences that its form letter lacks.")


class AddedLettersSerializer(Shape):
    """What an upload added."""

    added = Typed(list[UUID])
    already_here = Typed(int)
    notes = Typed(list[str])


class LetterTallySerializer(Shape):
    """The letters on each section of the current print. The whole bill has an empty `key`."""

    states = Typed(dict[str, int])
    sections = Typed(list[SectionPositions], help_text=f"Each with its first {LEADING} positions.")
    to_check = Typed(
        list[int], help_text="Positions in no count, as they have a doubt or their section is gone."
    )


class LetterViewSet(OfBill[Letter]):
    """Letters, testimony and comments on a bill."""

    queryset = Letter.objects.none()
    serializer_class = LetterSerializer
    detail_class = WholeLetterSerializer
    lookup_url_kwarg = "letter_id"
    filterset_class = filters.by(
        state=django_filters.ChoiceFilter(
            choices=[(each, each) for each in STATES],
            method=lambda rows, _, state: rows.filter(STATES[state]),
        ),
        q=filters.text("text", method=lambda rows, _, words: matching(rows, words)),
        is_form=filters.yes_no("is_form"),
        form=filters.uuid("form"),
    )

    def visible(self) -> QuerySet[Letter]:
        return self.bill.letters.select_related("form")

    @endpoint("post", AddedLettersSerializer, takes=body("NewLetters", documents=files()), status=201)
    def create(self) -> dict[str, Any]:
        """Adds files, all or none, with one letter in each."""
        return _added(add_files(self.actor, self.bill, self.given["documents"]))

    @endpoint(
        "post", AddedLettersSerializer, takes=body("NewComments", SpreadsheetForm), status=201, detail=False
    )
    def comments(self) -> dict[str, Any]:
        """Adds a spreadsheet, with one comment in each row."""
        return _added(
            add_comments(self.actor, self.bill, self.given["spreadsheet"], self.given.get("column", ""))
        )

    @endpoint("post", takes=body("Spreadsheet", file_name=serializers.CharField()), status=204, detail=False)
    def delete_spreadsheet(self) -> None:
        """Deletes every comment that came from a spreadsheet of that name."""
        actions.delete_spreadsheet(self.actor, self.bill, self.given["file_name"])

    @endpoint("get", LetterTallySerializer, detail=False)
    def tally(self) -> dict[str, Any]:
        """A form letter counts once, with the number of its senders."""
        tally = Tally(current_print(self.bill))
        return {
            "states": tally.states,
            "sections": [each.abridged(LEADING) for each in tally.sections],
            "to_check": [each.pk for each in (*tally.lost, *tally.doubted)],
        }

    @endpoint("patch", takes=body("LetterChange", LetterForm, optional=True))
    def partial_update(self) -> None:
        """Names its writer, seats it, or says whether it has been read."""
        actions.change_letter(self.actor, self.row, self.given)

    @endpoint("delete", status=204)
    def destroy(self) -> None:
        """A form letter goes with all its copies."""
        actions.delete_letter(self.actor, self.row)

    @endpoint("get", "application/octet-stream")
    def file(self) -> HttpResponseBase:
        """The file as it was uploaded. A spreadsheet's comment has none."""
        return letter_views.original(self.request, self.bill.pk, self.row.pk)


def _added(added: Added) -> dict[str, Any]:
    return {
        "added": [each.pk for each in added.letters],
        "already_here": added.already_here,
        "notes": list(added.notes),
    }


class PositionSerializer(Shape):
    """What a letter says of one section, or of the bill as a whole."""

    id = Typed(int)
    letter = Typed(UUID, "letter_id")
    section = serializers.SerializerMethodField(
        help_text="Its key in the current print, or `bill`. Null if it is not known, or is gone."
    )
    on_earlier_wording = serializers.SerializerMethodField()
    stance = Typed(Stance)
    asks = Typed(str)
    quotation = Typed(str)
    doubt = Typed(str)
    checked_by = Typed(str | None, "checked_by.username", allow_null=True)

    def get_section(self, position: Position) -> str | None:
        return as_typed(position, self.context["view"].print)["section"] or None

    def get_on_earlier_wording(self, position: Position) -> bool:
        place = carried(position.section, position.print_id, self.context["view"].print.pk)
        return bool(place and place.reworded)


def _section() -> serializers.CharField:
    return serializers.CharField(help_text=f"A section's key in the current print, or `{WHOLE_BILL_CHOICE}`.")


class PositionViewSet(OfBill[Position]):
    """The positions that a bill's letters take."""

    queryset = Position.objects.none()
    serializer_class = PositionSerializer
    lookup_url_kwarg = "position_id"
    lookup_value_converter = "int"
    filterset_class = filters.by(letter=filters.uuid("letter"), stance=filters.one_of("stance", STANCES))

    @cached_property
    def print(self) -> Print:
        return current_print(self.bill)

    def visible(self) -> QuerySet[Position]:
        return Position.objects.filter(letter__bill=self.bill).select_related("checked_by")

    @endpoint(
        "post",
        takes=body("NewPosition", PositionForm, section=_section(), letter=serializers.UUIDField()),
        status=201,
    )
    def create(self) -> Position:
        """Its quotation must be in the letter."""
        return self._save(Position(letter=Letter.on(self.bill, self.given["letter"])))

    @endpoint("patch", takes=body("PositionChange", PositionForm, optional=True, section=_section()))
    def partial_update(self) -> Position:
        """Corrects it. With nothing changed, this says that staff have checked it."""
        return self._save(self.row)

    @endpoint("delete", status=204)
    def destroy(self) -> None:
        """Deletes it."""
        actions.delete_position(self.actor, self.row)

    def _save(self, position: Position) -> Position:
        form = valid(PositionForm(self.print, position, as_typed(position, self.print) | self.given))
        return actions.save_position(self.actor, position, self.print, form.cleaned_data)


class LetterReadingSerializer(JobSerializer):
    """A model's reading of letters, and how far it has come."""

    print = Typed(UUID, "print_id")
    total = Typed(
        int, help_text="The texts that it was given: letters, form letters and senders' added words."
    )
    done = Typed(int)


NewLetterReading = body(
    "NewLetterReading",
    ReadingForm,
    optional=True,
    max_cost=serializers.FloatField(required=False),
    max_calls=serializers.IntegerField(required=False),
)


class LetterReadingViewSet(Controlled[LetterJob], OfBill[LetterJob]):
    """A model's readings of a bill's letters."""

    queryset = LetterJob.objects.none()
    serializer_class = LetterReadingSerializer
    lookup_url_kwarg = "reading_id"
    filterset_class = job_filters()

    def visible(self) -> QuerySet[LetterJob]:
        return LetterJob.of(self.bill)

    @endpoint("post", takes=NewLetterReading, status=201, paid=True)
    def create(self) -> LetterJob:
        """Reads every letter that is waiting, or that an earlier reading failed on."""
        return once(self.request, LetterJob, lambda: start_reading(self.actor, self._plan()))

    @endpoint("post", EstimateSerializer, takes=NewLetterReading, detail=False)
    def estimate(self) -> dict[str, Any]:
        """It starts nothing."""
        plan = self._plan()
        return estimate_json(plan.forecast, [plan.spec])

    def _plan(self) -> LetterPlan:
        return valid(ReadingForm(self.bill, self.given)).plan()
