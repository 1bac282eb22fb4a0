"""From pages of placed words to a reading."""

import re
from dataclasses import replace
from itertools import groupby

from apps.reader.change_marks import mark_changes
from apps.reader.document import Reading, UnreadableError
from apps.reader.hyphens import Vocabulary
from apps.reader.languages import LanguageChoice, choose_language
from apps.reader.layout import Sheet, body_size
from apps.reader.pages.columns import order_columns
from apps.reader.pages.footnotes import lift_notes
from apps.reader.pages.line_numbers import count_lines, lift_line_numbers
from apps.reader.pages.lines import read_lines
from apps.reader.pages.running_heads import remove_furniture, remove_watermarks
from apps.reader.pages.scans import even_out_scans
from apps.reader.pages.side_notes import lift_side_notes, seat_side_notes
from apps.reader.structure.stages import find_structure

_PROSE = re.compile(r"\b[^\W\d]{2,}\b")


def read_sheets(sheets: list[Sheet], language: str) -> Reading:
    unread = tuple(sheet.page for sheet in sheets if sheet.source == "unread")
    if not any(sheet.rows for sheet in sheets):
        cause = f": OCR could not read {_name_pages(list(unread))}" if unread else ""
        raise UnreadableError(f"The PDF has no text{cause}.")
    warnings = _warnings(sheets)
    even_out_scans(sheets)
    body = body_size(sheets)
    legend = " ".join(row.text for sheet in (*sheets[:3], *sheets[3:][-1:]) for row in sheet.rows)
    remove_watermarks(sheets, body)
    lift_line_numbers(sheets)
    remove_furniture(sheets, body)
    lift_side_notes(sheets, body)
    order_columns(sheets)
    vocabulary = Vocabulary(row.text for sheet in sheets for row in sheet.rows)
    seat_side_notes(sheets, vocabulary)
    lift_notes(sheets, body, vocabulary)
    count_lines(sheets)
    choice = _keep_one_language(sheets, language)
    lines = read_lines(sheets, body)
    mark_changes(lines, legend)
    return replace(
        find_structure(lines, vocabulary),
        pages=len(sheets),
        warnings=(*warnings, *choice.warnings),
        unread=unread,
        language=choice.language,
        languages=choice.languages,
        turns={sheet.page: sheet.turn for sheet in sheets if sheet.turn},
    )


def _keep_one_language(sheets: list[Sheet], wanted: str) -> LanguageChoice:
    places = [(sheet.page, row.column) for sheet in sheets for row in sheet.rows]
    choice = choose_language([row.text for sheet in sheets for row in sheet.rows], places, wanted)
    if choice.kept:
        kept = iter(choice.kept)
        for sheet in sheets:
            sheet.rows = [row for row in sheet.rows if next(kept)]
    return choice


def _warnings(sheets: list[Sheet]) -> list[str]:
    check = "Check quotations from there against the page."
    problems = {
        "{Pages} could not be read, and no persona will see {them}.": [
            s for s in sheets if s.source == "unread"
        ],
        "{Pages} {were} read by OCR. " + check: [s for s in sheets if s.source == "ocr"],
        "{Pages} {were} scanned, with text from earlier OCR. " + check: [
            s for s in sheets if s.source == "ocr layer"
        ],
        "A large picture on {pages} was not read.": [s for s in sheets if s.unread_picture],
        "Hidden text on {pages} looks like prose. It was left out, and no persona will see it.": [
            s for s in sheets if len({word for word in _PROSE.findall(s.hidden) if word.islower()}) > 3
        ],
    }
    warnings = []
    for message, found in problems.items():
        if found:
            pages, (were, them) = (
                _name_pages([s.page for s in found]),
                ("were", "them") if found[1:] else ("was", "it"),
            )
            warnings.append(message.format(pages=pages, Pages=pages.capitalize(), were=were, them=them))
    return warnings


def _name_pages(pages: list[int]) -> str:
    runs = [[page for _, page in run] for _, run in groupby(enumerate(pages), lambda pair: pair[1] - pair[0])]
    names = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"pages {names}" if len(pages) > 1 else f"page {names}"
