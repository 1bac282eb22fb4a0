"""Words that amend the law, but that the grammar cannot read: how to know them, and what they may touch."""

import re
from collections.abc import Sequence
from dataclasses import replace

from apps.law.citations import CODE, DASHES, SECTION_NUMBER, title_of_the_code
from apps.law.instructions import Part, Place
from apps.law.styles.federal.cursor import ASIDE, Cursor
from apps.law.styles.federal.vocabulary import DIVISION, UNIT

_SURELY_AMENDS = re.compile(r"amended(?:,? (?:by \w+ing|to read|as follows|in (?:sub|sec|para|the ))|[—:]$)")
_NAMES_LAW = re.compile(
    rf"(?:^|, )(?:The \w+ \w+ (?:of|in|for) |Such )?(?:section|{UNIT}|{DIVISION})s? [\w(]", re.I
)
_OTHER_FORMS = re.compile(
    r"^(?:Strike|Amend|Repeal|Insert|Add|There (?:is|are) (?:added|inserted))\b.*\bsections? \d"
    r"|^(?:In|At the end of) .*\bsection \d.*\b(?:strike|insert|add)\b.*«"
    r"|\bsections? \d.* (?:(?:is|are) (?:hereby )?(?:deleted|(?:revised|modified) (?:to read|by \w+ing))"
    r"|shall read as follows)",
    re.IGNORECASE,
)


def is_another_form(text: str) -> bool:
    return bool(_OTHER_FORMS.search(text))


def opens_with_a_reference(text: str) -> bool:
    return bool(_NAMES_LAW.match(text))


def may_amend(text: str, verb: re.Match[str]) -> bool:
    """Plans and orders are also amended, and money is transferred."""
    if _SURELY_AMENDS.match(text, verb.start(1)):
        return True
    subject = text[: verb.start()]
    return bool(_NAMES_LAW.match(subject)) and not re.search(r"\b(?:shall|may|if)\b", subject)


def guessed_places(cursor: Cursor, places: Sequence[Place]) -> list[Place]:
    """Each section that unreadable words may change, so that none of them is called complete."""
    words = " ".join([cursor.text, *(cursor.asides[int(n)] for n in re.findall(ASIDE, cursor.text))])
    if re.search(r"\btable of (?:sections|contents|chapters)\b", cursor.text):
        return [Place(places[0].law, path=(Part("contents"),))]
    found = [replace(place, path=()) for place in places if place.section]
    for title, number in re.findall(rf"(\d+) {CODE} ({SECTION_NUMBER})(?![\w–-]*(?: note| et seq))", words):
        found.append(Place(title_of_the_code(title), section=number.translate(DASHES)))
    named = re.search(r"title (\d+), United States Code", words)
    law = Place(title_of_the_code(named[1])) if named else places[0]
    if not found or named:
        lists = re.findall(
            r"[Ss]ections? ((?:\d[\w–-]*(?:\(\w+\))*(?:,? and |, )?)+)",
            re.sub(r"by section \S+", "", cursor.text),
        )
        numbers = [number for each in lists for number in re.findall(rf"(?<![(\w]){SECTION_NUMBER}", each)]
        found += [law.then(Place(section=number.translate(DASHES))) for number in numbers]
    return list(dict.fromkeys(found)) or list(places)
