"""Turns a file's bytes into text."""

from typing import NamedTuple

import chardet
from chardet import EncodingEra

# Not DOS, mainframe and other rare code pages, which are easily mistaken for the common ones.
COMMON = EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO | EncodingEra.LEGACY_MAC
COMMON_OR_DOS = COMMON | EncodingEra.DOS  # for tables, as Excel still offers “CSV (MS-DOS)”


class DetectedEncoding(NamedTuple):
    """The likeliest encoding of a file."""

    name: str | None  # None if the file is not text
    confidence: float


def detect_encoding(data: bytes, among: EncodingEra = COMMON) -> DetectedEncoding:
    """The whole file is examined, as its only accent may be on the last line."""
    found = chardet.detect(data, encoding_era=among, max_bytes=len(data) + 1, prefer_superset=True)
    return DetectedEncoding(found["encoding"], found["confidence"])


def decode(data: bytes) -> str | None:
    """None if it is not text."""
    encoding = detect_encoding(data).name
    return data.decode(encoding, errors="replace") if encoding else None
