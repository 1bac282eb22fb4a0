"""Notices when a paper says in so many words that it is for another bill, or another print."""

import re
from collections.abc import Iterable

from apps.reader.document import Section

BILL_NUMBER = re.compile(
    r"(?<![\w.])(?:C\.?S\.?/?)?(?:H\. ?R\.|HR|[HSA]\.? ?[BF]\.?|S\.|(?:House|Senate|Assembly) (?:Bill|File))"
    r" ?(?:No\. ?)?(\d{1,5})\b",
    re.IGNORECASE,
)
SHORT_TITLE = re.compile(
    r"^(?:Amendments? to )?(?:the )?((?:[A-Z(][^\s]* (?:(?:and|of|for|the) )*){1,14}Bill)\b", re.MULTILINE
)
RULES_PRINT = re.compile(r"Rules Committee Print (\d+)[-–](\d+)", re.IGNORECASE)
TO_AN_AMENDMENT = re.compile(
    r"\bto (?:the )?(amendment(?: (?:in the nature of a substitute|(?:SA|No\.) ?\d+))?)\b", re.IGNORECASE
)
FRONT = 600  # characters; further down, a paper may speak of any bill
OPENING = 3_000
NOT_A_TITLE = re.compile(r"(?:The|This|A|Public|Private|House|Senate|Assembly) Bill")


def names_of(title: str, number: str, sections: Iterable[Section]) -> str:
    """What a print says of itself: its title, its number and its opening words."""
    opening = "\n".join(each.text for each in sections if each.kind in ("cover", "front"))
    return f"{title}\n{number}\n{opening[:OPENING]}"


def other_bill_in(heading: str, front: str, names: str) -> str:
    """The bill that an amendment's heading names, or else its paper's, if the print names another."""
    own_numbers = set(BILL_NUMBER.findall(names))
    for said in (heading, front[:FRONT]):
        if named := list(BILL_NUMBER.finditer(said)):
            is_other = own_numbers and own_numbers.isdisjoint(each[1] for each in named)
            return named[0][0] if is_other else ""
    title = SHORT_TITLE.search(front[:FRONT])
    if title and names.strip() and not NOT_A_TITLE.fullmatch(title[1]):
        subject = _letters(title[1]).removesuffix("bill").removesuffix("appropriations")
        return "" if subject in _letters(names) else f"the {title[1]}"
    return ""


def amends_an_amendment(heading: str, names: str) -> bool:
    """It does not count if the print is that very amendment, as a substitute under markup is."""
    named = TO_AN_AMENDMENT.search(heading)
    if not named:
        return False
    return named[1].casefold() == "amendment" or _letters(named[1]) not in _letters(names)


def other_print_in(said: str, names: str) -> str:
    named = RULES_PRINT.search(said)
    return named[0] if named and named.groups() not in RULES_PRINT.findall(names) else ""


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text).casefold()
