"""The chamber's own words for a motion and for the minister's advice."""

import re

from apps.chambers.snapshot import Language
from apps.procedures.plenary.record import Advice

FORMULAS: dict[Language, tuple[str, str, str, str, str]] = {
    "nl": (
        "De Kamer, gehoord de beraadslaging",
        "constaterende dat",
        "overwegende dat",
        "verzoekt de regering",
        "en gaat over tot de orde van de dag",
    ),
    "en": (
        "The House, having heard the debate",
        "noting that",
        "considering that",
        "calls on the government to",
        "and proceeds to the order of the day",
    ),
}
IN_DUTCH: dict[Advice, str] = {
    "leave to the House": "oordeel Kamer",
    "advise against": "ontraden",
    "take over": "overnemen",
    "hold": "aanhouden",
    "premature": "ontijdig",
}
# Opening words whose capital letter can safely be lowered.
NEVER_NAMES = {"a", "an", "the", "this", "these", "there", "de", "het", "een", "dit", "deze", "er", "om"}


def motion_in_full(language: Language, *parts: str) -> str:
    """What it notes, considers and requests."""
    opening, *leads, close = FORMULAS[language]
    return ", ".join([opening, *map(_clause, leads, parts), close]) + "."


def _clause(lead: str, words: str) -> str:
    """Models often repeat the words that lead in, and write a sentence where a clause is wanted."""
    words = re.sub(rf"^(?:{lead}|{lead.split()[-1]}) ", "", words.rstrip(".;, "), flags=re.IGNORECASE)
    if lead.endswith(" to"):
        words = re.sub(r"^the government (?:should|must|to) ", "", words, flags=re.IGNORECASE)
    first, space, rest = words.partition(" ")
    if first.lower() in NEVER_NAMES:
        words = first.lower() + space + rest
    return f"{lead} {words}"
