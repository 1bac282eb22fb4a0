"""Reads the text that an instruction sets out after a colon or a dash, up to the next instruction."""

import re

from apps.amendments.filed.cursor import CLOSING, Cursor
from apps.amendments.filed.instruction import UnplacedError
from apps.amendments.filed.openings import OPENING, SURE_OPENING
from apps.amendments.filed.paragraphs import NUMBERED, STOP
from apps.text.shortening import shortened

FULL_STOP = re.compile(r"\.[”\"’]*$")
CLOSED = re.compile(r"[”\"»’][.;,]?$")


def set_out_text(cursor: Cursor, *, quoted: bool) -> str:
    """With `quoted`, the chamber puts marks around it, and what is still inside them opens nothing."""
    start = cursor.at
    while cursor.text[start : start + 1].isspace():
        start += 1
    quoted = quoted and cursor.text[start : start + 1] in CLOSING
    paragraphs: list[str] = []
    for paragraph in cursor.text[start:].split("\n"):
        is_inside = not paragraphs or (quoted and not CLOSED.search(paragraphs[-1]))
        if (SURE_OPENING if is_inside else OPENING).match(paragraph):
            if paragraphs and not quoted:
                _check_its_end(paragraphs, paragraph)
            break
        paragraphs.append(paragraph)
    text = "\n".join(paragraphs)
    cursor.at = start + len(text)
    if not text.strip():
        raise UnplacedError("The text that it would insert is missing.")
    if not quoted:
        return text
    if not (closed := CLOSED.search(text, 1)):
        raise UnplacedError(
            "The text that it would insert has no closing quotation mark, so its end is in doubt."
        )
    return text[1 : closed.start()].strip()


def _check_its_end(paragraphs: list[str], next_instruction: str) -> None:
    """With no marks around new text, only its punctuation shows that it has ended."""
    *others, last = paragraphs
    if last.endswith(("following:", "follows:", "amended—")) and not SURE_OPENING.match(next_instruction):
        raise UnplacedError(
            f"“{shortened(next_instruction, 50)}” may be an instruction, or a part of the text to insert."
        )
    stands_alone = others and FULL_STOP.search(others[-1]) and not NUMBERED.match(last)
    if stands_alone and not STOP.search(last) and "|" not in last and re.search(r"\d", last):
        raise UnplacedError(
            f"“{shortened(last, 50)}” may be a part of the text that it inserts, or head another amendment."
        )


def unquoted(text: str) -> str:
    """The words of a text that is one quotation and no more. Otherwise nothing."""
    cursor = Cursor(text)
    words = cursor.quotation()
    cursor.take(r"\.")
    return words if words and cursor.is_done else ""
