"""Takes the likeliest reading, or the one that staff chose, and describes its rivals."""

import zlib
from typing import NamedTuple

from apps.reader.document import Rival
from apps.reader.structure.candidates import Candidate, Survey, gather
from apps.reader.structure.evidence import weigh
from apps.reader.structure.openings import SectionOpening
from apps.text.shortening import shortened

CLOSE = 2.5  # points
MOST_RIVALS = 4
BY_HEADINGS = "headings"


class Choice(NamedTuple):
    """The sections that were taken, and the readings that were not."""

    chain: list[SectionOpening]
    rivals: tuple[Rival, ...]  # the likeliest first
    is_close: bool  # whether the first rival nearly won


def choose(survey: Survey, numbering: str) -> Choice:
    weighed = weigh(survey, gather(survey))
    asked_for = [each for each in weighed if _name(survey, each.candidate) == numbering]
    taken = (asked_for or weighed)[0]
    others = [each for each in weighed if each is not taken]
    is_close = not asked_for and bool(others) and taken.points - others[0].points < CLOSE
    rivals = tuple(
        Rival(_name(survey, each.candidate), _describe(survey, each.candidate))
        for each in others[:MOST_RIVALS]
    )
    return Choice(taken.candidate.chain if taken.candidate else [], rivals, is_close)


def _name(survey: Survey, candidate: Candidate | None) -> str:
    """By its family and where it starts, which stay the same when other paragraphs are split."""
    if candidate is None:
        return BY_HEADINGS
    first = survey.paragraphs[candidate.start]
    before = sum(each.text[:12] == first.text[:12] for each in survey.paragraphs[: candidate.start])
    bounds = candidate.family, first.text[:12], before, candidate.members[-1].number
    return f"{zlib.crc32(repr(bounds).encode()):08x}"


def _describe(survey: Survey, candidate: Candidate | None) -> str:
    if candidate is None:
        return "No numbered sections: it is divided by its headings."
    first, last = (survey.paragraphs[index] for index in (candidate.start, candidate.indices[-1]))
    page = f" on page {first.spans[0].page}" if first.spans[0].page else ""
    start = f"“{shortened(first.text, 60)}”{page}"
    if first is last:
        return f"One section, {start}."
    return f"{len(candidate.chain)} sections, from {start} to “{shortened(last.text, 60)}”."
