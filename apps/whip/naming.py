"""The names by which a whip sheet knows amendments, as clerks write them and as the sheet shows them.

A number alone, such as “2” or “NC1”, is always the number under which an amendment was filed, as members use
it. “desk 3” is amendment 3 on the desk. “filing 5” is the fifth that was taken in, for one that has no
number of its own. So no name changes its meaning when papers arrive.
"""

import re
from collections.abc import Collection

_AMENDMENT = r"(?:amendments?|amdts?|amend)(?![a-z])\.? ?"
_NO = r"(?:no(?![a-z])\.?|#) ?"
# It is matched against lower case. Excel may have made “3.0” of a 3.
NAME = re.compile(
    rf"(?P<introduced>(?:{_AMENDMENT})?(?:{_NO})?)"
    rf"(?:(?P<list>desk|filing) ?(?:{_AMENDMENT})?(?:{_NO})?(?P<place>[0-9]{{1,6}})"
    r"|(?:(?!not)(?P<before>[a-z]{1,3})[ .-]?|-)?(?P<digits>[0-9]{1,6})(?:\.0|-?(?P<after>[a-z]))?)"
)


def name_of(match: re.Match[str]) -> str:
    """The one spelling of what `NAME` matched."""
    if match["list"]:
        return f"{match['list']} {int(match['place'])}"
    return f"{match['before'] or ''}{int(match['digits'])}{match['after'] or ''}".upper()


def name_in(text: str) -> str:
    """“Amdt. nc 1” is “NC1”. Empty if the text is no name."""
    match = NAME.fullmatch(" ".join(text.casefold().split()))
    return name_of(match) if match else ""


def is_filed_number(name: str) -> bool:
    return not name.startswith(("desk ", "filing "))


def in_order(name: str) -> tuple[bool, str, int, str]:
    """A key that sorts filed numbers first, with 9 before 10."""
    before, digits, after = re.split(r"([0-9]+)", name)
    return not is_filed_number(name), before, int(digits), after


def unmistakable(name: str) -> str:
    """For where a number alone could be taken for one on the desk."""
    return f"No. {name}" if is_filed_number(name) else name


def in_full(name: str) -> str:
    """For a sentence: “amendment 2”, “desk amendment 3” or “filing 5”."""
    return f"amendment {name}" if is_filed_number(name) else name.replace("desk", "desk amendment")


def title_of(name: str) -> str:
    """`in_full`, to start a sentence."""
    words = in_full(name)
    return words[0].upper() + words[1:]


def package_in_words(names: Collection[str]) -> str:
    """Such as “amendments 2, 5 and 7”, or “amendment 2 and desk amendment 3”."""
    if len(names) > 1 and all(map(is_filed_number, names)):
        *first, last = names
        return f"amendments {', '.join(first)} and {last}"
    *first, last = map(in_full, names)
    return f"{', '.join(first)} and {last}" if first else last
