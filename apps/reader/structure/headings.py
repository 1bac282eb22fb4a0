"""Tells headings from text, and finds a section's own."""

import re

from apps.reader.layout import BOLD, ITALIC, Paragraph, stretches
from apps.reader.patterns import ENUMERATOR
from apps.reader.phrases import AMENDS, leads_into_law
from apps.text.sentences import may_end_a_heading

_CAPITALS = re.compile(r"[A-Z][A-Z\d ,;:'’&/()\-–]{3,200}?[A-Z)]\.(?: |(?=\())")
_RUN_IN = re.compile(r"[A-Z][^.—]{2,150}\.? ?(?<=[. ])(?:— ?|-- ?|[–-] )")
_VERB = re.compile(r"\b(?:shall|must|may|should|will|is|are|means|has|have|takes|comes|expires|applies)\b")
_ENGLISH = re.compile(r"\b(?:of|and|to|for|the|by|with|from)\b|;")
_TITLE_CASE = re.compile(
    r"[A-Z][\w’'-]+(?:[,;]? (?:[A-Z][\w’'-]+|and|of|for|to|the|on|in)){0,7}\. (?=[A-Z(])"
)
_STOCK = re.compile(
    r"(?:short title|effective date|definitions|severability|findings|purposes?|applicability)\. ", re.I
)


def is_heading(paragraph: Paragraph) -> bool:
    text = paragraph.text
    if not text or len(text) > 250 or paragraph.quoted or paragraph.is_row or ENUMERATOR.match(text):
        return False
    if text[0].islower() or text[-1] in ",;:—" or not any(map(str.isalpha, text)):
        return False
    if len(text) > 60 and text.endswith(".") and _VERB.search(text):
        return False  # some prints set all new law in bold
    if text.isupper() or paragraph.share(BOLD) > 0.9:
        return True
    if text.rstrip("”’\"')]").endswith((".", "?", "!")):
        return False
    if paragraph.centred or paragraph.size > 1.15 or paragraph.share(ITALIC) > 0.9:
        return True
    return len(text) < 90 and text[0].isupper() and not _VERB.search(text)


def is_set_as_heading(paragraph: Paragraph) -> bool:
    marked = max(map(paragraph.share, (BOLD, ITALIC))) > 0.9
    return marked or paragraph.centred or paragraph.size > 1.15 or paragraph.text.isupper()


def heading_length(words: Paragraph, *, has_body: bool) -> int:
    """How many of the characters after a section's number are its heading."""
    text = words.text
    if not text or ENUMERATOR.match(text):
        return 0
    bold = stretches(words.styles, BOLD)
    if bold and bold[0][0] == 0 and 2 < bold[0][1] < len(text) - 1:
        end = bold[0][1]
        after = text[end:].lstrip(" .:—–-")
        if after and not after[0].islower():
            return len(text) - len(after)
    has_body = has_body and not AMENDS.search(text) and not leads_into_law(text) and not text.endswith(":")
    if has_body and len(text) < 400 and (text.isupper() or words.share(BOLD) > 0.9):
        return len(text)
    for pattern in (_RUN_IN, _CAPITALS, _STOCK, _TITLE_CASE):
        found = pattern.match(text)
        if found and not (_VERB.search(found[0]) or AMENDS.search(found[0]) or _is_abbreviation(found[0])):
            return found.end()
    short_line = len(text) < 70 and text.endswith(".") and not _VERB.search(text) and text[0].isupper()
    short_line = short_line and (len(text.split()) < 5 or bool(_ENGLISH.search(text)))  # or a verb is missed
    return len(text) if has_body and (is_heading(words) or short_line) else 0


def _is_abbreviation(text: str) -> bool:
    """Whether it stops at one. Words in capitals are a heading whatever they end in."""
    if text.isupper() or not text.endswith(". "):
        return False
    return not may_end_a_heading(text[:-2])


def tidy(heading: str) -> str | None:
    heading = heading.strip().rstrip(" .:—–-")
    return (heading[1:-1] if re.fullmatch(r"\([^()]+\)", heading) else heading) or None
