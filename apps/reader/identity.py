"""Which jurisdiction a bill is from, and its number, by the formulas that legislatures print."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from apps.reader.document import Section

US_STATES = (
    "Alabama", "Alaska", "Arizona", "Arkansas", "California", "Colorado", "Connecticut", "Delaware",
    "District of Columbia", "Florida", "Georgia", "Hawaii", "Idaho", "Illinois", "Indiana", "Iowa", "Kansas",
    "Kentucky", "Louisiana", "Maine", "Maryland", "Massachusetts", "Michigan", "Minnesota", "Mississippi",
    "Missouri", "Montana", "Nebraska", "Nevada", "New Hampshire", "New Jersey", "New Mexico", "New York",
    "North Carolina", "North Dakota", "Ohio", "Oklahoma", "Oregon", "Pennsylvania", "Rhode Island",
    "South Carolina", "South Dakota", "Tennessee", "Texas", "Utah", "Vermont", "Virginia", "Washington",
    "West Virginia", "Wisconsin", "Wyoming",
)  # fmt: skip
FIRST_SECTIONS = 8
OPENING = 12_000  # characters, since an enacting formula follows the long title
HEAD = 400  # characters in which a text with no pages gives its own number

_STATE = rf"\b(?P<state>{'|'.join(US_STATES)})\b"
_BODY = "legislature|general assembly|house of representatives|senate"
# A city's name is the capitalised words on its line, up to one that belongs to the paper or the office.
_WORD = r"(?!(?i:office|ordinance|council|city|bill|that|as|no)\b)[A-Z][A-Za-z.]+(?!\w)"
_CITY = rf"city (?:and county )?of (?-i:(?P<city>{_WORD}(?:\x20{_WORD}){{0,2}}))"

# A pattern with no place names it in a group. First come the formulas by which a legislature enacts.
ENACTING = {
    r"in congress assembled": "United States",
    rf"(?:enacted|resolved) by the (?:{_BODY}|people|council) of (?:the )?(?:\w+ of )?{_STATE}": "",
    rf"people of the state of {_STATE}[^.]{{0,60}}enact": "",
    rf"(?:ordained|enacted) by the (?:\w+ ){{1,4}}of the {_CITY}": "",
    r"house of commons of canada|chambre des communes du canada": "Canada",
    r"lords spiritual and temporal": "United Kingdom",
    r"passed by the northern ireland assembly": "Northern Ireland",
    r"enacted by the oireachtas": "Ireland",
}
# Then the identifiers that official XML gives itself.
IDENTIFIERS = {
    r"legislation\.gov\.uk Scottish": "Scotland",
    r"legislation\.gov\.uk Welsh": "Wales",
    r"legislation\.gov\.uk NorthernIreland": "Northern Ireland",
    r"legislation\.gov\.uk UnitedKingdom": "United Kingdom",
    r"legislation\.gov\.uk EuropeanUnion": "European Union",
} | {
    rf"/akn/{code}/": place
    for code, place in {
        "gb": "United Kingdom", "gb-ukm": "United Kingdom", "gb-sct": "Scotland", "gb-wls": "Wales",
        "gb-nir": "Northern Ireland", "ie": "Ireland", "eu": "European Union", "fr": "France",
        "de": "Germany", "it": "Italy", "es": "Spain", "nl": "Netherlands", "br": "Brazil",
        "za": "South Africa", "in": "India", "ca": "Canada",
    }.items()
}  # fmt: skip
# Then the names that it puts at the head of its papers, which another's long title might mention too.
NAMES = {
    r"\d(?:st|nd|rd|th|d) congress\b": "United States",
    rf"(?:{_BODY}) of (?:the )?(?:(?:state|commonwealth) of )?{_STATE}": "",
    rf"{_STATE} (?:state )?(?:{_BODY})": "",
    rf"^(?:the )?(?:state|commonwealth) of {_STATE}": "",
    rf"^(?:the )?{_CITY}": "",
    r"laws-lois\.justice\.gc\.ca": "Canada",
    r"northern ireland assembly": "Northern Ireland",
    r"scottish parliament": "Scotland",
    r"senedd cymru": "Wales",
    r"oireachtas": "Ireland",
    r"republic of india": "India",
    r"parliament of (?:the commonwealth of )?australia": "Australia",
    r"parliament of new zealand": "New Zealand",
    r"parliament of the republic of south africa": "South Africa",
    r"european parliament|council of the european union": "European Union",
    r"staten-generaal": "Netherlands",
    r"bundestag": "Germany",
    r"cortes generales": "Spain",
    r"congresso nacional": "Brazil",
    r"camera dei deputati|senato della repubblica": "Italy",
    r"république française": "France",
}
# Words that only suggest a place, since any bill may mention them.
HINTS = {
    rf"{_STATE} (?:revised |general |compiled )?(?:statutes|code|laws)": "",
    r"house of (?:commons|lords)|(?:king|queen).s most excellent": "United Kingdom",
}
CHAMBERS = {"house": "HB", "senate": "SB", "assembly": "AB"}
NUMBER = re.compile(
    r"\b(?:(?P<letters>H\. ?R\.|[HS]\. ?(?:J|Con|CON)\. ?(?:Res|RES)\.|S\.(?= ?\d)"
    r"|(?:CS/)*[HSAL]\.? ?[BF]\.?) ?(?:No\. ?)?(?P<count>\d{1,5})\b(?!\.\d)"
    r"|(?i:(?P<chamber>house|senate|assembly) bill (?:no\. ?)?)(?P<its_count>\d{1,5})\b"
    r"|(?:HL |NIA |SP )?(?:Bill|BILL) (?:No\. )?(?:[CS]-)?\d{1,3}\b(?: of \d{4})?"
    r"|(?P<law>(?i:public law) \d+[–-]\d+|(?i:regulation|directive) \(EU\) \d{4}/\d+)"
    r"|\d{4}/\d{4} ?\(COD\)"
    r"|S?O\d{4}-\d+)"
)


class Identity(NamedTuple):
    """A bill's jurisdiction and its number. Either is empty if the print does not say."""

    place: str = ""
    number: str = ""


def identity_of(sections: Iterable[Section], masthead: str = "") -> Identity:
    """`masthead` has the first page as printed, with the running heads that sections leave out."""
    first = [section for section in sections if section.kind != "contents"][:FIRST_SECTIONS]
    opening = "\n".join(each.text for section in first for each in (*section.head, *section.passages))
    words = f"{masthead}\n{opening[:OPENING]}".strip()
    places = (_first_place(patterns, words) for patterns in (ENACTING, IDENTIFIERS, NAMES, HINTS))
    place = next(filter(None, places), "")
    return Identity(place, _number_in(masthead or opening[:HEAD]))


def _first_place(patterns: Mapping[str, str], words: str) -> str:
    """Whichever comes first decides, since a bill may go on to name any body at all."""
    found = [
        (match.start(), place or _named_by(match))
        for pattern, place in patterns.items()
        if (match := re.search(pattern.replace(" ", r"\s"), words, re.IGNORECASE))
    ]
    return min(found, default=(0, ""))[1]


def _named_by(match: re.Match[str]) -> str:
    groups = match.groupdict()
    if "city" in groups:
        return str(groups["city"]).rstrip(".").title()
    return next(state for state in US_STATES if state.casefold() == groups["state"].casefold())


def _number_in(words: str) -> str:
    found = NUMBER.search(" ".join(words.split()))
    if found is None or (found["law"] and not found["law"].isupper()):  # or it only cites that law
        return ""
    if found["chamber"]:
        return f"{CHAMBERS[found['chamber'].lower()]} {found['its_count']}"
    if found["letters"]:
        return f"{found['letters'].replace(' ', '')} {found['count']}"
    return re.sub(r"BILL|PUBLIC LAW|REGULATION|DIRECTIVE", lambda noun: noun[0].title(), found[0])
