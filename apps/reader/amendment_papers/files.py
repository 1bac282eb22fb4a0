"""The lines of an amendment paper in each format. It runs in the sandbox."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from apps.reader.amendment_papers import PaperText
from apps.reader.document import CELL_BREAK, UnreadableError
from apps.reader.doubts.pages import page_list
from apps.reader.layout import STRUCK, Line, body_size
from apps.reader.limits import Progress
from apps.reader.reading import Source, is_pdf, is_word, source_of

MOST_CHARACTERS = 5_000_000
ADVICE = "Upload a PDF, a Word (.docx) file, Akoma Ntoso or plain text."
# A paper's instructions and headings repeat from page to page, much as running heads do.
NO_RUNNING_HEAD = re.compile(
    r"\blines? \d|[“”\"]|^amendment (?:no|\d)|offered by|explanatory statement|following"
    r"|\[\w+\]$|\bN[CS]\d+$",
    re.IGNORECASE,
)
TWO_VERSIONS = re.compile(r"Text proposed")


def read_paper(path: Path, progress: Progress = lambda *_: None) -> PaperText:
    try:
        paper = _read(source_of(path, progress=progress))
    except UnreadableError as error:
        return PaperText(refusal=str(error))
    if (size := sum(map(len, paper.lines))) > MOST_CHARACTERS:
        return PaperText(refusal=f"It has {size:,} characters, and the limit is {MOST_CHARACTERS:,}.")
    return paper if any(map(str.strip, paper.lines)) else PaperText(refusal="The file has no text.")


def _read(source: Source) -> PaperText:
    if is_pdf(source):
        return _pdf(source)
    if is_word(source):
        return _word(source)
    try:
        markup = "other" if source.text.lstrip().startswith("{\\rtf") else source.markup
    except UnreadableError:
        markup = "other"
    if markup == "xml":
        from apps.reader.amendment_papers.akoma_ntoso import lines_of

        return PaperText(tuple(lines_of(source.text)))
    if markup:
        raise UnreadableError(f"Plenum does not read amendments from this kind of file. {ADVICE}")
    return PaperText(tuple(source.text.splitlines()))


def _pdf(source: Source) -> PaperText:
    from apps.reader.formats.pdf.pages import extract_pages
    from apps.reader.pages.columns import order_columns
    from apps.reader.pages.line_numbers import extract_line_numbers
    from apps.reader.pages.lines import read_lines
    from apps.reader.pages.running_heads import remove_running_heads, remove_watermarks
    from apps.reader.pages.scans import even_out_scans

    pages = extract_pages(source.data, source.progress)
    if unread := [page.number for page in pages if page.source == "unread"]:
        raise UnreadableError(f"Nothing could be read from {page_list(unread)}. Upload a clearer copy.")
    if not any(page.rows for page in pages):
        return PaperText()
    even_out_scans(pages)
    body = body_size(pages)
    remove_watermarks(pages, body)
    extract_line_numbers(pages)
    remove_running_heads(pages, body)
    for page in pages:
        is_first = page is pages[0]  # whose head names the bill
        page.rows += [
            row
            for row in page.heads
            if NO_RUNNING_HEAD.search(row.text) or (is_first and row.y < page.height / 2)
        ]
        page.rows.sort(key=lambda row: row.y)
    order_columns(pages)
    warnings = []
    if scanned := [page.number for page in pages if page.scanned]:
        warnings.append(
            f"The words of {page_list(scanned)} come from OCR. Check each figure against the page."
        )
    return _as_text(read_lines(pages, body), warnings)


def _word(source: Source) -> PaperText:
    from apps.reader.formats.docx.body import DocxBody
    from apps.reader.formats.docx.package import DocxArchive

    body = DocxBody(DocxArchive(source.data))
    warnings = ["The file has pictures, which were not read."] if body.pictures else []
    has_versions = any(TWO_VERSIONS.match(line.text) for line in body.lines)
    return _as_text(list(_side_by_side(body.lines)) if has_versions else body.lines, warnings)


def _side_by_side(lines: Sequence[Line]) -> Iterator[Line]:
    """Marks which of the two columns each long paragraph is in, as a row of short ones is marked."""
    for line in lines:
        if line.column and not line.is_row:
            bar = bytes(len(CELL_BREAK))
            if line.column == 1:
                line.text, line.styles = line.text + CELL_BREAK, line.styles + bar
            else:
                line.text, line.styles = CELL_BREAK + line.text, bar + line.styles
        yield line


def _as_text(lines: Sequence[Line], warnings: list[str]) -> PaperText:
    found: list[str] = []
    has_struck_words = False
    for line in lines:
        live = "".join(
            letter for letter, style in zip(line.text, line.styles, strict=True) if not style & STRUCK
        )
        has_struck_words |= live != line.text
        if line.is_row and not line.opens and found:
            found[-1] += f" {live}"
        else:
            found += ["", live] if line.opens else [live]
    if has_struck_words:
        warnings.append("Words that the file shows as struck through were read as deleted.")
    return PaperText(tuple(found), tuple(warnings))
