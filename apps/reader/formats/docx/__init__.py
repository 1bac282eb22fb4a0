"""Reads a Word file as Word would show it, with its tracked changes kept apart."""

from apps.reader.change_marks import mark_changes
from apps.reader.document import AS_IT_COMES, Reading, Wanted
from apps.reader.formats.docx.body import DocxBody
from apps.reader.formats.docx.package import DocxArchive
from apps.reader.formats.unpaged import read_flowing


def read_docx(data: bytes, wanted: Wanted = AS_IT_COMES) -> Reading:
    body = DocxBody(DocxArchive(data))
    mark_changes(body.lines, " ".join(line.text for line in body.lines[:40]), tracked=body.tracked)
    warnings = []
    if len(body.hidden.split()) > 3:
        warnings.append(
            "The file has hidden text that looks like prose. It was left out, and no persona will see it."
        )
    if body.pictures:
        warnings.append("The file has pictures, which were not read.")
    return read_flowing(body.lines, wanted, tuple(warnings))
