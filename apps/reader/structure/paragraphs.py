"""Joins lines into paragraphs of live text, with struck words set apart and quoted law marked."""

import re
from bisect import bisect_right

from apps.reader.characters import SOFT_HYPHEN
from apps.reader.hyphens import Vocabulary
from apps.reader.layout import STRUCK, Line, Paragraph, moved, stretches
from apps.reader.patterns import BARE_NUMBER

_LONGEST_STAMP = 5  # words
_LONGEST_QUOTATION = 400  # paragraphs; past this an unclosed quotation mark is a misprint
_DEFINES = re.compile(r"[“\"][^“”\"‘(.]{1,60}? (?:means|includes|refers to)\b")
_CLOSING = {"«": "»", "„": '“”"'}


def join_paragraphs(lines: list[Line], vocabulary: Vocabulary) -> list[Paragraph]:
    groups: list[list[Line]] = []
    for line in lines:
        if line.opens or not groups:
            groups.append([])
        groups[-1].append(line)
    return [each for group in groups for each in _with_sideways(_set_struck_apart(_join(group, vocabulary)))]


def _with_sideways(paragraph: Paragraph) -> list[Paragraph]:
    """Sideways words that are more than a stamp are text, and follow the paragraph they would break."""
    texts = [note for note in paragraph.notes if note.sideways and len(note.text.split()) > _LONGEST_STAMP]
    if texts:
        paragraph.notes = tuple(note for note in paragraph.notes if note not in texts)
    return [paragraph, *(Paragraph(note.text, bytes(len(note.text)), [note.place], []) for note in texts)]


def _join(lines: list[Line], vocabulary: Vocabulary) -> Paragraph:
    texts = []
    styles = []
    spans = []
    length = 0
    for line, after in zip(lines, [*lines[1:], None], strict=True):
        trim, between = vocabulary.joint(line.text, after.text) if after else (0, "")
        keep = len(line.text) - trim
        spans.append(moved(line.place, length))
        texts.append(line.text[:keep] + between)
        styles.append(line.styles[:keep])
        if after and between:
            styles.append(bytes([line.styles[-1] & after.styles[0]]))
        length += keep + len(between)
    side_notes = [line.side_note for line in lines if line.side_note]
    side_note = None
    if any(line.side_note for line in lines[:2]):  # one further down is no heading for the paragraph
        side_note = side_notes.pop(0)
    notes = (*side_notes, *[note for line in lines for note in line.notes])
    text = "".join(texts).replace(SOFT_HYPHEN, "-")
    centred = lines[-1].centred and (lines[0].centred or text.isupper())
    first = lines[0]
    return Paragraph(
        text, b"".join(styles), spans, [], first.size, centred, False, notes, side_note, first.is_row
    )


def _struck_ranges(paragraph: Paragraph) -> list[tuple[int, int]]:
    text = paragraph.text
    ranges: list[tuple[int, int]] = []
    for start, end in stretches(paragraph.styles, STRUCK):
        if ranges and not text[ranges[-1][1] : start].strip(" ["):
            start = ranges.pop()[0]
        # Brackets round a strike belong to the marking, not to the law.
        if text.endswith("[", 0, start):
            start -= 1
        if text.startswith("]", end):
            end += 1
        ranges.append((start, end))
    return [(start, end) for start, end in ranges if text[start:end].strip()]


def _unbracketed(struck: str) -> str:
    struck = struck.strip(" []").removeprefix("((")
    return struck[:-2] if struck.endswith("))") and struck.count(")") - struck.count("(") >= 2 else struck


def _set_struck_apart(paragraph: Paragraph) -> Paragraph:
    ranges = _struck_ranges(paragraph)
    if not ranges:
        return paragraph
    text = paragraph.text
    kept: list[int] = []
    position = 0
    for start, end in [*ranges, (len(text), len(text))]:
        for index in range(position, start):
            spaced = not kept or text[kept[-1]] == " "
            if index == position and kept and spaced and text[index] in ",.;:)":
                kept.pop()
            if text[index] != " " or not spaced:
                kept.append(index)
        position = end
    if kept and text[kept[-1]] == " ":
        kept.pop()
    paragraph.struck = [(bisect_right(kept, start), _unbracketed(text[start:end])) for start, end in ranges]
    paragraph.text = "".join(text[index] for index in kept)
    paragraph.styles = bytes(paragraph.styles[index] for index in kept)
    # A wholly struck line starts where the next one does, and gives way to it.
    spans = {bisect_right(kept, span.start - 1): span for span in paragraph.spans}
    paragraph.spans = [moved(span, at) for at, span in spans.items() if at < len(kept)] or paragraph.spans[:1]
    return paragraph


def mark_quotations(paragraphs: list[Paragraph]) -> None:
    """Mark the paragraphs of a block quotation, whether or not each has its own opening mark."""
    index = 0
    while index < len(paragraphs):
        end = _quotation_end(paragraphs, index)
        for paragraph in paragraphs[index:end]:
            paragraph.quoted = True
        index = max(end, index + 1)


def _quotation_end(paragraphs: list[Paragraph], start: int) -> int:
    text = paragraphs[start].text
    if text.startswith("‘") and start and paragraphs[start - 1].text.endswith((":", "—")):
        return _single_quotation_end(paragraphs, start)
    if text.startswith(tuple(_CLOSING)):
        return _foreign_quotation_end(paragraphs, start)
    if not text.startswith(("“", '"')):
        return start
    alone = start + 1 if re.match(r".(?:\(|\d|SEC|Sec)", text) else start
    # A defined term whose closing mark is misprinted must not open a quotation of all that follows.
    if _balance(text) <= 0 or _DEFINES.match(text):
        return alone
    for index in range(start + 1, min(start + _LONGEST_QUOTATION, len(paragraphs))):
        later = paragraphs[index].text
        if BARE_NUMBER.match(later) and "principal Act" in later[:100]:
            return index  # the bill speaks again, so the closing mark was lost
        reopened = later.startswith(("“", '"')) and re.match(r".[(\dA-Z]", later)
        if _balance(later) <= (0 if reopened else -1) and re.search(r"[”\"][.,;]?(?: and| or)?$", later[-8:]):
            return index + 1
    return alone


def _single_quotation_end(paragraphs: list[Paragraph], start: int) -> int:
    """Apostrophes rule out counting the marks. A quotation that closes early is only a defined term."""
    if re.match(r"‘[^‘’]{1,80}’ ", paragraphs[start].text):
        return start
    for index in range(start, min(start + _LONGEST_QUOTATION, len(paragraphs))):
        if re.search(r"[.;,:]’[.;,]?$|’[.;]$", paragraphs[index].text[-3:]):
            return index + 1
    return start


def _foreign_quotation_end(paragraphs: list[Paragraph], start: int) -> int:
    """French opens each paragraph of a quotation anew, and German only the first."""
    opening = paragraphs[start].text[0]
    depth = 0
    for index in range(start, min(start + _LONGEST_QUOTATION, len(paragraphs))):
        text = paragraphs[index].text
        reopened = index > start and text.startswith(opening)
        depth += text.count(opening) - reopened - sum(map(text.count, _CLOSING[opening]))
        if depth <= 0:
            closes_at_end = any(mark in text[-5:] for mark in _CLOSING[opening])
            return index + 1 if closes_at_end or index > start else start
    return start + 1


def _balance(text: str) -> int:
    """How many more double quotation marks open than close."""
    opening = text.count("“") + len(re.findall(r'(?:^|[ (—])"', text))
    return 2 * opening - text.count("“") - text.count("”") - text.count('"')
