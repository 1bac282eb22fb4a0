"""The rules that a small model explains, where a provision amends other law: that law before and after."""

import math
from collections.abc import Iterator, Sequence

from apps.amendments.draft import Draft
from apps.law.bill_law import Amending
from apps.law.extracts import LawExtract, LawExtracts, serves_the_rest
from apps.law.instructions import Instruction
from apps.law.marked import LawLine, lines_of
from apps.procedures.shared.impact.comparison import Difference, from_current_law
from apps.procedures.shared.impact.pieces import LONGEST_PIECE, OWN_NUMBER, Piece, pieces_of
from apps.reader.document import Passage
from apps.text.sentences import sentences_of

LONGEST_PAIR = 2 * LONGEST_PIECE  # characters of an old rule and a new one together


def rules_of(draft: Draft, law: LawExtracts) -> list[Piece]:
    """Against current law. An instruction's own words are never one, as the model would guess at them."""
    amending = law.amending(draft)
    if not amending:
        return pieces_of(draft, from_current_law(draft))
    passages = {each.id: each for each in draft.provision.passages}
    rules: list[Piece] = []
    explained = LawExtract(amending).blind_passages(counting_failures=True)
    for each in amending:
        for instruction, lines in _lines_by_instruction(each).items():
            source = instruction.source
            explained.update(source.lead_ins)
            if any(line.before for line in lines) and passages.keys() >= set(source.passages):
                explained.update(source.passages)
                rules += _rules_in(lines, passages[source.passages[0]])
    own_words = [each for each in from_current_law(draft) if not serves_the_rest(each.after)]
    rest = [each for each in own_words if each.origin.id not in explained or _is_added(draft, each)]
    # A line that several instructions change is explained once.
    return [*{(each.before, each.after): each for each in rules}.values(), *pieces_of(draft, rest)]


def rules_changed_by(draft: Draft, differences: Sequence[Difference], law: LawExtracts) -> list[Piece]:
    """Against the draft as it stands. A change to an instruction is one to the law that it would leave."""
    effect = law.effect_of(draft, differences)
    rows = [row for each in effect.sections for row in each.rows if row and row.changed]
    before, after = _apart([row.before for row in rows], [row.after for row in rows])
    if rows and not effect.failures and len(" ".join([*before, *after])) <= LONGEST_PAIR:
        return [Piece(differences[0].origin, " ".join(before), " ".join(after))]
    return pieces_of(draft, differences)


def _is_added(draft: Draft, difference: Difference) -> bool:
    return any(line.added and line.text == difference.after for line in draft.lines)


def _lines_by_instruction(amending: Amending) -> dict[Instruction, list[LawLine]]:
    lines: dict[Instruction, list[LawLine]] = {
        each.instruction: [] for each in amending.outcomes if not each.reason
    }
    for line in lines_of(amending.change.redline):
        for instruction in lines.keys() & line.makers:
            lines[instruction].append(line)
    return lines


def _rules_in(lines: Sequence[LawLine], origin: Passage) -> Iterator[Piece]:
    before, after = _apart([line.before for line in lines], [line.after for line in lines])
    if not before and not after:
        return  # only a label or a comma changes
    holder = lines[0].holder
    opening = OWN_NUMBER.sub("", holder.after) if holder and holder.after.endswith(("—", ":")) else ""
    count = math.ceil(len(" ".join([*before, *after])) / LONGEST_PAIR)
    for part in range(count):
        texts = (
            " ".join(each[len(each) * part // count : len(each) * (part + 1) // count])
            for each in (before, after)
        )
        old, new = (f"{opening} {text}".strip() if text else "" for text in texts)
        if old or new:
            yield Piece(origin, old, new)


def _apart(before: Sequence[str], after: Sequence[str]) -> tuple[list[str], list[str]]:
    """The sentences that only one of them has, without their labels."""
    old, new = (
        [each for text in texts for each in sentences_of(OWN_NUMBER.sub("", text))]
        for texts in (before, after)
    )
    same = {_bare(each) for each in old} & {_bare(each) for each in new}
    return [each for each in old if _bare(each) not in same], [
        each for each in new if _bare(each) not in same
    ]


def _bare(sentence: str) -> str:
    """An item reads the same when the “and” that closes a list moves to another."""
    return sentence.removesuffix(" and").removesuffix(" or").rstrip(".;,")
