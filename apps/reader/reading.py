"""Reads a file, whatever it is called."""

from dataclasses import replace
from pathlib import Path

from apps.reader.document import Reading, UnreadableError, Wanted
from apps.reader.limits import LARGEST_FILE, Progress, too_large
from apps.reader.pages.stages import read_pages

_OTHER_FORMATS = {
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*", b"RIFF"): "an image",
    (b"{\\rtf",): "a rich text (RTF) document",
    (b"<!DOCTYPE html", b"<!doctype html", b"<html", b"<HTML"): "a web page",
    (b"<?xml",): "XML",
}
_COMPOUND = b"\xd0\xcf\x11\xe0"
_ADVICE = "Upload a PDF, a Word (.docx) file or plain text."


def read_file(
    path: Path, *, language: str = "", numbering: str = "", progress: Progress = lambda *_: None
) -> Reading:
    """`language` and `numbering` are those of `Wanted`."""
    try:
        if (size := path.stat().st_size) > LARGEST_FILE:
            raise UnreadableError(too_large(size))
        data = path.read_bytes()
    except OSError as error:
        raise UnreadableError(f"The file cannot be opened: {error.strerror}.") from error
    return _read(data, Wanted(language, numbering), progress)


def _read(data: bytes, wanted: Wanted, progress: Progress) -> Reading:
    """Each file is read in a new process, so only the libraries for its format are loaded."""
    if not data.strip():
        raise UnreadableError("The file is empty.")
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        from apps.reader.formats.docx import read_docx

        return read_docx(data, wanted)
    if data.startswith(_COMPOUND):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise UnreadableError(
                "The Word file is password-protected. Upload a copy that opens without one."
            )
        raise UnreadableError(f"The file is in an older Word or Office format. {_ADVICE}")
    for signatures, name in _OTHER_FORMATS.items():
        if data[:1024].lstrip(b"\xef\xbb\xbf \r\n").startswith(signatures):
            raise UnreadableError(f"The file is {name}. {_ADVICE}")
    if data.startswith(b"%PDF-") or (b"%PDF-" in data[:1024] and b"endobj" in data):
        from apps.reader.formats.pdf.pages import extract_pages

        return replace(read_pages(extract_pages(data, progress), wanted), drawable=True)
    from apps.reader.formats.text.plain import read_text
    from apps.text.decoding import decode

    if (text := decode(data)) is None:
        raise UnreadableError(f"The file holds binary data, not text. {_ADVICE}")
    return read_text(text, wanted)
