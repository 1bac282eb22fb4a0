"""The style of most US states: the bill prints the section that it amends, with strikes and insertions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from apps.amendments.edits import RedlinePiece
from apps.amendments.print_marks import has_marks, printed_pieces
from apps.bills.provisions import cite
from apps.law.instructions import Instruction, Place, Reprint, Source
from apps.law.text import flush_break
from apps.reader.document import Passage, Section

MOST_IN_A_LEAD_IN = 4  # passages
_LEADS_IN = re.compile(r"\b(?:to read|as follows)\b[^.:]{0,80}[:—]", re.IGNORECASE)
_SUBJECT = re.compile(
    r"(?:That )?(.{3,120}?),? (?:as \w+ed .*?)?(?:is|are|be) (?:hereby )?(?:amended|added)", re.I
)
_NUMBER = r"(\d[\w.:-]*\w|\d)"
_LAW = r"((?:[A-Z][\w.’']*,? (?:and |of |& )?){0,7}?(?:Code|Statutes|Laws?|Act)(?: (?:Annotated|of \d{4}))?)"
_NUMBER_THEN_LAW = re.compile(rf"(?:[Ss]ections?|§+) ?{_NUMBER}[^,]*?(?:,| of| is added to) (?:the )?{_LAW}")
_LAW_THEN_NUMBER = re.compile(rf"{_LAW}(?: \d{{4}}(?: Supplement)?)?,? (?:[Ss]ections?|§+) ?{_NUMBER}")


def instructions_in(section: Section) -> Iterator[Instruction]:
    """One, if the section reprints law with marks in it. No law need be on hand."""
    passages = section.passages
    ends = ((at, _LEADS_IN.search(each.text)) for at, each in enumerate(passages[:MOST_IN_A_LEAD_IN]))
    last, found = next((each for each in ends if each[1]), (0, None))
    if not found or not has_marks(section):
        return
    lead_in = " ".join([*(each.text for each in passages[:last]), passages[last].text[: found.end()]])
    span = passages[0].span_at(0) if passages[0].spans else section.start
    ids = tuple(each.id for each in passages)
    source = Source(section.key, ids, (), cite(section, passages[0]), span.page, span.line, lead_in)
    law = [_after(passages[last], found.end()), *passages[last + 1 :]]
    pieces = _pieces([each for each in law if each.text.strip() or each.struck])
    yield Instruction(source, _place_in(lead_in, section), Reprint(tuple(pieces)))


def _after(passage: Passage, start: int) -> Passage:
    """Some legislatures run the law on from the words that lead into it."""
    struck = tuple(replace(each, at=each.at - start) for each in passage.struck if each.at >= start)
    inserted = tuple((max(a - start, 0), b - start) for a, b in passage.inserted if b > start)
    return replace(passage, text=passage.text[start:], struck=struck, inserted=inserted)


def _place_in(lead_in: str, section: Section) -> Place:
    if found := _LAW_THEN_NUMBER.search(lead_in):
        return Place(found[1], section=found[2])
    if found := _NUMBER_THEN_LAW.search(lead_in):
        return Place(found[2], section=found[1])
    subject = _SUBJECT.match(lead_in)
    return Place(subject[1] if subject else f"The law that {section.label} prints")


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
