"""The amendments on a bill's desk, as the whip sheet needs to know them."""

from collections.abc import Collection
from functools import cached_property

from apps.amendments.clashes import clashes_in
from apps.bills.models import Bill, Print
from apps.desk.entries import worded
from apps.desk.models import Item
from apps.desk.reading_cache import fingerprint, text_of
from apps.runs.work import style_of


class DeskAmendments:
    """A bill's amendments by id and by number, as they stand at one moment."""

    def __init__(self, bill: Bill) -> None:
        self._bill = bill
        self.by_number = {item.number: item for item in bill.items.all()}
        self.by_id = {str(item.pk): item for item in self.by_number.values()}
        self._wordings: dict[str, str] = {}

    @cached_property
    def _print(self) -> Print | None:
        return self._bill.ready_print()

    def id_of(self, number: int) -> str:
        """Raises ValueError with the cause."""
        if number not in self.by_number:
            raise ValueError(f"There is no amendment {number} on this bill's desk")
        return str(self.by_number[number].pk)

    def numbers_of(self, ids: Collection[str]) -> list[int]:
        """Of those that have not been deleted."""
        return sorted(self.by_id[each].number for each in ids if each in self.by_id)

    def wording(self, item_id: str) -> str:
        """A fingerprint of what it does, which changes when it is reworded."""
        if item_id not in self._wordings:
            item = self.by_id[item_id]
            self._wordings[item_id] = fingerprint(text_of(item.print_id), item.alterations)
        return self._wordings[item_id]

    def instruction(self, item: Item) -> str:
        assert self._print
        return worded(text_of(item.print_id), item.alterations, style_of(self._print)).instruction

    def why_unavailable(self, item: Item) -> str:
        """Why it cannot be in a package, or nothing if it can."""
        if item.status == Item.Status.REJECTED:
            return "it was rejected on the desk"
        if self._print is None or item.print_id != self._print.pk:
            return "it has no place in the current print"
        return ""

    def clashes_among(self, numbers: Collection[int]) -> frozenset[tuple[int, int]]:
        """They must all be available."""
        if not numbers or self._print is None:
            return frozenset()
        owned = [(number, each) for number in sorted(numbers) for each in self.by_number[number].alterations]
        found = clashes_in(text_of(self._print.pk), [each for _, each in owned])
        pairs = ((owned[each.one][0], owned[each.other][0]) for each in found)
        return frozenset((one, other) for one, other in pairs if one != other)
