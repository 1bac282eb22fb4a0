"""From pages of placed words to a reading."""

import re
from itertools import groupby

from apps.bills.reading.columns import order_columns
from apps.bills.reading.document import Reading, UnreadableError
from apps.bills.reading.furniture import remove_furniture
from apps.bills.reading.hyphens import Vocabulary
from apps.bills.reading.layout import Sheet, body_size
from apps.bills.reading.line_numbers import count_lines, lift_line_numbers
from apps.bills.reading.lines import read_lines
from apps.bills.reading.markup import mark_changes, states_bracket_legend
from apps.bills.reading.notes import lift_notes
from apps.bills.reading.structure import find_structure

_PROSE = re.compile(r"\b[a-z]{2,}\b")


def read_sheets(sheets: list[Sheet]) -> Reading:
    warnings = _check_text(sheets)
    body = body_size(sheets)
    brackets = states_bracket_legend(" ".join(row.text for sheet in sheets[:2] for row in sheet.rows))
    lift_line_numbers(sheets)
    remove_furniture(sheets, body)
    warnings += order_columns(sheets)
    vocabulary = Vocabulary(row.text for sheet in sheets for row in sheet.rows)
    lift_notes(sheets, body, vocabulary)
    count_lines(sheets)
    lines = read_lines(sheets, body)
    if not lines:
        raise UnreadableError("The PDF has no text but page numbers and running heads. It may be a scan.")
    mark_changes(lines, brackets=brackets)
    return find_structure(lines, vocabulary, len(sheets), warnings)


def _check_text(sheets: list[Sheet]) -> list[str]:
    if not any(sheet.rows for sheet in sheets):
        raise UnreadableError(
            "The PDF has no text layer: it looks like a scan. Upload a copy whose text can be selected."
        )
    garbled = [sheet.page for sheet in sheets if _is_garbled(sheet)]
    if len(garbled) > len(sheets) / 2:
        raise UnreadableError(
            "The PDF's fonts do not say which letters they draw, so its text cannot be read."
        )
    problems = {
        "No text was found on {}, which may be blank or scanned.": [s.page for s in sheets if not s.rows],
        "Many letters on {} could not be identified.": garbled,
        "Invisible text on {} was left out.": [
            s.page for s in sheets if len(set(_PROSE.findall(s.hidden))) > 5
        ],
    }
    return [message.format(_name_pages(pages)) for message, pages in problems.items() if pages]


def _is_garbled(sheet: Sheet) -> bool:
    text = "".join(run.text for row in sheet.rows for run in row.runs)
    return text.count("\ufffd") > 0.2 * len(text)


def _name_pages(pages: list[int]) -> str:
    runs = [[page for _, page in run] for _, run in groupby(enumerate(pages), lambda pair: pair[1] - pair[0])]
    names = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"pages {names}" if len(pages) > 1 else f"page {names}"
