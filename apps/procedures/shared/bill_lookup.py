"""What members have of the text: all of it if it is short, else a summary and what they look up."""

import functools
from collections.abc import Iterable, Sequence, Set
from textwrap import shorten
from typing import TYPE_CHECKING

from pydantic import BaseModel

from apps.bills.provisions import Provision, cite
from apps.journal.interface import JobFailedError, Journal
from apps.procedures.shared.bill_summary import BillSummary, brief, tags_of
from apps.procedures.shared.opinion import PROMPTS
from apps.procedures.shared.working_text import WorkingText
from apps.reader.document import Passage

if TYPE_CHECKING:
    from apps.bills.ranking import Ranker

LONGEST_WHOLE = 24_000  # characters
MOST_PASSAGES = 150  # a reply must be able to name each
LONGEST_EXTRACT = 12_000
MOST_LISTED, LONGEST_LINE = 200, 90
MOST_NAMED, MOST_FOUND = 3, 2


class Citation(BaseModel):
    provision: str
    section_key: str
    passage: str
    citation: str
    page: int | None
    text: str  # the print's own words


class TaggedExtract:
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


class BillLookup:
    def __init__(
        self,
        matter: WorkingText,
        briefing: BillSummary | None,
        window: int,
        language: str,
        summarised: Set[str] = frozenset(),
    ) -> None:
        self.summarised = summarised  # the keys of the provisions that the briefing rests on
        self.unsummarised = len(matter.provisions) - len(summarised)
        self.matter = matter
        self.briefing = briefing
        self.tags = tags_of(matter)
        self.tagged = dict(zip(self.tags.values(), matter.provisions, strict=True))
        self._window = window
        self._language = language
        everything = TaggedExtract(matter.provisions)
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
            tags = [tag for tag in tags if tag in self._named] or tags[:1]
        return {tag: _gist(self.tagged[tag]) for tag in tags}

    @functools.cached_property
    def contents(self) -> str:
        return PROMPTS.part("contents", papers=self)

    def look_up(self, tags: Iterable[str], search: str) -> TaggedExtract:
        """What is named comes first. With nothing named or found, it is what the summary puts first."""
        wanted = [self.tagged[tag] for tag in tags]
        wanted += [self.matter.provisions[n] for n in self._ranker.best(search, MOST_FOUND)]
        wanted = wanted or [self.tagged[tag] for tag in self._named[:MOST_NAMED]]
        given: list[Provision] = []
        unread = []
        for provision in {each.key: each for each in wanted}.values():
            if not given or _size([*given, provision]) <= self.room:
                given.append(provision)
            else:
                unread.append(provision)
        return TaggedExtract(given, unread)

    @functools.cached_property
    def _named(self) -> list[str]:
        return [self.tags[point.provision] for point in self.briefing.points] if self.briefing else []

    @functools.cached_property
    def _ranker(self) -> "Ranker":
        from apps.bills.ranking import Ranker  # slow to load, and a short text never needs it

        return Ranker.of([each.whole for each in self.matter.provisions], self._language)


async def papers_on(journal: Journal, matter: WorkingText, window: int, language: str) -> BillLookup:
    briefing, covered = await brief(journal, matter, window)
    papers = BillLookup(matter, briefing, window, language, covered)
    if not papers.whole and 2 * len(covered) < len(matter.provisions):
        raise JobFailedError(
            f"The summary covers only {len(covered)} of {len(matter.provisions)} provisions, which is "
            "too few to judge from. Its other calls got no usable answer."
        )
    journal.emit("briefed", "stage", {"briefing": briefing and briefing.model_dump()})
    return papers


def _size(provisions: Iterable[Provision]) -> int:
    return sum(
        len(each.title) + sum(len(passage.text) + 7 for passage in each.passages) for each in provisions
    )


def _gist(provision: Provision) -> str:
    return shorten(provision.whole[: 2 * LONGEST_LINE], LONGEST_LINE, placeholder="…")
