"""A member's position and terms, as clerks write them and as the sheet shows them."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from apps.whip.naming import in_full, in_order, is_filed_number, name_in, unmistakable

Stance = Literal["for", "leaning_for", "undecided", "leaning_against", "against", "not_asked"]
STANCES: dict[Stance, str] = {
    "for": "For",
    "leaning_for": "Leaning for",
    "undecided": "Undecided",
    "leaning_against": "Leaning against",
    "against": "Against",
    "not_asked": "Not asked",
}
YES = "for, yes, y, yea, aye, support, supports, in favor, in favour"
NO = "against, no, n, nay, oppose, opposes, opposed"
SPELLINGS: dict[Stance, list[str]] = {
    "for": [f"{how}{word}" for how in ("", "firm ", "solid ", "strong ") for word in YES.split(", ")],
    "against": [f"{how}{word}" for how in ("", "firm ", "solid ", "strong ") for word in NO.split(", ")],
    "leaning_for": ["ly", "leaning", "lean", "leans"],
    "leaning_against": ["ln"],
    "undecided": ["undecided", "u", "und", "?", "unsure", "maybe", "uncommitted"],
    "not_asked": ["not asked", "unknown", "no response", "nr", "tbd"],
}
LEANING = re.compile(r"(?:lean|leans|leaning|likely) (.+)")
MOST_WAYS = 10  # of winning one member
MOST_IN_A_WAY = 20


class Entry(NamedTuple):
    """One thing that the sheet holds of a member: a cell of their row."""

    field: Literal["name", "party", "district", "stance", "note", "won_by", "lost_by"]
    amendment: str = ""  # its name, for a stance or a note on one

    def __str__(self) -> str:
        subject = in_full(self.amendment) if self.amendment else "the bill"
        words = {"stance": f"position on {subject}", "note": f"note on {subject}"}
        return words.get(self.field, self.field.replace("_", " "))

    def shown(self, value: str) -> str:
        if self.field == "stance":
            return value.replace("_", " ")
        return f"“{value}”" if value else "nothing"


def stance_in(text: str) -> Stance:
    """Raises ValueError with the cause. Numbers are refused, since whips' scales run both ways."""
    words = " ".join(re.sub(r"[-_.]", " ", text.casefold()).split())
    leaning = LEANING.fullmatch(words)
    for stance, spellings in SPELLINGS.items():
        if words in spellings:
            return stance
        if leaning and leaning[1] in spellings and stance in ("for", "against"):
            return "leaning_for" if stance == "for" else "leaning_against"
    raise ValueError(
        f"“{text[:30]}” is no position. Write for, leaning for, undecided, leaning against or against"
    )


def ways_in(text: str) -> list[list[str]]:
    """“3 and 5, or 7” is [["3", "5"], ["7"]]. Raises ValueError with the cause."""
    words = " ".join(re.sub(r"[&+]", " and ", text.casefold()).split()).rstrip(".")
    if words in ("", "none", "nothing"):
        return []
    alternatives = re.split(r"[,;]? or ", words)
    if len(alternatives) > 1 and " and " not in words:
        alternatives = re.split(r"[,;]? or |[,;]", words)
    parts = [re.split(r",? and |,", each) for each in alternatives]
    _check_names([part for way in parts for part in way], text)
    if any("," in each and " and " not in each for each in alternatives):
        raise ValueError(f"“{text[:40]}” could mean all or any. Join the numbers with “and” or with “or”")
    return checked_ways(map(name_in, way) for way in parts)


def checked_ways(ways: Iterable[Iterable[str]]) -> list[list[str]]:
    found = [list(way) for way in dict.fromkeys(tuple(sorted(set(way), key=in_order)) for way in ways)]
    if len(found) > MOST_WAYS or any(len(way) > MOST_IN_A_WAY for way in found):
        raise ValueError(f"A member has at most {MOST_WAYS} alternatives, of {MOST_IN_A_WAY} amendments each")
    return found


def any_in(text: str) -> list[str]:
    """“3, 5 or 7” is ["3", "5", "7"]. Raises ValueError with the cause."""
    words = " ".join(text.casefold().split()).rstrip(".")
    if words in ("", "none", "nothing"):
        return []
    if re.search(r"\band\b|[&+]", words):
        raise ValueError(f"Any one of these loses the member, so write “{text[:40]}” with “or”")
    parts = re.split(r"[,;]? or |[,;]", words)
    _check_names(parts, text)
    return sorted(set(map(name_in, parts)), key=in_order)


def _check_names(parts: Sequence[str], text: str) -> None:
    """In “desk 3 and 5”, the 5 could be on the desk too, so that is refused."""
    other_list = ""
    for part in parts:
        name = name_in(part)
        if not name:
            raise ValueError(f"“{text[:40]}” should be amendments' numbers, such as “3 or NC1” or “desk 2”")
        if not is_filed_number(name):
            other_list = name.split()[0]
        elif other_list and name.isdecimal() and not re.search(r"no|#", part):
            raise ValueError(
                f"In “{text[:40]}”, write “No. {name}” for the one filed as that, or “{other_list} {name}”"
            )


def ways_in_words(ways: Sequence[Sequence[str]]) -> str:
    if not all(is_filed_number(name) for way in ways for name in way):
        ways = [[unmistakable(name) for name in way] for way in ways]
    between = ", or " if any(len(way) > 1 for way in ways) else " or "
    return between.join(" and ".join(way) for way in ways)


def any_in_words(names: Iterable[str]) -> str:
    return ways_in_words([[name] for name in sorted(set(names), key=in_order)])
