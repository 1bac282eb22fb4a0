"""What members have of the text: all of it if it is short, else a summary and what they look up."""

import functools
from collections.abc import Iterable, Sequence, Set
from fractions import Fraction
from textwrap import shorten

from pydantic import BaseModel

from apps.amendments.draft import Draft
from apps.amendments.print_marks import with_marks
from apps.bills.provisions import Provision, cite
from apps.journal.interface import JobFailedError, Journal
from apps.law.extracts import LawExtract
from apps.procedures.shared.prompting import PROMPTS
from apps.procedures.shared.provision_index import ProvisionIndex
from apps.procedures.shared.rating import raters_for
from apps.procedures.shared.rating.whole_bill import BillImpact
from apps.procedures.shared.room import WindowShare
from apps.procedures.shared.structured_summary import StructuredSummary, summarise_in_points
from apps.procedures.shared.working_text import WorkingText
from apps.reader.document import Passage

MOST_PASSAGES = 150  # in a text that is shown whole, since a reply must be able to name each
MOST_LISTED = 200  # lines in the table of contents
LONGEST_LINE = 90
MOST_NAMED = 3  # provisions that one look-up may ask for by tag
MOST_FOUND = 2  # and that its search adds
TAG_LENGTH = 7  # characters that a passage's tag adds to it

WHOLE_TEXT_SHARE = WindowShare(Fraction(3, 8), most=24_000)
EXTRACT_SHARE = WindowShare(Fraction(1, 4), most=12_000)
CONTENTS_SHARE = WindowShare(Fraction(1, 4), most=MOST_LISTED * LONGEST_LINE)


class Citation(BaseModel):
    """A passage of the text that a member cited, in the print's own words."""

    provision: str
    section_key: str
    passage: str
    citation: str
    page: int | None
    text: str  # the print's own words


class TaggedExtract:
    """Provisions as a member is shown them, with a tag on each passage."""

    def __init__(
        self,
        provisions: Sequence[Provision],
        unread: Sequence[Provision] = (),
        laws: Sequence[LawExtract] = (),
    ) -> None:
        self.laws = laws  # that they amend
        self.provisions = provisions
        self.unread = unread
        self.passages: list[tuple[Provision, Passage]] = [
            (p, each) for p in provisions for each in p.passages
        ]

    @functools.cached_property
    def shown(self) -> list[tuple[Provision, str]]:
        """Each passage with what the print strikes and inserts in it."""
        return [(provision, with_marks(passage)) for provision, passage in self.passages]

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


class BillLookup(ProvisionIndex):
    """The text as members have it: whole if it is short, else a summary and a way to look things up."""

    def __init__(
        self,
        working_text: WorkingText,
        summary: StructuredSummary | None,
        window: int,
        language: str,
        summarised: Set[str] = frozenset(),
        impact: BillImpact | None = None,
    ) -> None:
        super().__init__(working_text, language)
        self.summary = summary
        self.impact = impact  # None in an estimate, which comes before any note
        self.summarised = summarised  # the keys of the provisions that the summary rests on
        self.unsummarised = len(working_text.provisions) - len(summarised)
        self.room = EXTRACT_SHARE.room(window)
        self._most_listed = CONTENTS_SHARE.room(window) // LONGEST_LINE
        provisions = working_text.provisions
        is_short = sum(len(each.passages) for each in provisions) <= MOST_PASSAGES
        fits = is_short and self._size(provisions) <= WHOLE_TEXT_SHARE.room(window)
        self.whole = self._extract(provisions) if fits else None
        self.opening = PROMPTS.part("opening", lookup=self)

    @functools.cached_property
    def listed(self) -> dict[str, str]:
        """The contents by tag or, if too long, only what the summary names. The rest can be searched."""
        tags = list(self.tagged)
        if len(tags) > self._most_listed:
            tags = [tag for tag in tags if tag in self._named] or tags[:1]
        return {tag: _gist(self.tagged[tag]) for tag in tags}

    @functools.cached_property
    def contents(self) -> str:
        return PROMPTS.part("contents", lookup=self)

    def look_up(self, tags: Iterable[str], search: str) -> TaggedExtract:
        """What is named comes first. With nothing named or found, it is what the summary puts first."""
        wanted = [self.tagged[tag] for tag in tags]
        wanted += self.search(search, MOST_FOUND)
        wanted = wanted or [self.tagged[tag] for tag in self._named[:MOST_NAMED]]
        given: list[Provision] = []
        unread = []
        for provision in {each.key: each for each in wanted}.values():
            if not given or self._size([*given, provision]) <= self.room:
                given.append(provision)
            else:
                unread.append(provision)
        return self._extract(given, unread)

    def _extract(self, provisions: Sequence[Provision], unread: Sequence[Provision] = ()) -> TaggedExtract:
        return TaggedExtract(provisions, unread, self._laws(provisions))

    def _laws(self, provisions: Iterable[Provision]) -> list[LawExtract]:
        return [law for each in provisions if (law := self.working_text.law_in(Draft.of(each)))]

    def _size(self, provisions: Sequence[Provision]) -> int:
        passages = [passage for each in provisions for passage in each.passages]
        own = sum(len(each.title) for each in provisions) + sum(
            len(with_marks(p)) + TAG_LENGTH for p in passages
        )
        return own + sum(law.size for law in self._laws(provisions))

    @functools.cached_property
    def _named(self) -> list[str]:
        return [self.tags[point.provision] for point in self.summary.points] if self.summary else []


async def prepare_lookup(
    journal: Journal, working_text: WorkingText, window: int, language: str
) -> BillLookup:
    """Summarises the text and notes its impact. Fails the job if the summary covers under half."""
    summary, covered = await summarise_in_points(journal, working_text, window)
    if not BillLookup(working_text, summary, window, language).whole and 2 * len(covered) < len(
        working_text.provisions
    ):
        raise JobFailedError(
            f"The summary covers only {len(covered)} of {len(working_text.provisions)} provisions, which is "
            "too few to judge from. Its other calls got no usable answer."
        )
    journal.emit("briefed", "stage", {"briefing": summary.model_dump() if summary else None})
    impact = await BillImpact.of(raters_for(journal, working_text), window)
    return BillLookup(working_text, summary, window, language, covered, impact)


def _gist(provision: Provision) -> str:
    return shorten(provision.whole[: 2 * LONGEST_LINE], LONGEST_LINE, placeholder="…")
