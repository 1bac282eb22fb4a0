"""Word files: a blank one in Plenum's style, and one with the same words as a PDF's HTML."""

import base64
import io
import re
from datetime import datetime
from typing import cast

import docx
from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph
from lxml import html
from lxml.html import HtmlElement

from apps.render.pdf import PdfSource
from apps.text.xml import xml_safe

AUTHOR = "Plenum (AI-assisted)"
PAPER_SIZES = {"a4": (210, 297), "letter": (215.9, 279.4)}  # in millimetres
MARGIN = 20
HEADINGS = {"h1": ("Heading 1", 16), "h2": ("Heading 2", 12), "h3": ("Heading 3", 10.5)}  # with their sizes
BLOCKS = {
    "p",
    "li",
    "dt",
    "dd",
    "div",
    "section",
    "article",
    "ul",
    "ol",
    "dl",
    "table",
    "img",
    "svg",
    *HEADINGS,
}
SVG = "data:image/svg+xml;base64,"
RED, GREEN = RGBColor(0x9C, 0x20, 0x20), RGBColor(0x15, 0x60, 0x2F)


def blank_document(title: str, footer: str, paper: str, made: datetime) -> Document:
    """With its properties, paper, footer and styles set."""
    document = docx.Document()
    about = document.core_properties
    about.title, about.comments = xml_safe(title)[:250], footer
    about.author = about.last_modified_by = AUTHOR
    about.created = about.modified = made
    page = document.sections[0]
    page.page_width, page.page_height = map(Mm, PAPER_SIZES[paper])
    foot = page.footer.paragraphs[0]
    foot.add_run(f"{footer} · ").font.size = Pt(8)
    number = foot.add_run("1")
    number.font.size = Pt(8)
    field = OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"})
    foot._p.append(field)
    field.append(number._r)
    document.styles["Normal"].font.name = "Georgia"
    for name, _ in HEADINGS.values():
        document.styles[name].font.name = "Georgia"
        document.styles[name].font.color.rgb = RGBColor(0, 0, 0)
    return document


def as_word(source: PdfSource, made: datetime) -> bytes:
    document = blank_document(source.title, source.footer, source.paper, made)
    page = document.sections[0]
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(MARGIN)
    normal = document.styles["Normal"]
    normal.font.name, normal.font.size = "Calibri", Pt(10)
    normal.paragraph_format.space_after, normal.paragraph_format.line_spacing = Pt(4), 1
    for name, size in HEADINGS.values():
        document.styles[name].font.size = Pt(size)
        document.styles[name].paragraph_format.space_before = Pt(size / 2)
    page_body = cast(HtmlElement, html.document_fromstring(xml_safe(source.html)).find("body"))
    _WordWriter(document).write(page_body)
    written = io.BytesIO()
    document.save(written)
    return written.getvalue()


class _WordWriter:
    """A walk through the few kinds of element that Plenum's documents use."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._new_page = False

    def write(self, element: HtmlElement) -> None:
        self._new_page |= "part" in element.classes
        if element.tag == "table":
            self._table(element)
        elif element.tag == "img":
            self._chart(element)
        elif element.tag != "svg" and any(child.tag in BLOCKS for child in element):
            self._paragraph(_only_text(element.text))
            for child in element:
                self.write(child)
                self._paragraph(_only_text(child.tail))
        elif element.tag != "svg":
            self._paragraph(element)

    def _paragraph(self, element: HtmlElement) -> None:
        if not element.text_content().strip():
            return
        style = (
            HEADINGS[element.tag][0]
            if element.tag in HEADINGS
            else "List Bullet"
            if element.tag == "li"
            else None
        )
        paragraph = self._document.add_paragraph(style=style)
        if depth := next((each[6:] for each in element.classes if each.startswith("depth-")), ""):
            paragraph.paragraph_format.left_indent = Mm(5 * min(max(int(depth) - 1, 0), 6))
        paragraph.paragraph_format.page_break_before = self._new_page or None
        self._new_page = False
        _inline(paragraph, element, set())

    def _table(self, element: HtmlElement) -> None:
        rows = [list(row) for row in element.iter("tr")]
        columns = max((sum(int(cell.get("colspan", 1)) for cell in row) for row in rows), default=0)
        table = self._document.add_table(0, columns, "Table Grid")
        for row in rows:
            added = table.add_row()
            added._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
            if row and any(each.tag == "thead" for each in row[0].iterancestors()):
                added._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
            cells = list(added.cells)
            for given in row:
                span = int(given.get("colspan", 1))
                cell, cells = cells[0].merge(cells[span - 1]), cells[span:]
                cell.paragraphs[0].paragraph_format.space_after = Pt(0)
                _inline(cell.paragraphs[0], given, set())
        width = int(self._document.sections[0].page_width or 0) - 2 * Mm(MARGIN)
        texts = [[cell.text for cell in column.cells] for column in table.columns]
        for column, share in zip(table.columns, _column_widths(texts, width), strict=True):
            column.width = share
            for each in column.cells:
                each.width = column.width
        self._document.add_paragraph().add_run().font.size = Pt(2)

    def _chart(self, element: HtmlElement) -> None:
        import vl_convert  # it starts a JavaScript engine, which most processes never need

        drawing = base64.b64decode(element.get("src").removeprefix(SVG)).decode()
        picture = self._document.add_picture(
            io.BytesIO(vl_convert.svg_to_png(drawing, scale=2)), width=Mm(110)
        )
        picture._inline.docPr.set("descr", " ".join(element.get("alt", "").split()))


def _column_widths(columns: list[list[str]], width: int) -> list[int]:
    """Each first gets room for its longest word. The rest goes to those with long cells, within reason."""
    longest = [max(map(len, " ".join(cells).split()), default=0) for cells in columns]
    least = [Mm(5 + 2 * min(letters, 16)) for letters in longest]
    if sum(least) >= width:
        return [width * each // sum(least) for each in least]
    wanted = [min(sum(map(len, cells)) // len(cells) + 1, 100) for cells in columns]
    spare = width - sum(least)
    return [each + spare * share // sum(wanted) for each, share in zip(least, wanted, strict=True)]


def _only_text(text: str | None) -> HtmlElement:
    element = html.Element("p")
    element.text = text
    return element


def _inline(paragraph: Paragraph, element: HtmlElement, within: set[str]) -> None:
    """`within` has the tags and classes around it."""
    within = within | {str(element.tag), *element.classes}
    if element.tag == "br" or (element.tag == "p" and paragraph.text.strip()):
        paragraph.add_run().add_break()
    _words(paragraph, element.text, within, element.get("href"))
    for child in element:
        _inline(paragraph, child, within)
        _words(paragraph, child.tail, within)


def _words(paragraph: Paragraph, text: str | None, within: set[str], link: str | None = None) -> None:
    text = re.sub(r"[ \t\r]+" if within & {"ins", "del"} else r"[ \t\r\n]+", " ", text or "")
    if paragraph.text[-1:] in ("", " ", "\n"):
        text = text.lstrip(" ")
    if not text:
        return
    run = paragraph.add_run(text)
    run.bold = bool(within & {"b", "strong", "th", "dt", "instruction", "head"}) or None
    run.italic = bool(within & {"i", "em"}) or None
    run.font.strike, run.underline = "del" in within or None, "ins" in within or None
    if within & {"ins", "del"}:
        run.font.color.rgb = RED if "del" in within else GREEN
    if within & {"hint", "ref", "td", "th"}:
        run.font.size = Pt(8.5)
    if link and link.startswith("http"):
        target = paragraph.part.relate_to(link, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
        anchor = OxmlElement("w:hyperlink", {qn("r:id"): target})
        paragraph._p.append(anchor)
        anchor.append(run._r)
