"""The API for the amendments on a bill's desk."""

import datetime
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from rest_framework import serializers

from apps.accounts.rest import filters
from apps.accounts.rest.resources import endpoint
from apps.accounts.rest.shapes import Shape, Typed, body, valid
from apps.accuracy.card import AccuracyCard
from apps.amendments.amendment import Amendment
from apps.amendments.edits import RedlinePiece
from apps.bills.api import OfBill
from apps.bills.models import Print
from apps.desk import actions
from apps.desk.api.desk import ready_print
from apps.desk.entries import DeskEntry, entries_of, jobs_behind
from apps.desk.forms import EditForm, PartsForm, RemarkForm, WriteForm, passages_between
from apps.desk.models import Item, Step
from apps.desk.reading_cache import text_of
from apps.desk.reprints import carry_over
from apps.runs.results import cautions
from apps.runs.work import style_of


class ItemSerializer(Shape):
    """An amendment on a bill's desk."""

    id = Typed(UUID, "item.pk")
    number = Typed(int)
    version = Typed(int, "item.version", help_text="Send it with a change. An older one answers 409.")
    status = Typed(str, "item.status", help_text="open, accepted or rejected")
    print = Typed(UUID, "print_id")
    run = Typed(UUID | None, "item.run_id")
    edited = Typed(bool, help_text="Since its run proposed it.")
    anchoring = Typed(str, "item.anchoring", help_text="After a reprint: unchanged, moved or broken.")
    anchoring_note = Typed(str, "item.anchoring_note")
    amendment = Typed(Amendment)


class WholeItemSerializer(ItemSerializer):
    """An amendment on a bill's desk, with what to check and its cautions."""

    to_check = serializers.SerializerMethodField(help_text="What else in the bill it may disturb.")
    notices = serializers.SerializerMethodField()

    def to_representation(self, instance: Item) -> dict[str, Any]:
        return super().to_representation(entries_of([instance], style_of(instance.print))[0])

    def get_to_check(self, entry: DeskEntry) -> list[str]:
        return [each.problem for each in entry.conforming_flags]

    def get_notices(self, entry: DeskEntry) -> list[str]:
        return cautions(entry.item.bill if entry.item else None, AccuracyCard.of(*jobs_behind([entry])))


class StepSerializer(Shape):
    """An edit, a decision or a comment in an amendment's history."""

    by = Typed(str | None, "actor.username", allow_null=True)
    at = Typed(datetime.datetime)
    action = Typed(str)
    text = Typed(str)
    redline = Typed(list[RedlinePiece])


NewItem = body(
    "NewItem",
    WriteForm,
    kind=serializers.CharField(help_text="reword, strike, add, strike_section or add_section"),
    section=serializers.CharField(help_text="Its key in the current print."),
    at=serializers.CharField(default="", help_text="A passage's id. By default, the section's first."),
    through=serializers.CharField(default="", help_text="The last passage, if several are struck."),
)
Comment = body("Comment", RemarkForm, version=None)
Decision = body("Decision", RemarkForm, status=serializers.ChoiceField(Item.Status.choices))


def write_form(print_: Print, given: dict[str, Any]) -> WriteForm:
    """The desk's form for a new change, once it is valid."""
    if (section := text_of(print_.pk).sections.get(given["section"])) is None:
        raise ValidationError({"section": f"The current print has no section “{given['section'][:50]}”."})
    actions.require_law(section)
    if not (passages := passages_between(section, given["at"], given["through"])):
        raise ValidationError({"at": "Name passages of this section, in the print's order."})
    return valid(WriteForm(given, section, passages[0], passages[-1]))


class ItemViewSet(OfBill[Item]):
    """The amendments on a bill's desk."""

    queryset = Item.objects.none()
    serializer_class = ItemSerializer
    detail_class = WholeItemSerializer
    lookup_url_kwarg = "item_id"
    filterset_class = filters.by(
        status=filters.one_of("status", Item.Status.values),
        anchoring=filters.one_of("anchoring", Item.Anchoring.values),
        run=filters.uuid("run"),
        package=filters.uuid("packages"),
    )

    def visible(self) -> QuerySet[Item]:
        carry_over(self.bill)
        return self.bill.items.all()

    def paginate_queryset(self, queryset: Any) -> Any:
        page = super().paginate_queryset(queryset)
        return entries_of(page, style_of(ready_print(self.bill))) if page and not self.detail else page

    @endpoint("post", takes=NewItem, status=201)
    def create(self) -> Item:
        """Writes one. To reword, send the passage as it should read in `text`; to add, send `addition`."""
        print_ = ready_print(self.bill)
        form = write_form(print_, self.given)
        return actions.write_amendment(self.actor, print_, form.alteration(), form.cleaned_data["statement"])

    @endpoint("patch", takes=body("ItemChange", EditForm))
    def partial_update(self) -> None:
        """Changes its words, which reopens it, or its statement."""
        item = self.row
        section = text_of(item.print_id).sections[item.alteration.section]
        unchanged = EditForm(None, item, section)
        if "text" in self.given and "text" not in unchanged.fields:
            raise ValidationError({"text": "It strikes a passage or has lost its place, so it has no words."})
        form = valid(EditForm({**unchanged.initial, "version": None, **self.given}, item, section))
        alteration = form.alteration() if "text" in self.given else item.alteration
        given = form.cleaned_data
        actions.edit_amendment(self.actor, item, given["version"], alteration, given["statement"])

    @endpoint("post", takes=body("Parts", PartsForm))
    def parts(self) -> None:
        """Joins another amendment to it, which rejects that one, or takes out one of its further changes."""
        valid(PartsForm(self.given, self.row)).carry_out(self.actor)

    @endpoint("post", takes=Decision)
    def decide(self) -> None:
        """Accepts, rejects or reopens it. `text` is kept as the reason."""
        given = valid(RemarkForm(self.given)).cleaned_data
        status = Item.Status(self.given["status"])
        actions.decide(self.actor, self.row, given["version"], status, given["text"])

    @endpoint("get", StepSerializer, many=True)
    def history(self) -> QuerySet[Step]:
        """Every edit, decision and comment, the oldest first."""
        return self.row.steps.select_related("actor")

    @endpoint("post", takes=Comment)
    def comment(self) -> None:
        actions.comment(self.actor, self.row, self.given.get("text", ""))
