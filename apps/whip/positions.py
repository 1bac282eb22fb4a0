"""A member's position and terms, as clerks write them and as the sheet shows them."""

import re
from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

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
NUMBER = re.compile(r"(?:amendments?|amdts?|amend|am|a)?\.? ?(?:no\.?|#)? ?([0-9]{1,6})(?:\.0)?")
MOST_WAYS = 10  # of winning one member
MOST_IN_A_WAY = 20


class Entry(NamedTuple):
    """One thing that the sheet holds of a member: a cell of their row."""

    field: Literal["name", "party", "district", "stance", "note", "won_by", "lost_by"]
    amendment: int = 0  # its number on the desk, for a stance or a note on one

    def __str__(self) -> str:
        subject = f"amendment {self.amendment}" if self.amendment else "the bill"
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


def ways_in(text: str) -> list[list[int]]:
    """“3 and 5, or 7” is [[3, 5], [7]]. Raises ValueError with the cause."""
    words = " ".join(re.sub(r"[&+]", " and ", text.casefold()).split()).rstrip(".")
    if words in ("", "none", "nothing"):
        return []
    alternatives = re.split(r"[,;]? or ", words)
    if len(alternatives) > 1 and " and " not in words:
        alternatives = re.split(r"[,;]? or |[,;]", words)
    ways = [_numbers(re.split(r",? and |,", each), text) for each in alternatives]
    if any("," in each and " and " not in each for each in alternatives):
        raise ValueError(f"“{text[:40]}” could mean all or any. Join the numbers with “and” or with “or”")
    return checked_ways(ways)


def checked_ways(ways: Iterable[Iterable[int]]) -> list[list[int]]:
    found = [list(way) for way in dict.fromkeys(tuple(sorted(set(way))) for way in ways)]
    if len(found) > MOST_WAYS or any(len(way) > MOST_IN_A_WAY for way in found):
        raise ValueError(f"A member has at most {MOST_WAYS} alternatives, of {MOST_IN_A_WAY} amendments each")
    return found


def any_in(text: str) -> list[int]:
    """“3, 5 or 7” is [3, 5, 7]. Raises ValueError with the cause."""
    words = " ".join(text.casefold().split()).rstrip(".")
    if words in ("", "none", "nothing"):
        return []
    if re.search(r"\band\b|[&+]", words):
        raise ValueError(f"Any one of these loses the member, so write “{text[:40]}” with “or”")
    return _numbers(re.split(r"[,;]? or |[,;]", words), text)


def _numbers(parts: list[str], text: str) -> list[int]:
    found = [NUMBER.fullmatch(part.strip()) for part in parts]
    if not all(found):
        raise ValueError(f"“{text[:40]}” should be amendments' numbers, such as “3 or 7”")
    return sorted({int(each[1]) for each in found if each})


def ways_in_words(ways: Iterable[Iterable[int]]) -> str:
    alternatives = [" and ".join(map(str, way)) for way in ways]
    return (", or " if any(" " in each for each in alternatives) else " or ").join(alternatives)


def any_in_words(numbers: Iterable[int]) -> str:
    return " or ".join(map(str, sorted(numbers)))


def package_in_words(labels: Collection[object]) -> str:
    """Such as “amendments 2, 5 and 7”."""
    *first, last = map(str, labels)
    return f"amendments {', '.join(first)} and {last}" if first else f"amendment {last}"
