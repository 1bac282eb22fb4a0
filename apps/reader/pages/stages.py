"""From pages of placed words to a reading."""

import re
from dataclasses import replace

from apps.reader.change_marks import mark_changes
from apps.reader.document import Reading, UnreadableError, Wanted
from apps.reader.doubts.pages import characters_on, doubt_lost_words, doubt_scans, page_list
from apps.reader.hyphens import Vocabulary
from apps.reader.languages import LanguageChoice, choose_language
from apps.reader.layout import PageLayout, body_size
from apps.reader.pages.columns import order_columns
from apps.reader.pages.footnotes import extract_notes
from apps.reader.pages.line_numbers import count_lines, extract_line_numbers
from apps.reader.pages.lines import read_lines
from apps.reader.pages.running_heads import remove_running_heads, remove_watermarks
from apps.reader.pages.scans import even_out_scans
from apps.reader.pages.side_notes import attach_side_notes, extract_side_notes
from apps.reader.pages.stray_heads import remove_stray_heads
from apps.reader.pages.tables import order_tables
from apps.reader.structure.stages import find_structure

_PROSE = re.compile(r"\b[^\W\d]{2,}\b")


def read_pages(pages: list[PageLayout], wanted: Wanted) -> Reading:
    unread = tuple(page.number for page in pages if page.source == "unread")
    if not any(page.rows for page in pages):
        cause = f": OCR could not read {page_list(list(unread))}" if unread else ""
        raise UnreadableError(f"The PDF has no text{cause}.")
    warnings = _warnings(pages)
    even_out_scans(pages)
    body = body_size(pages)
    legend = " ".join(row.text for page in (*pages[:3], *pages[3:][-1:]) for row in page.rows)
    masthead = "\n".join(" ".join(row.text.split()) for row in pages[0].rows)
    at_first = characters_on(pages)
    remove_watermarks(pages, body)
    extract_line_numbers(pages)
    remove_running_heads(pages, body)
    remove_stray_heads(pages, body)
    extract_side_notes(pages, body)
    lost = tuple(doubt_lost_words(pages, at_first))
    order_columns(pages)
    vocabulary = Vocabulary(row.text for page in pages for row in page.rows)
    attach_side_notes(pages, vocabulary)
    extract_notes(pages, body, vocabulary)
    count_lines(pages)
    choice = _keep_one_language(pages, wanted.language)
    order_tables(pages)
    lines = read_lines(pages, body)
    mark_changes(lines, legend)
    bookmarks = tuple(title for page in pages for title in page.bookmarks)
    reading = find_structure(lines, vocabulary, wanted.numbering, bookmarks)
    return replace(
        reading,
        doubts=(*reading.doubts, *lost, *doubt_scans(pages, lines)),
        pages=len(pages),
        warnings=(*warnings, *choice.warnings),
        unread=unread,
        language=choice.language,
        languages=choice.languages,
        turns={page.number: page.turn for page in pages if page.turn},
        masthead=masthead,
    )


def _keep_one_language(pages: list[PageLayout], wanted: str) -> LanguageChoice:
    places = [(page.number, row.column) for page in pages for row in page.rows]
    choice = choose_language([row.text for page in pages for row in page.rows], places, wanted)
    if choice.kept:
        kept = iter(choice.kept)
        for page in pages:
            page.rows = [row for row in page.rows if next(kept)]
    return choice


def _warnings(pages: list[PageLayout]) -> list[str]:
    check = "Check quotations from there against the page."
    problems = {
        "{Pages} could not be read, and no persona will see {them}.": [
            page for page in pages if page.source == "unread"
        ],
        "{Pages} {were} read by OCR. " + check: [page for page in pages if page.source == "ocr"],
        "{Pages} {were} scanned, with text from earlier OCR. " + check: [
            page for page in pages if page.source == "ocr layer"
        ],
        "A large picture on {pages} was not read.": [page for page in pages if page.unread_picture],
        "Hidden text on {pages} looks like prose. It was left out, and no persona will see it.": [
            page
            for page in pages
            if len({word for word in _PROSE.findall(page.hidden) if word.islower()}) > 3
        ],
    }
    warnings = []
    for message, found in problems.items():
        if found:
            listed = page_list([page.number for page in found])
            were, them = ("were", "them") if len(found) > 1 else ("was", "it")
            warnings.append(message.format(pages=listed, Pages=listed.capitalize(), were=were, them=them))
    return warnings
