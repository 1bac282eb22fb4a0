"""Recognises a web page that copies a print line by line, in <pre> text or in a table of line numbers."""

import re
from itertools import pairwise

from apps.reader.characters import clean
from apps.reader.layout import BOLD, INSERTED, STRUCK, UNDERLINED, Line, PageLayout, TextRun
from apps.reader.pages.rows import group_rows

_PITCH, _LEADING, _SIZE, _MARGIN = 6, 12, 10, 36  # points
_NUMBER_COLUMNS = 8
_LINE_NUMBER = re.compile(r"\s*(?P<number>(?:\d{1,3}[.-])?(?P<line>\d{1,4}))(?:\s(?P<text>.*)|$)", re.DOTALL)
_RUN = re.compile(r"\S+(?: \S+)*")
_LONGEST_LINE = 200  # characters
_GPO = re.compile(r"\[From the U\.S\. Government (?:Publishing|Printing) Office")
_GPO_MARKUP = re.compile(r"<(?:DOC|all)>|\[\[Page [^\]]*\]\]")
_GPO_STRUCK = re.compile(r"(</?DELETED>)")


def numbered_pages(lines: list[Line]) -> list[PageLayout]:
    """The lines laid out on pages, to be read like a PDF. Empty unless they have numbers beside them."""
    marks = _line_numbers(lines)
    texts = [(found["text"] or "").strip() for found in marks.values()]
    # The items of a list end in stops, where the lines of a print break off in mid-sentence.
    wrapped = sum(len(a) > 30 and a[-1] not in ".;:" and b[:1].islower() for a, b in pairwise(texts))
    long = sum(len(text) > _LONGEST_LINE for text in texts)
    share = sum(map(len, texts)) / sum(len(line.text.strip()) for line in lines)
    if len(texts) < 6 or share < 0.03 or wrapped < 0.15 * len(texts) or long > 0.05 * len(texts):
        return []
    # A page starts with its running head, if there is a line before its first numbered one.
    starts = [0]
    for before, index in pairwise(marks):
        if int(marks[index]["line"]) == 1:
            starts.append(max(before + 1, index - 1))
    pages = [range(start, end) for start, end in pairwise([*starts, len(lines)])]
    runs = [
        [run for row, index in enumerate(page, 1) for run in _runs(lines[index], marks.get(index), row)]
        for page in pages
    ]
    width = max(run.x1 for page in runs for run in page) + _MARGIN
    height = max(map(len, pages)) * _LEADING + 2 * _MARGIN
    return [PageLayout(number, width, height, group_rows(page)) for number, page in enumerate(runs, 1)]


def _line_numbers(lines: list[Line]) -> dict[int, re.Match[str]]:
    """The lines that start with a number which counts on from a line nearby, or on to one."""
    found = [(index, mark) for index, line in enumerate(lines) if (mark := _LINE_NUMBER.match(line.text))]
    marks: dict[int, re.Match[str]] = {}
    for (before, a), (index, b) in pairwise(found):
        is_near = index - before < 4 or (before in marks and index - before < 12)
        if int(b["line"]) == int(a["line"]) + 1 and is_near and not lines[index].is_row:
            marks |= {before: a, index: b}
        elif int(b["line"]) == 1 and before in marks and index - before < 12:
            marks[index] = b  # the last page may have one line
    return marks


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
        style = stretch[1][0]
        if style & UNDERLINED:
            style &= ~BOLD  # together they mark new words, and not a heading
        for found in _RUN.finditer(text, *stretch.span()):
            x0, x1 = (left + (column + 2) * _PITCH for column in found.span())
            if words := clean(found[0]).strip():
                runs.append(TextRun(words, x0, x1, y, _SIZE, style))
    return runs


def plain_print(lines: list[Line], preformatted: int) -> str:
    """The page as plain text, if it is mostly that and marks no changes. Otherwise empty."""
    if preformatted < 0.8 * sum(len(line.text) for line in lines):
        return ""
    if any(style & (STRUCK | UNDERLINED | INSERTED) for line in lines for style in set(line.styles)):
        return ""
    return "".join(("\n\n" if line.opens else "\n") + line.text for line in lines)


def read_gpo_marks(lines: list[Line]) -> None:
    """The US Government Publishing Office types its quotation marks, dashes and strikes in ASCII."""
    if not any(_GPO.search(line.text) for line in lines[:5]):
        return
    struck = 0
    for line in lines:
        text = _GPO_MARKUP.sub("", line.text).replace("``", "“").replace("''", "”").replace("--", "—")
        line.text, line.styles = "", b""
        for piece in _GPO_STRUCK.split(text.replace("`", "‘")):
            if _GPO_STRUCK.fullmatch(piece):
                struck = STRUCK if piece == "<DELETED>" else 0
            else:
                line.text += piece
                line.styles += bytes([struck]) * len(piece)
