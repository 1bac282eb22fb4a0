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
# Where no government answers to the chamber.
RESOLUTIONS: dict[Language, tuple[str, str, str, str]] = {
    "nl": ("De vergadering", "constaterende dat", "overwegende dat", "verzoekt het bestuur"),
    "en": ("The members", "noting that", "considering that", "call on the executive to"),
}
IN_DUTCH: dict[Advice, str] = {
    "leave to the House": "oordeel Kamer",
    "advise against": "ontraden",
    "take over": "overnemen",
    "hold": "aanhouden",
    "premature": "ontijdig",
    "leave to the members": "oordeel aan de leden",
}
# Opening words whose capital letter can safely be lowered.
NEVER_NAMES = {"a", "an", "the", "this", "these", "there", "de", "het", "een", "dit", "deze", "er", "om"}


def motion_in_full(language: Language, *parts: str, has_government: bool = True) -> str:
    """What it notes, considers and requests."""
    if not has_government:
        opening, *leads = RESOLUTIONS[language]
        return ", ".join([opening, *map(_clause, leads, parts)]) + "."
    opening, *leads, close = FORMULAS[language]
    return ", ".join([opening, *map(_clause, leads, parts), close]) + "."


def _clause(lead: str, words: str) -> str:
    """Models often repeat the words that lead in, and write a sentence where a clause is wanted."""
    words = re.sub(rf"^(?:{lead}|{lead.split()[-1]}) ", "", words.rstrip(".;, "), flags=re.IGNORECASE)
    if lead.endswith(" to"):
        words = re.sub(r"^the (?:government|executive) (?:should|must|to) ", "", words, flags=re.IGNORECASE)
    first, space, rest = words.partition(" ")
    if first.lower() in NEVER_NAMES:
        words = first.lower() + space + rest
    return f"{lead} {words}"
