"""Reads a file, whatever it is called."""

from collections.abc import Callable
from pathlib import Path

import chardet

from apps.bills.reading.document import Reading, UnreadableError
from apps.bills.reading.pdf import extract_sheets
from apps.bills.reading.plain import read_text
from apps.bills.reading.printed import read_sheets

# Stored with each print. Raise it when the same file would get different passages or places.
VERSION: int = 1

_OTHER_FORMATS = {
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"): "an image",
    (b"PK\x03\x04", b"PK\x05\x06"): "a Word document or another zip archive",
    (b"\xd0\xcf\x11\xe0",): "an older Word or Office document",
    (b"{\\rtf",): "a rich text (RTF) document",
}
_ERAS = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO | chardet.EncodingEra.LEGACY_MAC
_ADVICE = "Upload a PDF whose text can be selected, or plain text."


def read_file(path: Path, *, progress: Callable[[int, int], None] | None = None) -> Reading:
    """`progress` is called with the pages done and the pages in all."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UnreadableError(f"The file cannot be opened: {error.strerror}.") from error
    if not data.strip():
        raise UnreadableError("The file is empty.")
    for signatures, name in _OTHER_FORMATS.items():
        if data.startswith(signatures):
            raise UnreadableError(f"The file is {name}. {_ADVICE}")
    if data.startswith(b"%PDF-") or (b"%PDF-" in data[:1024] and b"endobj" in data):
        return read_sheets(extract_sheets(data, progress))
    encoding = chardet.detect(data, encoding_era=_ERAS, max_bytes=len(data), prefer_superset=True)["encoding"]
    if encoding is None:
        raise UnreadableError(f"The file holds binary data, not text. {_ADVICE}")
    return read_text(data.decode(encoding, errors="replace"))
