"""What alterations do to the sums of money in a print."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from apps.amendments.alteration import Alteration, live_passages
from apps.amendments.anchors import PrintText
from apps.amendments.edits import Edit, apply_edits
from apps.reader.document import Passage, Section

MULTIPLES = {"million": 10**6, "billion": 10**9, "trillion": 10**12}
_SUM = (
    rf"([$£€]) ?(\d{{1,3}}(?:, ?\d{{3}})+(?:\.\d+)?|\d+(?:\.\d+)?)(?![.,]?\d)(?: ({'|'.join(MULTIPLES)})\b)?"
)
SUM = re.compile(_SUM)
# The US House does not rewrite a sum. It puts this after it.
ADJUSTMENT = re.compile(rf"\((increased?|reduced?|decreased?) by \(?{_SUM}\)", re.IGNORECASE)
ONLY_ADJUSTMENTS = re.compile(rf"(?:\s*{ADJUSTMENT.pattern})+\s*", re.IGNORECASE)
# After these words, a sum is a part of an earlier one.
PART_OF = re.compile(
    r"\b(?:of which|of (?:the|that|this|such|these) (?:total )?(?:amounts?|funds|sums?)"
    r"|(?:allocated|distributed|available) as follows|Provided)\b",
    re.IGNORECASE,
)


class SumChange(NamedTuple):
    """A change to one sum."""

    section: Section
    passage: Passage
    currency: str
    by: Decimal
    is_part: bool  # of a larger sum, so that it moves no new money


def adjusts_a_sum(edit: Edit) -> bool:
    return edit.start == edit.end and bool(ONLY_ADJUSTMENTS.fullmatch(edit.new))


def sum_changes(text: PrintText, alterations: Sequence[Alteration]) -> list[SumChange]:
    """Each sum that they raise, lower or replace. One that is only added or struck does not count."""
    found = []
    for alteration in alterations:
        section = text.sections[alteration.section]
        for edit in alteration.edits:
            passage = alteration.passages(section)[0]
            for start, currency, by in _changed(passage.text, edit):
                found.append(SumChange(section, passage, currency, by, _is_part(section, passage, start)))
    return found


def net_change(changes: Sequence[SumChange]) -> Decimal | None:
    """None if there are none, or if they are in different currencies."""
    if len({each.currency for each in changes}) != 1:
        return None
    return sum((each.by for each in changes if not each.is_part), Decimal(0))


def has_uncounted_sums(text: PrintText, alterations: Sequence[Alteration]) -> bool:
    """Whether they also add or strike a sum, or adjust one in words that cannot be read as a figure."""
    for alteration in alterations:
        passages = alteration.passages(text.sections[alteration.section])
        words = [each.text for each in passages] if alteration.kind == "strike" else [alteration.text]
        for edit in alteration.edits:
            if not list(_changed(passages[0].text, edit)):
                words += [edit.new, passages[0].text[edit.start : edit.end]]
        if re.search(r"[$£€] ?\d", " ".join(words)):
            return True
    return False


def written(amount: Decimal, currency: str) -> str:
    """Without its sign."""
    return f"{currency}{abs(amount):,.{0 if amount == amount.to_integral() else 2}f}"


def _changed(printed: str, edit: Edit) -> Iterator[tuple[int, str, Decimal]]:
    """Where each changed sum starts, its currency and how much it changes by."""
    before = list(SUM.finditer(printed))
    if adjusts_a_sum(edit):
        adjustments = ADJUSTMENT.findall(edit.new)
        by = sum(
            (_value(figure, multiple) * (1 if verb.lower().startswith("in") else -1))
            for verb, _, figure, multiple in adjustments
        )
        start = max((each.start() for each in before if each.end() <= edit.start), default=edit.start)
        yield start, adjustments[0][1], Decimal(by)
        return
    after = list(SUM.finditer(apply_edits(printed, [edit])))
    if len(before) == len(after):
        for old, new in zip(before, after, strict=True):
            if old[1] == new[1] and (by := _value(new[2], new[3]) - _value(old[2], old[3])):
                yield old.start(), old[1], by


def _value(figure: str, multiple: str | None) -> Decimal:
    return Decimal(re.sub("[, ]", "", figure)) * MULTIPLES.get((multiple or "").lower(), 1)


def _is_part(section: Section, passage: Passage, start: int) -> bool:
    passages = live_passages(section)
    earlier = " ".join([*(each.text for each in passages[: passages.index(passage)]), passage.text[:start]])
    first = SUM.search(earlier)
    return bool(first and PART_OF.search(earlier, first.end()))
