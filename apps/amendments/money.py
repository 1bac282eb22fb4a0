"""What alterations do to the sums of money in a print."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from apps.amendments.alteration import Alteration, live_passages
from apps.amendments.anchors import PrintText
from apps.amendments.edits import Edit, apply_edits
from apps.reader.document import Passage, Section

MULTIPLES = {"million": 10**6, "billion": 10**9, "trillion": 10**12}
_FIGURE = r"(\d{1,3}(?:, ?\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?)(?![.,]?\d|[a-z])"
_SUM = rf"([$£€]) ?{_FIGURE}(?: ({'|'.join(MULTIPLES)})\b)?"
SUM = re.compile(_SUM, re.IGNORECASE)
NAMES_MONEY = re.compile(r"[$£€] ?\d")
# The US House does not rewrite a sum. It puts this after it.
ADJUSTING = r"\((increased?|reduced?|decreased?) by "
ADJUSTMENT = re.compile(rf"{ADJUSTING}\(?{_SUM}\)", re.IGNORECASE)
ONLY_ADJUSTMENTS = re.compile(rf"(?:\s*{ADJUSTMENT.pattern})+\s*", re.IGNORECASE)
# After these words, a sum is a part of an earlier one.
PART_OF = re.compile(
    r"\b(?:of which|of (?:the|that|this|such|these) (?:total )?(?:amounts?|funds|sums?)"
    r"|(?:allocated|distributed|available) (?:only )?as follows|Provided)\b",
    re.IGNORECASE,
)
# Just after these, it is a threshold or a cap, and no money that is given.
LIMIT = re.compile(r"\b(?:in excess of|(?:more|less|greater) than|exceed(?:s|ing)|at least) $", re.IGNORECASE)

# Only a total is new money. A change that is “unclear” cannot be read as one figure for another.
Role = Literal["total", "part", "limit", "unclear"]


class SumChange(NamedTuple):
    """A change to one sum."""

    section: Section
    passage: Passage
    currency: str
    by: Decimal
    role: Role
    raised: Decimal = Decimal(0)  # by “(increased by …)”, before any “(reduced by …)” is taken off


def adjusts_a_sum(edit: Edit) -> bool:
    return edit.start == edit.end and bool(ONLY_ADJUSTMENTS.fullmatch(edit.new))


def sum_changes(text: PrintText, alterations: Sequence[Alteration]) -> list[SumChange]:
    """Each sum that they raise, lower or replace. One that is only added or struck does not count."""
    found = []
    for alteration in alterations:
        section = text.sections[alteration.section]
        for edit in alteration.edits:
            passage = alteration.passages(section)[0]
            changes = list(_changed(section, passage, edit))
            if not changes and _seems_to_change_a_sum(passage.text, edit):
                changes = [SumChange(section, passage, "", Decimal(0), "unclear")]
            found += changes
    return found


def net_change(changes: Sequence[SumChange]) -> Decimal | None:
    """None if none is of money that is given, if any is unclear, or if they are in different currencies."""
    given = [each for each in changes if each.role != "limit"]
    if len({each.currency for each in given}) != 1 or any(each.role == "unclear" for each in given):
        return None
    return sum((each.by for each in given if each.role == "total"), Decimal(0))


def has_uncounted_sums(text: PrintText, alterations: Sequence[Alteration]) -> bool:
    """Whether they also add or strike a sum, or adjust one in words that cannot be read as a figure."""
    for alteration in alterations:
        section = text.sections[alteration.section]
        passages = alteration.passages(section)
        words = [each.text for each in passages] if alteration.kind == "strike" else [alteration.text]
        for edit in alteration.edits:
            if not list(_changed(section, passages[0], edit)):
                words += [edit.new, passages[0].text[edit.start : edit.end]]
        if NAMES_MONEY.search(" ".join(words)):
            return True
    return False


def written(amount: Decimal, currency: str) -> str:
    """Without its sign."""
    return f"{currency}{abs(amount):,.{0 if amount == amount.to_integral() else 2}f}"


def _changed(section: Section, passage: Passage, edit: Edit) -> Iterator[SumChange]:
    before = list(SUM.finditer(passage.text))
    if adjusts_a_sum(edit):
        adjustments = ADJUSTMENT.findall(edit.new)
        raised = lowered = Decimal(0)
        for verb, _, figure, multiple in adjustments:
            if verb.lower().startswith("in"):
                raised += _value(figure, multiple)
            else:
                lowered += _value(figure, multiple)
        start = max((each.start() for each in before if each.end() <= edit.start), default=edit.start)
        yield SumChange(
            section, passage, adjustments[0][1], raised - lowered, _role(section, passage, start), raised
        )
        return
    after = list(SUM.finditer(apply_edits(passage.text, [edit])))
    if len(before) == len(after):
        for old, new in zip(before, after, strict=True):
            if old[1] == new[1] and (by := _value(new[2], new[3]) - _value(old[2], old[3])):
                yield SumChange(section, passage, old[1], by, _role(section, passage, old.start()))


def _seems_to_change_a_sum(printed: str, edit: Edit) -> bool:
    old, new = SUM.findall(printed[edit.start : edit.end]), SUM.findall(edit.new)
    replaces_one = bool(old and NAMES_MONEY.search(edit.new)) and old[:1] != new[:1]
    return replaces_one or bool(re.search(ADJUSTING, edit.new, re.IGNORECASE))


def _value(figure: str, multiple: str | None) -> Decimal:
    return Decimal(re.sub("[, ]", "", figure)) * MULTIPLES.get((multiple or "").lower(), 1)


def _role(section: Section, passage: Passage, start: int) -> Role:
    passages = live_passages(section)
    earlier = " ".join([*(each.text for each in passages[: passages.index(passage)]), passage.text[:start]])
    if PART_OF.search(earlier):
        return "part"
    return "limit" if LIMIT.search(passage.text, 0, start) else "total"
