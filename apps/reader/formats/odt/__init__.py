"""Reads an OpenDocument text as a word processor would show it, with its tracked changes kept apart."""

import io
import zipfile
import zlib

from apps.reader.change_marks import mark_changes
from apps.reader.document import AS_IT_COMES, Reading, UnreadableError, Wanted
from apps.reader.formats.flowing import tidied
from apps.reader.formats.markup import PICTURES, Element, parse_xml
from apps.reader.formats.odt.body import OdtBody
from apps.reader.formats.odt.styles import OdtStyles
from apps.reader.formats.unpaged import HIDDEN_TEXT, read_flowing
from apps.reader.limits import LARGEST_UNPACKED

_DAMAGED = "The OpenDocument file is damaged or truncated. Save or download it again."
_NOT_TEXT = "The file is not an OpenDocument text (.odt), but a spreadsheet, slides or an e-book."


def read_odt(data: bytes, wanted: Wanted = AS_IT_COMES) -> Reading:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        # zipfile never unpacks more than a member declares.
        if (size := sum(member.file_size for member in archive.infolist())) > LARGEST_UNPACKED:
            limit = LARGEST_UNPACKED // 2**20
            raise UnreadableError(f"The file unpacks to {size / 2**20:,.0f} MB, and the limit is {limit} MB.")
        if b"opendocument.text" not in archive.read("mimetype"):
            raise UnreadableError(_NOT_TEXT)
        names = archive.namelist()
        if "META-INF/manifest.xml" in names and b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise UnreadableError("The file is password-protected. Upload a copy that opens without one.")
        parts = [archive.read(name).decode() for name in ("styles.xml", "content.xml") if name in names]
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError) as error:
        raise UnreadableError(_DAMAGED) from error
    if "content.xml" not in names:
        raise UnreadableError(_DAMAGED)
    return _read([parse_xml(part) for part in parts], wanted)


def read_flat_odt(text: str, wanted: Wanted = AS_IT_COMES) -> Reading:
    return _read([parse_xml(text)], wanted)


def _read(parts: list[Element], wanted: Wanted) -> Reading:
    """The last part has the text."""
    text = parts[-1].find("{*}body/{*}text")
    if text is None:
        raise UnreadableError(_NOT_TEXT)
    body = OdtBody(text, OdtStyles(parts))
    lines = tidied(body.lines)
    mark_changes(lines, " ".join(line.text for line in lines[:40]), tracked=body.tracked)
    warnings = []
    if len(body.hidden.split()) > 3:
        warnings.append(HIDDEN_TEXT)
    if text.find(".//{*}image") is not None or text.find(".//{*}object") is not None:
        warnings.append(PICTURES)
    return read_flowing(lines, wanted, tuple(warnings))
