"""Reads a Word file as Word would show it, with its tracked changes kept apart."""

from apps.bills.reading.document import Reading
from apps.bills.reading.docx.body import Body
from apps.bills.reading.docx.package import Package
from apps.bills.reading.flowing import read_flowing
from apps.bills.reading.markup import mark_changes


def read_docx(data: bytes, language: str) -> Reading:
    body = Body(Package(data))
    mark_changes(body.lines, " ".join(line.text for line in body.lines[:40]), tracked=body.tracked)
    warnings = []
    if len(body.hidden.split()) > 3:
        warnings.append(
            "The file has hidden text that looks like prose. It was left out, and no persona will see it."
        )
    if body.pictures:
        warnings.append("The file has pictures, which were not read.")
    return read_flowing(body.lines, language, tuple(warnings))
