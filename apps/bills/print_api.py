"""The API's prints: their sections, search and defined terms."""

import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponseBase
from rest_framework import mixins, serializers

from apps.accounts.rest import filters
from apps.accounts.rest.resources import Listed, Resource, endpoint
from apps.accounts.rest.shapes import Shape, Typed, body, valid
from apps.bills import corrections, print_views, prints
from apps.bills.checking import Correction, RaisedDoubt
from apps.bills.correction_forms import CorrectionForm
from apps.bills.models import Bill, Print, StoredSection
from apps.bills.search import DefinedTerm, hits_in, sections_with, terms_in
from apps.reader.document import Rival, Section


class ReadableSerializer(Shape):
    """An uploaded file, and how far it has been read."""

    id = Typed(UUID)
    file_name = Typed(str)
    sha256 = Typed(str)
    status = Typed(str, help_text="reading, ready or failed")
    error = Typed(str)
    pages = Typed(int | None)
    pages_read = Typed(int)
    language = Typed(str)
    warnings = Typed(list[str])
    created = Typed(datetime.datetime)


class PrintSerializer(ReadableSerializer):
    """One version of a bill, and how far it has been read."""

    bill = Typed(UUID, "bill_id")
    languages = Typed(list[str])
    title = Typed(str, help_text="What the bill is called while this is its current print.")
    standing = Typed(str, help_text="accepted, held or withdrawn")
    match = Typed(float | None, help_text="The share of wording in common with the print before, up to 1.")
    doubts = Typed(list[RaisedDoubt], help_text="Where it may be misread, settled or not.")
    rivals = Typed(list[Rival], help_text="Other ways to divide it into sections.")
    corrections = Typed(list[Correction], help_text="All that staff have made to it, the oldest first.")
    based_on = Typed(UUID | None, "based_on_id", help_text="The reading that undoing would restore.")


class OutlineSerializer(Shape):
    """A section's place in the outline, without its text."""

    key = Typed(str)
    kind = Typed(str)
    is_law = Typed(bool, help_text="False for what is only printed with the law. That cannot be amended.")
    label = Typed(str)  # type: ignore[assignment]
    heading = Typed(str)
    within = Typed(list[str])
    page = Typed(int | None)
    words = Typed(int)


class WholeSectionSerializer(OutlineSerializer):
    """A section with its passages."""

    content = Typed(Section, "section")


class HitSerializer(Shape):
    """One occurrence of a phrase, with the words around it."""

    citation = Typed(str)
    passage = Typed(str, "hit.passage.id")
    page = Typed(int | None, "span.page")
    line = Typed(str | None, "span.line")
    before = Typed(str)
    words = Typed(str)
    after = Typed(str)


class SectionHitsSerializer(Shape):
    """The first occurrences of a phrase in one section."""

    section = Typed(str, "section.key")
    hits = HitSerializer(many=True)
    more = Typed(int, help_text="Further hits in this section.")

    def to_representation(self, instance: StoredSection) -> dict[str, Any]:
        return super().to_representation(hits_in(instance.section(), self.context["view"].given["q"]))


class TermSerializer(Shape):
    """A defined term, and the passage that defines it."""

    term = Typed(str)
    section = Typed(str, "section.key")
    passage = Typed(str, "passage.id")
    citation = Typed(str)
    text = Typed(str, "passage.text")


Search = body("Search", q=serializers.CharField(max_length=1_000, help_text="A phrase, in any case."))

Settlement = body(
    "Settlement",
    doubt=serializers.IntegerField(min_value=1, help_text="Its place in the print's `doubts`, from 1."),
    settled=serializers.BooleanField(default=True, help_text="False opens it again."),
)
RivalChoice = body("RivalChoice", numbering=serializers.CharField(help_text="That of one of its `rivals`."))


class Prints(Resource[Print]):
    """The prints of the bills that you may see."""

    queryset = Print.objects.none()
    lookup_url_kwarg = "print_id"
    workspace_at = "bill.workspace_id"

    def visible(self) -> QuerySet[Print]:
        return Print.objects.filter(bill__in=Bill.visible_to(self.actor))


class PrintViewSet(mixins.RetrieveModelMixin, Prints):
    """One version of a bill, as read once. Its text never changes."""

    serializer_class = PrintSerializer

    @endpoint("get", "application/octet-stream")
    def file(self) -> HttpResponseBase:
        """The file as it was uploaded."""
        return print_views.original(self.request, self.row.pk)

    @endpoint("get", SectionHitsSerializer, takes=Search, many=True)
    def search(self) -> QuerySet[StoredSection]:
        """The sections that hold a phrase, each with its first hits."""
        return sections_with(self.row, self.given["q"])

    @endpoint("get", TermSerializer, many=True)
    def terms(self) -> list[DefinedTerm]:
        """The terms that it defines."""
        return terms_in(self.row)

    @endpoint("post")
    def confirm(self) -> None:
        """Makes a held print the current one."""
        prints.confirm_print(self.actor, self.row)

    @endpoint("post", status=204)
    def discard(self) -> None:
        """Deletes a new print that is held or could not be read, and its file."""
        prints.discard_print(self.actor, self.row)

    @endpoint("post")
    def withdraw(self) -> None:
        """Takes back the current print. The one before stands again, with its title and amendments."""
        prints.withdraw_print(self.actor, self.row)

    @endpoint("post", takes=Settlement)
    def settle(self) -> None:
        """Records that the reading is right in spite of one of its doubts."""
        corrections.settle_doubt(self.actor, self.row, self.given["doubt"], settled=self.given["settled"])

    @endpoint("post", PrintSerializer, takes=body("NewCorrection", CorrectionForm), status=201)
    def correct(self) -> Print:
        """Corrects the current reading, and answers with the new print that this makes."""
        return corrections.correct_reading(self.actor, self.row, valid(CorrectionForm(self.given)))

    @endpoint("post", PrintSerializer, takes=RivalChoice, status=201)
    def rival(self) -> Print:
        """Has the file read in another way, and answers with the new print, which is then read."""
        return corrections.choose_rival(self.actor, self.row, self.given["numbering"])

    @endpoint("post")
    def undo(self) -> Print:
        """Takes back the correction that made the current print, and answers with the one before."""
        return corrections.undo_correction(self.actor, self.row)


class SectionViewSet(Listed[StoredSection]):
    """A print's sections. One alone comes with its passages and their places."""

    queryset = StoredSection.objects.none()
    serializer_class, detail_class = OutlineSerializer, WholeSectionSerializer
    lookup_field, lookup_value_converter = "key", "str"
    filterset_class = filters.by(kind=filters.text("kind"))

    def visible(self) -> QuerySet[StoredSection]:
        return Print.seen_by(self.actor, self.kwargs["print_id"]).sections.defer("content", "text")
