"""The style of most US states: the bill prints the section that it amends, with strikes and insertions."""

import re
from collections.abc import Iterator, Sequence

from apps.amendments.edits import RedlinePiece
from apps.amendments.print_marks import has_marks, printed_pieces
from apps.bills.provisions import cite
from apps.law.instructions import Instruction, Place, Reprint, Source
from apps.law.text import flush_break
from apps.reader.document import Passage, Section

_LEADS_IN = re.compile(r"\b(?:to read|as follows)\b[^.]*[:—]$")
_NUMBER = r"(\d[\w.:-]*\w|\d)"
_LAW = r"((?:[A-Z][\w.’']*,? (?:and |of |& )?){0,7}?(?:Code|Statutes|Laws?|Act)(?: (?:Annotated|of \d{4}))?)"
_NUMBER_THEN_LAW = re.compile(rf"(?:[Ss]ections?|§+) ?{_NUMBER}[^,]*?(?:,| of| is added to) (?:the )?{_LAW}")
_LAW_THEN_NUMBER = re.compile(rf"{_LAW}(?: \d{{4}}(?: Supplement)?)?,? (?:[Ss]ections?|§+) ?{_NUMBER}")


def instructions_in(section: Section) -> Iterator[Instruction]:
    """One, if the section reprints law with marks in it. No law need be on hand."""
    passages = section.passages
    ends = [at for at, each in enumerate(passages[:3], 1) if _LEADS_IN.search(each.text)]
    if not ends or not has_marks(section):
        return
    lead_in = " ".join(each.text for each in passages[: ends[0]])
    span = passages[0].span_at(0) if passages[0].spans else section.start
    ids = tuple(each.id for each in passages)
    source = Source(section.key, ids, (), cite(section, passages[0]), span.page, span.line, lead_in)
    yield Instruction(source, _place_in(lead_in, section), Reprint(tuple(_pieces(passages[ends[0] :]))))


def _place_in(lead_in: str, section: Section) -> Place:
    if found := _LAW_THEN_NUMBER.search(lead_in):
        return Place(found[1], section=found[2])
    if found := _NUMBER_THEN_LAW.search(lead_in):
        return Place(found[2], section=found[1])
    return Place(f"The law that {section.label} amends")


def _pieces(passages: Sequence[Passage]) -> Iterator[RedlinePiece]:
    for passage in passages:
        pieces = printed_pieces(passage)
        is_new = all(each.kind == "inserted" for each in pieces)
        yield RedlinePiece("inserted" if is_new else "kept", flush_break(passage.depth))
        last = " "
        for piece in pieces:
            # The reader keeps no spaces around struck words.
            needs_a_space = not last.endswith((" ", "(")) and piece.text[0] not in " ,.;:)"
            if piece.kind == "struck":
                yield RedlinePiece("struck", " " * needs_a_space + piece.text + " " * last.endswith(" "))
            else:
                yield piece
                last = piece.text
