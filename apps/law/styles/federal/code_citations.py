"""The US Code's citation that a bill gives after an Act's own, such as “(7 U.S.C. 2012)”."""

import re
from dataclasses import replace

from apps.law.citations import CODE, DASHES, SECTION_NUMBER, Citation, title_of_the_code
from apps.law.instructions import Place
from apps.law.styles.federal.labels import path_of
from apps.law.text import LABEL

_CODE_ASIDE = re.compile(rf"\b(\d+) {CODE} (?:§+ ?)?([^;]*)")
_CODE_SECTION = re.compile(rf"(?<![\w(–-])({SECTION_NUMBER})((?: ?{LABEL})*)")


def in_the_code(places: list[Place], aside: str) -> list[Place]:
    """A note, an appendix or “et seq.” is not the section whose number it has."""
    found = _CODE_ASIDE.search(aside)
    if not found:
        return places
    title = Citation(title_of_the_code(found[1]), "")
    if re.search(r"\b(?:note|prec|App)\b", found[2]):
        return [replace(place, code=None, is_in_a_note=True) for place in places]
    cited = _CODE_SECTION.findall(found[2])
    sections = list(dict.fromkeys(place.section for place in places))
    numbers = list(dict.fromkeys(number.translate(DASHES) for number, _ in cited))
    is_many = re.search(r"\b(?:et\.? seq|through|to)\b", found[2]) or len(numbers) != len(sections)
    if is_many or (places[0].divisions and not places[0].section):
        return [replace(place, code=title) for place in places]
    coded = [
        replace(place, code=title._replace(section=numbers[sections.index(place.section)]))
        for place in places
    ]
    if len(coded) == 1 and coded[0].section:
        own = [part.value for part in coded[0].path if part.kind == "unit"]
        theirs = [part.value for part in path_of(cited[0][1], 0)]
        if any(mine != other for mine, other in zip(own, theirs, strict=False)):
            problem = f"The bill's own citation and the one in parentheses, {found[0]}, name different units."
            return [replace(coded[0], problem=problem)]
    return coded
