"""What members have of the text: all of it if it is short, else a summary and what they look up."""

import functools
from collections.abc import Iterable, Sequence
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING

from apps.bills.provisions import Provision, cite
from apps.bills.reading.document import Passage
from apps.llm.prompts import Prompts
from apps.procedures.briefing import Briefing, tags_of
from apps.procedures.committee.record import Citation
from apps.procedures.matter import Matter
from apps.procedures.opinion import COMMON

if TYPE_CHECKING:
    from apps.bills.ranking import Ranker

PROMPTS = Prompts(Path(__file__).parent / "prompts", COMMON)
LONGEST_WHOLE, MOST_PASSAGES = (
    24_000,
    150,
)  # characters; and passages, each of which a reply must be able to name
LONGEST_EXTRACT = 12_000
MOST_LISTED, LONGEST_LINE = 200, 90
MOST_NAMED, MOST_FOUND = 3, 2


class Extract:
    """Provisions as a member is shown them, with a tag on each passage."""

    def __init__(self, provisions: Sequence[Provision], unread: Sequence[Provision] = ()) -> None:
        self.provisions = provisions
        self.unread = unread
        self.passages: list[tuple[Provision, Passage]] = [
            (p, each) for p in provisions for each in p.passages
        ]

    def citation(self, tag: str) -> Citation:
        provision, passage = self.passages[int(tag[1:]) - 1]
        return Citation(
            provision=provision.key,
            section_key=provision.section.key,
            passage=passage.id,
            citation=cite(provision.section, passage),
            page=passage.spans[0].page,
            text=passage.text,
        )


class Papers:
    def __init__(
        self, matter: Matter, briefing: Briefing | None, window: int, language: str, unsummarised: int = 0
    ) -> None:
        self.unsummarised = unsummarised  # provisions
        self.matter = matter
        self.briefing = briefing
        self.tags = tags_of(matter)
        self.tagged = dict(zip(self.tags.values(), matter.provisions, strict=True))
        self._window = window
        self._language = language
        everything = Extract(matter.provisions)
        short = _size(matter.provisions) <= min(LONGEST_WHOLE, 1.5 * window)
        self.whole = everything if short and len(everything.passages) <= MOST_PASSAGES else None
        self.opening = PROMPTS.part("opening", papers=self)

    @property
    def room(self) -> int:
        return min(LONGEST_EXTRACT, self._window)

    @functools.cached_property
    def listed(self) -> dict[str, str]:
        """The contents by tag or, if too long, only what the summary names. The rest can be searched."""
        tags = list(self.tagged)
        if len(tags) > min(MOST_LISTED, self._window // LONGEST_LINE):
            tags = [tag for tag in tags if tag in self._summarised] or tags[:1]
        return {tag: _gist(self.tagged[tag]) for tag in tags}

    @functools.cached_property
    def contents(self) -> str:
        return PROMPTS.part("contents", papers=self)

    def look_up(self, tags: Iterable[str], search: str) -> Extract:
        """What is named comes first. With nothing named or found, it is what the summary puts first."""
        wanted = [self.tagged[tag] for tag in tags]
        wanted += [self.matter.provisions[n] for n in self._ranker.best(search, MOST_FOUND)]
        wanted = wanted or [self.tagged[tag] for tag in self._summarised[:MOST_NAMED]]
        given: list[Provision] = []
        unread = []
        for provision in {each.key: each for each in wanted}.values():
            if not given or _size([*given, provision]) <= self.room:
                given.append(provision)
            else:
                unread.append(provision)
        return Extract(given, unread)

    @functools.cached_property
    def _summarised(self) -> list[str]:
        return [self.tags[point.provision] for point in self.briefing.points] if self.briefing else []

    @functools.cached_property
    def _ranker(self) -> "Ranker":
        from apps.bills.ranking import Ranker  # slow to load, and a short text never needs it

        return Ranker.of([each.whole for each in self.matter.provisions], self._language)


def _size(provisions: Iterable[Provision]) -> int:
    return sum(
        len(each.title) + sum(len(passage.text) + 7 for passage in each.passages) for each in provisions
    )


def _gist(provision: Provision) -> str:
    return shorten(provision.whole[: 2 * LONGEST_LINE], LONGEST_LINE, placeholder="…")
