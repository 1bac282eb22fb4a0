"""Parses an amendment's text. Every word must be accounted for, or none of it is acted on."""

import re
from collections.abc import Sequence

from apps.amendments.filed.columns import HEADINGS, ColumnGrammar
from apps.amendments.filed.cursor import Cursor
from apps.amendments.filed.dutch import DutchGrammar
from apps.amendments.filed.english import EnglishGrammar
from apps.amendments.filed.instruction import Instruction, UnplacedError

MOST_INSTRUCTIONS = 500
DUTCH = re.compile(r"[^“\"«\n]*\b(?:wordt|vervalt|komt te luiden)\b")
IN_COLUMNS = re.compile(f"^{HEADINGS}$", re.MULTILINE)


def parse(text: str, labels: Sequence[str] = ()) -> list[Instruction]:
    """`text` has a paragraph to a line. `labels` are those of the print's unnumbered parts."""
    cursor = Cursor(text)
    grammar: EnglishGrammar | DutchGrammar | ColumnGrammar
    if IN_COLUMNS.search(text):
        grammar = ColumnGrammar(cursor, labels)
    else:
        grammar = (DutchGrammar if DUTCH.match(text) else EnglishGrammar)(cursor, labels)
    found: list[Instruction] = []
    while not cursor.is_done:
        cursor.begin_instruction()
        found += grammar.instructions()
        if len(found) > MOST_INSTRUCTIONS:
            raise UnplacedError(f"It has more than {MOST_INSTRUCTIONS} instructions, which is the limit.")
    if not found:
        raise UnplacedError("It has no instruction to strike or insert anything.")
    return found
