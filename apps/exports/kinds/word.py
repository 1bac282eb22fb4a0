"""The whole bill as a Word file, with each amendment as real tracked changes."""

import io
from collections.abc import Sequence
from datetime import datetime
from itertools import count

from docx.document import Document
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Mm
from docx.text.paragraph import Paragraph

from apps.amendments.alteration import Alteration
from apps.amendments.anchors import PrintText
from apps.amendments.marking import MarkedParagraph, marked
from apps.exports.making import ExportInputs
from apps.exports.pdf_layout import NEUTRAL_LABEL
from apps.render.word import AUTHOR, blank_document
from apps.text.xml import xml_safe

TAGS = {"inserted": "w:ins", "struck": "w:del"}


def make(inputs: ExportInputs) -> bytes:
    bundle, export = inputs.bundle, inputs.export
    note = f"{NEUTRAL_LABEL} The live text of the print, without its layout or notes. {export.reference}"
    document = blank_document(bundle.print.title, note, export.paper, export.issued)
    return with_tracked_changes(document, bundle.text, bundle.alterations, export.issued)


def with_tracked_changes(
    document: Document, text: PrintText, alterations: Sequence[Alteration], made: datetime
) -> bytes:
    # The last paragraph stays empty: Word cannot track the removal of a document's final mark.
    end = document.add_paragraph()
    heading = document.styles["Heading 2"].style_id
    tracker = TrackedChangesWriter(made.strftime("%Y-%m-%dT%H:%M:%SZ"))
    for section in text.sections.values():
        for row in marked(section, alterations):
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
