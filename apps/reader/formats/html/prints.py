"""Recognises a web page that copies a print line by line, in <pre> text or in a table of line numbers."""

import re
from itertools import pairwise

from apps.reader.characters import clean
from apps.reader.layout import STRUCK, UNDERLINED, INSERTED, Line, PageLayout, TextRun
from apps.reader.pages.rows import group_rows

_PITCH, _LEADING, _SIZE, _MARGIN = 6, 12, 10, 36  # points
_NUMBER_COLUMNS = 8
_LINE_NUMBER = re.compile(r"\s*(?P<number>(?:\d{1,3}[.-])?(?P<line>\d{1,4}))(?:\s(?P<text>.*)|$)", re.DOTALL)
_RUN = re.compile(r"\S+(?: \S+)*")
_LONGEST_LINE = 200  # characters
_GPO_MARKUP = re.compile(r"<(?:DOC|all)>|\[\[Page [^\]]*\]\]")
_GPO_STRUCK = re.compile(r"</?DELETED>")


def numbered_pages(lines: list[Line]) -> list[PageLayout]:
    """The lines laid out on pages, to be read like a PDF. Empty unless they have numbers beside them."""
    marks = [_LINE_NUMBER.match(line.text) for line in lines]
    numbered = [(index, found) for index, found in enumerate(marks) if found]
    steps = sum(int(b["line"]) == int(a["line"]) + 1 for (_, a), (_, b) in pairwise(numbered))
    texts = [(found["text"] or "").strip() for _, found in numbered]
    wrapped = sum(text[:1].islower() for text in texts)
    long = sum(len(text) > _LONGEST_LINE for text in texts)
    if steps < max(0.25 * len(lines), 5) or wrapped < 0.1 * steps or long > 0.05 * steps:
        return []
    starts = [0]
    for (before, a), (_, b) in pairwise(numbered):
        if int(a["line"]) > 1 and b["line"] == "1":
            starts.append(before + 1)
    pages = [range(start, end) for start, end in pairwise([*starts, len(lines)])]
    runs = [
        [run for row, index in enumerate(page, 1) for run in _runs(lines[index], marks[index], row)]
        for page in pages
    ]
    width = max(run.x1 for page in runs for run in page) + _MARGIN
    height = max(map(len, pages)) * _LEADING + 2 * _MARGIN
    return [PageLayout(number, width, height, group_rows(page)) for number, page in enumerate(runs, 1)]


def _runs(line: Line, mark: re.Match[str] | None, row: int) -> list[TextRun]:
    """Line numbers end at one column, and the text keeps its indent from the next."""
    y = _MARGIN + row * _LEADING
    left = _MARGIN + _NUMBER_COLUMNS * _PITCH
    runs = []
    start = 0
    if mark:
        start = mark.end("number")
        runs.append(TextRun(mark["number"], left - len(mark["number"]) * _PITCH, left, y, _SIZE))
    text = line.text[start:].replace("\u00a0", " ").replace("\t", " ")
    for stretch in re.finditer(rb"(.)\1*", line.styles[start:], re.DOTALL):
        for found in _RUN.finditer(text, *stretch.span()):
            x0, x1 = (left + (column + 2) * _PITCH for column in found.span())
            if words := clean(found[0]).strip():
                runs.append(TextRun(words, x0, x1, y, _SIZE, stretch[1][0]))
    return runs


def plain_print(lines: list[Line], preformatted: int) -> str:
    """The page as plain text, if it is mostly that and marks no changes. Otherwise empty."""
    if preformatted < 0.8 * sum(len(line.text) for line in lines):
        return ""
    _read_gpo_marks(lines)
    if any(style & (STRUCK | UNDERLINED | INSERTED) for line in lines for style in set(line.styles)):
        return ""
    return "".join(("\n\n" if line.opens else "\n") + line.text for line in lines)


def _read_gpo_marks(lines: list[Line]) -> None:
    """The US Government Publishing Office types its quotation marks, dashes and strikes in ASCII."""
    if not any("Government Publishing Office]" in line.text or "Printing Office]" in line.text for line in lines[:5]):
        return
    struck = 0
    for line in lines:
        text = _GPO_MARKUP.sub("", line.text).replace("``", "“").replace("''", "”").replace("--", "—")
        line.text, line.styles = "", b""
        for index, piece in enumerate(_GPO_STRUCK.split(text.replace("`", "‘"))):
            if index:
                struck ^= STRUCK
            line.text += piece
            line.styles += bytes([struck]) * len(piece)
