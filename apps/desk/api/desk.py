"""The routes that the desk adds to bills, prints and runs."""

from typing import Any

from django.core.exceptions import ValidationError
from rest_framework import serializers

from apps.accounts.rest.resources import endpoint
from apps.accounts.rest.shapes import Shape, Typed, body
from apps.amendments.edits import RedlinePiece
from apps.amendments.reprint import SectionPair
from apps.amendments.wording import WORDING_STYLES
from apps.bills.api import Bills
from apps.bills.models import Bill, Print
from apps.bills.print_api import Prints
from apps.desk import actions
from apps.desk.bundle import Conflict, conflicts_on_desk
from apps.desk.entries import entries_of
from apps.desk.reading_cache import reprint_of
from apps.desk.reprints import carry_over
from apps.runs.api import Runs
from apps.runs.work import style_of


class RowSerializer(Shape):
    """A paragraph, with its changes marked."""

    pieces = Typed(list[RedlinePiece])
    depth = Typed(int)
    heading = Typed(bool)


class ConflictSerializer(Shape):
    """Two amendments, by number, that cannot both be made."""

    one = Typed(int, "one.number")
    other = Typed(int, "other.number")
    problem = Typed(str)


class WordingSerializer(Shape):
    """The style in which a bill's amendments are worded."""

    chamber = Typed(str, "name")
    title = Typed(str)


class ChangeSerializer(Shape):
    """A section that differs from the print before."""

    state = Typed(str, help_text="added, removed, changed or renumbered")
    old = Typed(str | None, "old.key", allow_null=True)
    new = Typed(str | None, "new.key", allow_null=True)
    rows = RowSerializer(many=True)


class BroughtSerializer(Shape):
    """What came of bringing a run's amendments to the desk."""

    added = Typed(int, help_text="Those that were not on the desk already.")


def ready_print(bill: Bill) -> Print:
    if (print_ := bill.ready_print()) is None:
        raise ValidationError("This bill has not been read yet.")
    return print_


class DeskViewSet(Bills):
    """A bill's desk: the style in which its amendments are worded, and their conflicts."""

    @endpoint("get", WordingSerializer)
    def wording(self) -> object:
        """Whose clerks' style the amendments are worded in."""
        return style_of(ready_print(self.row))

    @endpoint(
        "put",
        WordingSerializer,
        takes=body("Wording", chamber=serializers.ChoiceField(list(WORDING_STYLES))),
        beside=wording,
    )
    def set_wording(self) -> object:
        actions.set_style(self.actor, self.row, self.given["chamber"])
        return WORDING_STYLES[self.row.chamber]

    @endpoint("get", ConflictSerializer, many=True)
    def conflicts(self) -> list[Conflict]:
        """Pairs of amendments on the desk, by number, that cannot both be made."""
        print_ = ready_print(self.row)
        carry_over(self.row)
        entries = entries_of(self.row.items.all(), style_of(print_))
        found = conflicts_on_desk(entries, self.row.current_prints())
        return sorted(found, key=lambda each: (each.one.number, each.other.number))


class RunDeskViewSet(Runs):
    """A run's way to its bill's desk."""

    @endpoint("post", BroughtSerializer)
    def to_desk(self) -> dict[str, Any]:
        """Brings a finished run's amendments to its bill's desk."""
        return {"added": actions.bring_to_desk(self.actor, self.row)}


class ReprintViewSet(Prints):
    """A print compared with the one before it."""

    @endpoint("get", ChangeSerializer, many=True)
    def changes(self) -> list[SectionPair]:
        """The sections that differ from the print before."""
        if self.row.status != Print.Status.READY:
            raise ValidationError("This print has not been read.")
        earlier = self.row.earlier()
        pairs = reprint_of(earlier.pk, self.row.pk).pairs() if earlier else []
        return [pair for pair in pairs if pair.state != "same"]
