"""Turns typesetting characters into the ones a reader sees."""

import re
import unicodedata

SOFT_HYPHEN = "\u00ad"

_SPACES = "\t\n\r\v\f\u0085\u00a0\u1680\u2028\u2029\u202f\u205f\u3000"
_UNSEEN = [*range(32), *range(0x7F, 0xA0), 0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF]
SYMBOLS = {
    0x2D: "−", 0x6D: "µ", 0xA3: "≤", 0xA7: "▪", 0xB0: "°", 0xB1: "±", 0xB3: "≥", 0xB4: "×", 0xB7: "•",
    0xB8: "÷", 0xB9: "≠", 0xBE: "—",
}  # fmt: skip
_TABLE: dict[int, str | None] = {
    **dict.fromkeys(_UNSEEN),
    **dict.fromkeys([*map(ord, _SPACES), *range(0x2000, 0x200B)], " "),
    **dict.fromkeys(range(0xD800, 0xE000), "\ufffd"),
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    # Word keeps a symbol font's signs at private codes. A few are text, and the rest mark paragraphs.
    **dict.fromkeys(range(0xF000, 0xF100), " "),
    **{0xF000 + code: sign for code, sign in SYMBOLS.items()},
    0x2010: "-",
    0x2011: "-",
}
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_UNUSUAL = re.compile("[^ -~‘’“”–—§]")
_INNER_SOFT_HYPHEN = re.compile(SOFT_HYPHEN + r"(?!\s*$)")
_DOUBLED_CLOSE = re.compile("’’(?!’)")


def clean(text: str) -> str:
    """A soft hyphen survives only at the end, where it may break a word."""
    if text.isascii() and text.isprintable():
        return text
    if not _UNUSUAL.search(text):
        return _single_quotes(text)
    text = _INNER_SOFT_HYPHEN.sub("", text.translate(_TABLE))
    return unicodedata.normalize("NFC", _single_quotes(text))


def _single_quotes(text: str) -> str:
    return _DOUBLED_CLOSE.sub("”", text.replace("‘‘", "“"))
