"""The whole bill as a Word file, with each amendment as real tracked changes."""

import io
from itertools import count

import docx
from docx.document import Document
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from apps.amendments.marking import MarkedParagraph, marked
from apps.desk.bundle import Bundle
from apps.exports.making import ExportInputs
from apps.exports.models import Export
from apps.exports.pdf_layout import NEUTRAL_LABEL
from apps.text.xml import xml_safe

PAPER_SIZES = {"a4": (210, 297), "letter": (215.9, 279.4)}  # in millimetres
TAGS = {"inserted": "w:ins", "struck": "w:del"}
AUTHOR = "Plenum (AI-assisted)"


def make(inputs: ExportInputs) -> bytes:
    bundle, export = inputs.bundle, inputs.export
    document = _blank_document(bundle, export)
    # The last paragraph stays empty: Word cannot track the removal of a document's final mark.
    end = document.add_paragraph()
    heading = document.styles["Heading 2"].style_id
    tracker = TrackedChangesWriter(export.issued.strftime("%Y-%m-%dT%H:%M:%SZ"))
    for section in bundle.text.sections.values():
        for row in marked(section, bundle.alterations):
            paragraph = end.insert_paragraph_before()
            if row.heading:
                paragraph._p.style = heading
            else:
                paragraph.paragraph_format.left_indent = Mm(7 * max(min(row.depth, 7) - 1, 0))
            tracker.write(paragraph, row)
    document.settings.element.insert_element_before(OxmlElement("w:trackRevisions"), "w:defaultTabStop")
    written = io.BytesIO()
    document.save(written)
    return written.getvalue()


def _blank_document(bundle: Bundle, export: Export) -> Document:
    """With its properties, paper, footer and styles set."""
    document = docx.Document()
    about = document.core_properties
    about.title = xml_safe(bundle.print.title)[:250]
    about.comments = NEUTRAL_LABEL
    about.author = about.last_modified_by = AUTHOR
    about.created = about.modified = export.issued
    page = document.sections[0]
    page.page_width, page.page_height = map(Mm, PAPER_SIZES[export.paper])
    note = f"{NEUTRAL_LABEL} The live text of the print, without its layout or notes. {export.reference}"
    page.footer.paragraphs[0].add_run(note).font.size = Pt(8)
    for name in ("Normal", "Heading 2"):
        document.styles[name].font.name = "Georgia"
    document.styles["Heading 2"].font.color.rgb = RGBColor(0, 0, 0)
    return document


class TrackedChangesWriter:
    """A writer of marked paragraphs as Word's own insertions and deletions."""

    def __init__(self, date: str) -> None:
        self._date = date
        self._ids = count(1)

    def write(self, paragraph: Paragraph, row: MarkedParagraph) -> None:
        for piece in row.pieces:
            run = OxmlElement("w:r")
            text = OxmlElement("w:delText" if piece.kind == "struck" else "w:t")
            text.text = xml_safe(piece.text)
            text.set(qn("xml:space"), "preserve")
            run.append(text)
            if piece.kind == "kept":
                paragraph._p.append(run)
            else:
                change = self._change(piece.kind)
                paragraph._p.append(change)
                change.append(run)
        if not (row.before and row.after):  # the paragraph's own mark comes or goes with its words
            mark = OxmlElement("w:rPr")
            mark.append(self._change("struck" if row.before else "inserted"))
            paragraph._p.get_or_add_pPr().append(mark)

    def _change(self, kind: str) -> BaseOxmlElement:
        values = {"w:id": str(next(self._ids)), "w:author": AUTHOR, "w:date": self._date}
        return OxmlElement(TAGS[kind], {qn(name): value for name, value in values.items()})  # type: ignore[return-value]
