"""A bill's amendments, filed or on its desk, as the whip sheet needs to know them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from django.urls import reverse

from apps.amendments.clashes import clashes_in
from apps.bills.models import Bill, Print
from apps.desk.entries import worded
from apps.desk.models import Item
from apps.desk.reading_cache import fingerprint, text_of
from apps.markup.intake import words_digest
from apps.markup.models import Filing
from apps.markup.voting import falls
from apps.runs.work import style_of
from apps.whip.naming import in_full, in_order, is_filed_number, name_in, title_of

LOST_IN_MARKUP: dict[str, str] = {
    Filing.Outcome.DEFEATED: "it was defeated in the markup",
    Filing.Outcome.WITHDRAWN: "it was withdrawn in the markup",
    Filing.Outcome.FELL: "it fell in the markup",
}
AS_FILED = "as filed"  # in place of a fingerprint, for one that has no place yet


@dataclass(frozen=True)
class SheetAmendment:
    """An amendment that members can be asked about. It is on the desk, or filed, or both."""

    name: str
    item: Item | None
    filing: Filing | None

    def __str__(self) -> str:
        return title_of(self.name)

    @property
    def source(self) -> Item | Filing:
        """What it began as. Its id is what is stored, since placing or filing it leaves that as it is."""
        if self.filing and not self.filing.is_ours:
            return self.filing
        assert self.item
        return self.item

    @property
    def key(self) -> str:
        return str(self.source.pk)

    @property
    def in_full(self) -> str:
        return in_full(self.name)

    @property
    def whose(self) -> str:
        """Its sponsor, with its filed number if that is not its name here."""
        if not self.filing:
            return ""
        if self.filing.number and not is_filed_number(self.name):
            return self.filing.title
        return self.filing.sponsor

    @property
    def outcome(self) -> str:
        return self.filing.outcome if self.filing else Filing.Outcome.PENDING

    @property
    def positions_url(self) -> str:
        if self.item:
            return reverse("whip-amendment", args=[self.item.pk])
        return reverse("whip-filing", args=[self.source.bill_id, self.source.pk])


def _names_of(item: Item | None, filing: Filing | None) -> list[str]:
    """All that it answers to, the best first. A download may have one that it no longer goes by."""
    names = []
    if filing and (number := name_in(filing.number)) and is_filed_number(number):
        names.append(number)
    if filing and not filing.is_ours:
        names.append(f"filing {filing.serial}")
    if item:
        names.append(f"desk {item.number}")
    return names


class SheetAmendments:
    """A bill's amendments by id and by name, as they stand at one moment."""

    def __init__(self, bill: Bill) -> None:
        self._bill = bill
        self.by_number = {item.number: item for item in bill.items.all()}  # on the desk
        self._wordings: dict[str, str] = {}
        self._changed_since_placed: dict[str, bool] = {}
        self._meant_by: defaultdict[str, list[SheetAmendment]] = defaultdict(list)
        every = sorted(self._named(), key=lambda each: in_order(each.name))
        for each in every:
            for name in _names_of(each.item, each.filing):
                self._meant_by[name].append(each)
        self.all_names = frozenset(self._meant_by)
        self.by_name = {each.name: each for each in every}
        self.by_id = {each.key: each for each in every}

    def _named(self) -> list[SheetAmendment]:
        """Each goes by the first of its names that no other has."""
        items: dict[UUID | None, Item] = {item.pk: item for item in self.by_number.values()}
        pairs: list[tuple[Item | None, Filing | None]] = []
        for filing in self._bill.filings.all():
            item = items.pop(filing.item_id, None)
            if item or not filing.is_ours:  # ours may have come to the desk since that was read
                pairs.append((item, filing))
        pairs += [(item, None) for item in items.values()]
        uses = Counter(name for pair in pairs for name in _names_of(*pair))
        return [
            SheetAmendment(next(name for name in _names_of(*pair) if uses[name] == 1), *pair)
            for pair in pairs
        ]

    @cached_property
    def _print(self) -> Print | None:
        return self._bill.ready_print()

    @cached_property
    def adopted(self) -> frozenset[str]:
        """Those that the markup has made part of the bill."""
        return frozenset(n for n, each in self.by_name.items() if each.outcome == Filing.Outcome.ADOPTED)

    def knows(self, name: str) -> bool:
        return name in self._meant_by

    def called(self, name: str) -> SheetAmendment:
        """By any of its names. Raises ValueError with the cause, unless the name means just one."""
        meant = self._meant_by.get(name, [])
        if len(meant) == 1:
            return meant[0]
        if meant:
            choices = " or ".join(f"“{each.name}” for {each.whose}" for each in meant[:4])
            raise ValueError(f"More than one amendment was filed as No. {name}. Write {choices}")
        if not is_filed_number(name):
            raise ValueError(f"There is no {in_full(name)} on this bill")
        advice = "Take in its paper first"
        if self.knows(f"desk {name}"):
            advice = f"If you mean amendment {name} on the desk, write “desk {name}”"
        raise ValueError(f"There is no amendment {name} among those filed. {advice}")

    def names_of(self, ids: Iterable[str]) -> list[str]:
        """Of those that have not been deleted."""
        return sorted((self.by_id[each].name for each in ids if each in self.by_id), key=in_order)

    def wording(self, key: str) -> str:
        """A fingerprint of what it does, which changes when it is reworded."""
        if key not in self._wordings:
            item = self.by_id[key].item
            self._wordings[key] = fingerprint(text_of(item.print_id), item.alterations) if item else AS_FILED
        return self._wordings[key]

    def is_reworded_since(self, key: str, wording: str) -> bool:
        """Giving a filed amendment its place does not reword it."""
        if wording != AS_FILED:
            return wording != self.wording(key)
        if key not in self._changed_since_placed:
            self._changed_since_placed[key] = self._has_changed_since_placed(self.by_id[key])
        return self._changed_since_placed[key]

    def _has_changed_since_placed(self, amendment: SheetAmendment) -> bool:
        """By an edit on the desk, or by a reprint that changed its section."""
        item, filing = amendment.item, amendment.filing
        if not (item and filing):
            return False
        if words_digest(text_of(item.print_id), item.alterations) != filing.placed_words:
            return True
        first = Item(**item.earlier_places[0]) if item.earlier_places else item
        then = fingerprint(text_of(UUID(str(first.print_id))), first.alterations)
        return then != self.wording(amendment.key)

    def instruction(self, amendment: SheetAmendment) -> str:
        if item := amendment.item:
            assert self._print
            return worded(text_of(item.print_id), item.alterations, style_of(self._print)).instruction
        return amendment.filing.text if amendment.filing else ""

    def why_unavailable(self, amendment: SheetAmendment) -> str:
        """Why it cannot be in a package, or nothing if it can."""
        item = amendment.item
        if amendment.outcome in LOST_IN_MARKUP:
            return LOST_IN_MARKUP[amendment.outcome]
        if item is None:
            return "it has not been placed in the bill, so its clashes are unknown"
        if item.status == Item.Status.REJECTED:
            return "it was rejected on the desk"
        if self._print is None or item.print_id != self._print.pk:
            return "it has no place in the current print"
        for name in sorted(self.adopted - {amendment.name}, key=in_order):
            adopted = self.by_name[name].item
            if adopted and self._is_felled_by(item, adopted):
                return f"it clashes with {in_full(name)}, which was adopted in the markup"
        return ""

    def _is_felled_by(self, item: Item, adopted: Item) -> bool:
        if adopted.print_id != item.print_id:
            return False
        return falls(text_of(item.print_id), item.alterations, adopted.alterations)

    def clashes_among(self, numbers: Collection[int]) -> frozenset[tuple[int, int]]:
        """They must all be available."""
        if not numbers or self._print is None:
            return frozenset()
        owned = [(number, each) for number in sorted(numbers) for each in self.by_number[number].alterations]
        found = clashes_in(text_of(self._print.pk), [each for _, each in owned])
        pairs = ((owned[each.one][0], owned[each.other][0]) for each in found)
        return frozenset((one, other) for one, other in pairs if one != other)
