"""The order of business and its budgets. Models ask, and this decides. No model is called here."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from apps.amendments.anchors import PrintText
from apps.amendments.clashes import clashes_in
from apps.chambers.snapshot import StandingOrders
from apps.evidence.interface import folded
from apps.procedures.plenary.record import MovedItem

TERMS = (1, 2)


class OrderOfBusiness:
    """The items that have been moved, and the interruptions that each party has left."""

    def __init__(self, rules: StandingOrders, names: dict[str, str]) -> None:
        """`names` has the parties by id."""
        self.items: list[MovedItem] = []
        self._rules = rules
        self._names = names
        self._used: Counter[tuple[int, str]] = Counter()

    def interruptions_left(self, term: int, party: str) -> int:
        return self._rules.interruptions - self._used[term, party]

    def bidders(self, term: int, floor: str) -> list[str]:
        able = [party for party in self._names if party != floor and self.interruptions_left(term, party)]
        return able if self._rules.interruptions_a_speech else []

    def grant(
        self, term: int, floor: str, bid: Sequence[str], wanted: Sequence[str]
    ) -> tuple[list[str], list[str]]:
        """Those of the chair's choices that stand, and a ruling on each of the others."""
        granted: list[str] = []
        rulings = []
        for party in wanted:
            if party not in bid or party not in self.bidders(term, floor):
                rulings.append(f"{self._names[party]} had not asked for the floor, or had no turn left.")
            elif party in granted:
                rulings.append(f"{self._names[party]} may interrupt a speech only once.")
            elif len(granted) == self._rules.interruptions_a_speech:
                rulings.append(f"{self._names[party]} was past the limit of {len(granted)} for one speech.")
            else:
                granted.append(party)
        return granted, rulings

    def spend(self, term: int, party: str) -> None:
        self._used[term, party] += 1

    def move(
        self, kind: Literal["motion", "amendment"], mover: str, key: str, text: str, **more: str
    ) -> MovedItem:
        """Records a motion or an amendment, even if it is out of order."""
        alike = [each for each in self.items if each.kind == kind]
        number = f"{kind[0].upper()}{len(alike) + 1}"
        item = MovedItem.model_validate(
            {"id": number, "kind": kind, "mover": mover, "key": key, "text": text, **more}
        )
        standing = [each for each in alike if not each.fate]
        twins = [
            each
            for each in standing
            if folded(each.text) == folded(text) and each.provision == item.provision
        ]
        most = self._rules.motions if kind == "motion" else self._rules.amendments
        if sum(each.mover == mover for each in standing) >= most:
            item.settle("out of order", f"A party may move only {most}.")
        elif twins:
            item.settle("out of order", f"It repeats {twins[0].id}.")
        self.items.append(item)
        return item

    def pending(self, kind: str = "") -> list[MovedItem]:
        return [each for each in self.items if not each.fate and kind in ("", each.kind)]


def furthest_first(amendments: Sequence[MovedItem]) -> list[MovedItem]:
    """By how many words each strikes and inserts, which is as near as code comes to how far it reaches."""
    return sorted(
        amendments, key=lambda item: -sum(len(f"{e.old_text} {e.new_text}".split()) for e in item.drafted)
    )


def clash(text: PrintText, one: MovedItem, other: MovedItem) -> bool:
    own = len(one.drafted)
    found = clashes_in(text, [each.alteration for each in (*one.drafted, *other.drafted)])
    return any(each.one < own <= each.other for each in found)
