"""Tells from a comment's words whether its letter is in an attached file."""

import re

_PAPER = r"(?:file|letter|comment|document|testimony|statement|submission|pdf)(?:s|\(s\))?"
_WHOSE = r"(?:(?:the|our|my) )?"
_POINTING = (
    rf"(?:please )?(?:(?:see|find|read|refer to) )?{_WHOSE}attach(?:ed|ments?)(?: {_WHOSE}{_PAPER})?",
    rf"attached,? (?:please find|is|are) {_WHOSE}{_PAPER}",
    rf"(?:(?:please )?(?:see|find) )?{_WHOSE}{_PAPER} (?:(?:is|are) )?attached",
)
_NAME = r"(?-i:[A-Z][\w&'’-]*)(?:,? (?-i:[A-Z][\w&'’-]*|of|and|for|the|&)){0,10}"
ONLY_A_POINTER = re.compile(
    rf"(?:{'|'.join(_POINTING)})(?: (?:of|from|by|on behalf of) (?:the )?{_NAME})?\.?(?:\s+thank you\.?)?",
    re.IGNORECASE,
)
MENTION = re.compile(
    r"\b(?:see|find|the|our|my|is|are|have) attach(?:ed|ments?)\b(?! to\b)"
    rf"|\battached,? (?:please|is|are|{_PAPER})\b|\b{_PAPER} attached\b(?! to\b)",
    re.IGNORECASE,
)


def is_only_a_pointer(comment: str) -> bool:
    """Such as “Please see the attached comments of Acme.” Any other word may be an opinion, and is read."""
    return bool(ONLY_A_POINTER.fullmatch(comment))


def is_mentioned_in(comment: str) -> bool:
    return bool(MENTION.search(comment))
