"""The amendments on a bill's desk, as the whip sheet needs to know them."""

from collections.abc import Collection
from functools import cached_property

from apps.amendments.clashes import clashes_in
from apps.bills.models import Bill, Print
from apps.desk.entries import worded
from apps.desk.models import Item
from apps.desk.reading_cache import fingerprint, text_of
from apps.markup.models import Filing
from apps.markup.voting import swallows
from apps.runs.work import style_of

LOST_IN_MARKUP: dict[str, str] = {
    Filing.Outcome.DEFEATED: "it was defeated in the markup",
    Filing.Outcome.WITHDRAWN: "it was withdrawn in the markup",
    Filing.Outcome.FELL: "it fell in the markup",
}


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

    @cached_property
    def _filings(self) -> dict[int, Filing]:
        filings = self._bill.filings.filter(item__isnull=False)
        return {self.by_id[str(each.item_id)].number: each for each in filings}

    @cached_property
    def adopted(self) -> frozenset[int]:
        """Those that the markup has made part of the bill."""
        return frozenset(n for n, each in self._filings.items() if each.outcome == Filing.Outcome.ADOPTED)

    def filed_as(self, item: Item) -> str:
        """Members know it by its number on the paper, which is not its number on the desk."""
        filing = self._filings.get(item.number)
        return filing.title if filing and filing.number else ""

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
        filing = self._filings.get(item.number)
        if filing and filing.outcome in LOST_IN_MARKUP:
            return LOST_IN_MARKUP[filing.outcome]
        if item.status == Item.Status.REJECTED:
            return "it was rejected on the desk"
        if self._print is None or item.print_id != self._print.pk:
            return "it has no place in the current print"
        for number in sorted(self.adopted - {item.number}):
            if self._is_felled_by(item, self.by_number[number]):
                return f"it clashes with amendment {number}, which was adopted in the markup"
        return ""

    def _is_felled_by(self, item: Item, adopted: Item) -> bool:
        if adopted.print_id != item.print_id:
            return False
        text, ours, theirs = text_of(item.print_id), item.alterations, adopted.alterations
        return any(clashes_in(text, [*ours, *theirs], len(ours))) and not swallows(text, ours, theirs)

    def clashes_among(self, numbers: Collection[int]) -> frozenset[tuple[int, int]]:
        """They must all be available."""
        if not numbers or self._print is None:
            return frozenset()
        owned = [(number, each) for number in sorted(numbers) for each in self.by_number[number].alterations]
        found = clashes_in(text_of(self._print.pk), [each for _, each in owned])
        pairs = ((owned[each.one][0], owned[each.other][0]) for each in found)
        return frozenset((one, other) for one, other in pairs if one != other)
