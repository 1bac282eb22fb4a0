"""Parts an action on whole sections into one for each, since the law is kept and compared by the section."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from apps.law.citations import DASHES, SECTION_NUMBER
from apps.law.instructions import Action, Append, Enact, Insert, Parts, Place, Renumber, Replace

SECTION_HEAD = re.compile(rf"^(?:§ ?|SEC(?:TION|\.) )({SECTION_NUMBER})\.? ?", re.MULTILINE)
_RUN_IN_HEAD = re.compile(rf"\s*Sec(?:tion|\.) ({SECTION_NUMBER})\. ")
# The headings of a new chapter, and its table of sections, come before its first section.
_DIVISION_HEAD = re.compile(r"\n(?i:(?:sub)?(?:title|chapter|part|division)) \w+(?:[-–]\w+)?\.? ?—")


class Done(NamedTuple):
    """An action, and where it is done."""

    place: Place
    action: Action


def adding(place: Place, action: Append | Insert) -> list[Done]:
    """New text that has section headings makes new sections."""
    new = {} if place.is_in_contents else _sections_in(action.new)
    if not new:
        return [Done(place, action)]
    return [Done(place.then(Place(section=number)), Enact(text)) for number, text in new.items()]


def replacing(place: Place, targets: Sequence[Place], is_range: bool, new: str) -> list[Done]:
    whole = [place.then(target) for target in targets]
    if place.is_in_contents or whole[0].is_in_contents:
        return [Done(whole[0], Replace(Parts(), new))]
    if not any(each.path for each in whole):
        return _replacing_sections(whole, new)
    by_section: dict[Place, list[Place]] = {}
    for target in targets:
        names_its_own = target.law or target.section or target.divisions
        by_section.setdefault(place.then(replace(target, path=())) if names_its_own else place, []).append(
            target
        )
    return [
        Done(holder, Replace(Parts(tuple(each.path for each in within), is_range), new))
        for holder, within in by_section.items()
    ]


def _replacing_sections(places: Sequence[Place], new: str) -> list[Done]:
    sections = _sections_in(new)
    if not sections:
        return [Done(place, Replace(Parts(), new)) for place in places]
    done = [Done(place, Replace(Parts(), sections.pop(place.section, ""))) for place in places]
    return done + [
        Done(places[0].then(Place(section=number)), Enact(text)) for number, text in sections.items()
    ]


def renumberings(place: Place, old: Sequence[Place], new: Sequence[Place]) -> list[Done] | None:
    """In an order in which no section takes a number that another has yet to give up."""
    if any(each.path or not each.section for each in old):
        return None
    waiting = {each.section: (place.then(each), to.section) for each, to in zip(old, new, strict=True)}
    done = []
    while free := [number for number, (_, to) in waiting.items() if to not in waiting]:
        for number in free:
            section, to = waiting.pop(number)
            done.append(Done(section, Renumber(to)))
    return None if waiting else done


def _sections_in(new: str) -> dict[str, str]:
    """The text of each, by its number."""
    heads = list(SECTION_HEAD.finditer(new))
    if not heads and (head := _RUN_IN_HEAD.match(new)):
        return {head[1].translate(DASHES): new.strip()}
    ends = [*(head.start() for head in heads[1:]), len(new)]
    return {
        head[1].translate(DASHES): _DIVISION_HEAD.split(new[head.start() : end])[0].strip()
        for head, end in zip(heads, ends, strict=False)
    }
