"""One alteration, worded as each chamber's clerks would.

To add a chamber's wording, subclass `InstructionStyle` in a new file and list it in `WORDING_STYLES`.
Give it a line in `BY_PLACE`, or in `CLUES` if only their opening words tell its bills apart.
"""

import re
from collections.abc import Sequence

from apps.amendments.wording.european_parliament import EuropeanParliament
from apps.amendments.wording.florida import FloridaHouse, FloridaSenate
from apps.amendments.wording.style import WordingStyle
from apps.amendments.wording.texas import Texas
from apps.amendments.wording.tweede_kamer import TweedeKamer
from apps.amendments.wording.uk import UnitedKingdom
from apps.amendments.wording.us_house import UsHouse
from apps.amendments.wording.us_senate import UsSenate
from apps.amendments.wording.us_state import Minnesota, UsState
from apps.reader.document import Section
from apps.reader.identity import US_STATES, Identity

US_STYLES = (UsHouse, UsSenate, UsState, FloridaHouse, FloridaSenate, Minnesota, Texas)
WORDING_STYLES: dict[str, WordingStyle] = {
    each.name: each() for each in (*US_STYLES, UnitedKingdom, EuropeanParliament, TweedeKamer)
}
# A place with one style for all its bills.
BY_PLACE = dict.fromkeys(US_STATES, "us_state") | {
    "Minnesota": "minnesota",
    "Texas": "texas",
    "United Kingdom": "uk",
    "European Union": "european_parliament",
    "Netherlands": "tweede_kamer",
}
FIRST_SECTIONS = 8
OPENING = 2_500  # characters
# Whichever comes first in the opening words decides, since a bill may go on to name any body at all.
CLUES = {
    "us_senate": r"IN THE SENATE OF THE UNITED STATES|(?i:congress).{0,40}\bS\. ?(?:J\. ?RES\. ?)?\d",
    "us_house": r"(?i:\d(?:st|nd|rd|th) congress|in congress assembled)",
    "us_state": r"(?i:legislature|general assembly|\bstate of [a-z]|\bcity of [a-z]|bill to be entitled)",
    "european_parliament": r"(?i:european parliament|european commission|council of the european union)",
    "uk": r"(?i:(?:king|queen).s most excellent|house of (?:commons|lords)|her majesty|his majesty)",
}


def style_in(identity: Identity) -> WordingStyle | None:
    """The style of a bill with this place and number, if they settle it."""
    if identity.place == "Florida":
        return WORDING_STYLES["florida_senate" if "SB" in identity.number else "florida_house"]
    return WORDING_STYLES.get(BY_PLACE.get(identity.place, ""))


def guess_style(sections: Sequence[Section], language: str = "") -> WordingStyle:
    first = sections[:FIRST_SECTIONS]
    opening = " ".join(p.text for s in first for p in (*s.head, *s.passages))[:OPENING]
    found = {name: match.start() for name, clue in CLUES.items() if (match := re.search(clue, opening))}
    if "us_senate" in found and "us_house" in found:
        del found["us_house"]
    if language == "nl" and "european_parliament" not in found:
        return WORDING_STYLES["tweede_kamer"]
    if any(section.label.startswith("Clause ") for section in first):
        return WORDING_STYLES["uk"]
    return WORDING_STYLES[min(found, key=lambda name: found[name], default="us_house")]
