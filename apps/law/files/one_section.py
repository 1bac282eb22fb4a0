"""A text file whose first line is a citation, and which holds that one section."""

import re
from collections.abc import Iterator, Sequence

from apps.law.citations import Citation
from apps.law.files.credits import CREDIT, origin_in
from apps.law.paragraphs import opening_label, section_line, structured, tidy
from apps.law.text import LawSection, Origin
from apps.reader.document import UnreadableError

_HEAD = re.compile(r"\[?(?:§+ ?|(?i:sec(?:tion|\.)) )?\d[\w.–-]*(?: |$)")
_WIDEST_WRAP = 120  # characters


def read_one_section(citation: Citation, lines: Sequence[str]) -> LawSection:
    """A source credit ends it, as the notes that follow one are not the law."""
    paragraphs = list(_paragraphs([tidy(line) for line in lines]))
    end = next((at for at, each in enumerate(paragraphs) if CREDIT.fullmatch(each)), len(paragraphs))
    origin = origin_in(paragraphs[end]) if end < len(paragraphs) else Origin()
    paragraphs = paragraphs[:end]
    if not paragraphs:
        raise UnreadableError(f"The file names {citation}, and has no text under that line.")
    head = _HEAD.match(paragraphs[0])
    if head and re.sub(r"\W", "", head[0]).casefold().endswith(
        re.sub(r"\W", "", citation.section).casefold()
    ):
        number, rest = head[0].strip(), paragraphs.pop(0)[head.end() :]
        is_text = opening_label(rest) or (len(rest) > 250 and rest.endswith((".", "—", ":")))
        paragraphs[:0] = [rest] if is_text else []
        opening = section_line(number, "" if is_text else rest)
    else:
        opening = section_line(f"§ {citation.section}.", "")
    return LawSection(citation, opening + structured(paragraphs), origin=origin)


def _paragraphs(lines: Sequence[str]) -> Iterator[str]:
    """In a file that is wrapped to a width, a line goes on from one that had no room for its first word."""
    width = max(map(len, lines), default=0)
    paragraph = last = ""
    for line in lines:
        was_full = 60 <= width <= _WIDEST_WRAP and len(f"{last} {line.partition(' ')[0]}") > width
        opens = opening_label(line) and re.search(r"(?:[.;:—]|[;,] (?:and|or))$", last)
        goes_on = was_full and (line[:1].islower() or not opens) and any(each[:1].islower() for each in lines)
        if paragraph and line and goes_on:
            paragraph += f" {line}"
        else:
            if paragraph:
                yield paragraph
            paragraph = line
        last = line
    if paragraph:
        yield paragraph
