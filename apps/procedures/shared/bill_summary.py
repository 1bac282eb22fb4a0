"""A structured summary of a text of any length. Each point is checked against the provision it names."""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel

from apps.amendments.quotations import QuotationChecker
from apps.bills.provisions import Provision
from apps.journal.interface import Journal, together
from apps.llm.interface import SMALL_WINDOW
from apps.llm.replies import form, list_of, one_of, words
from apps.procedures.interface import CallBatch
from apps.procedures.shared.opinion import PROMPTS
from apps.procedures.shared.room import pieces
from apps.procedures.shared.working_text import WorkingText, sources_of

T = TypeVar("T")


class SummaryPoint(BaseModel):
    text: str
    provision: str
    section_key: str
    label: str


class BillSummary(BaseModel):
    purpose: str
    measures: list[SummaryPoint]
    money: list[SummaryPoint]
    affected: str

    @property
    def points(self) -> list[SummaryPoint]:
        return [*self.measures, *self.money]

    @property
    def texts(self) -> list[str]:
        return [self.purpose, *(point.text for point in self.points), self.affected]


class SummaryWithCoverage(NamedTuple):
    briefing: BillSummary | None
    covered: set[str]  # the provisions it rests on: all, unless a call got no answer


class SummaryLength(NamedTuple):
    measures: int
    money: int
    sentence: int  # characters

    @classmethod
    def of(cls, window: int) -> "SummaryLength":
        return cls(4, 2, 300) if window < SMALL_WINDOW else cls(12, 6, 450)

    @property
    def whole(self) -> int:
        return (self.measures + self.money + 2) * (self.sentence + 12)


def tags_of(matter: WorkingText) -> dict[str, str]:
    return {provision.key: f"S{number}" for number, provision in enumerate(matter.provisions, 1)}


def batches(matter: WorkingText, window: int) -> list[CallBatch]:
    """One for each layer. The last also has the further merges that the longest summaries would take."""
    whole = SummaryLength.of(window).whole
    *earlier, last = usual = _layers(matter, window, whole // 3)
    further = sum(each.most for each in _layers(matter, window, whole)) - sum(each.most for each in usual)
    return [*earlier, last._replace(most=last.most + further)]


def _layers(matter: WorkingText, window: int, summary: int) -> list[CallBatch]:
    found: list[CallBatch] = []
    tags = tags_of(matter)
    sizes = [len(f"[{tags[each.key]}] {each.whole}") for each in matter.provisions]
    while sizes[1:] or not found:
        count = len(list(_pieces(sizes, int, window)))
        found.append(CallBatch(count, count, 0, sum(sizes) // count + 800, summary, tier="strong"))
        sizes = [summary] * count
    return found


async def brief(journal: Journal, matter: WorkingText, window: int) -> SummaryWithCoverage:
    """In layers: the provisions in pieces, then those summaries, down to one."""
    journal.emit("summarising", "stage", {"headline": "Summarising the proposal."})
    length = SummaryLength.of(window)
    by_key = {provision.key: provision for provision in matter.provisions}

    async def summarise(key: str, piece: Sequence[_Part], merging: bool) -> _Part | None:
        if merging and not piece[1:]:
            return piece[0]
        # Each piece numbers its tags from 1, so that all can be answered in one form.
        keys = dict.fromkeys(each for part in piece for each in part.citable)
        tags = {each: f"S{number}" for number, each in enumerate(keys, 1)}
        text = "\n\n".join(part.shown(tags) for part in piece)
        sources = () if merging else sources_of(by_key[each] for each in keys)
        prompt = PROMPTS.render(
            "briefing", sources=sources, matter=matter, text=text, merging=merging, length=length
        )
        reply_type = _reply_type(tuple(tags.values()), length)
        reply: Any = await journal.ask(key, prompt, reply_type, tier="strong", tokens=length.whole // 3)
        if reply is None:
            return None
        briefing = _briefing(reply, {tag: by_key[each] for each, tag in tags.items()})
        return _Part(briefing, {provision for part in piece for provision in part.covered})

    parts = [_Part(each, {each.key}) for each in matter.provisions]
    longest_tags = tags_of(matter)
    layer = 0
    while parts[1:] or not layer:
        cut = enumerate(_pieces(parts, lambda part: len(part.shown(longest_tags)), window, merging=layer > 0))
        made = await together(summarise(f"briefing/{layer}/{n}", piece, layer > 0) for n, piece in cut)
        parts, layer = [part for part in made if part], layer + 1
    if not parts or not isinstance(parts[0].content, BillSummary):
        return SummaryWithCoverage(None, set())
    return SummaryWithCoverage(_checked(parts[0].content, matter), parts[0].covered)


class _Part(NamedTuple):
    """A provision, or the summary of several."""

    content: Provision | BillSummary
    covered: set[str]

    @property
    def citable(self) -> list[str]:
        if isinstance(self.content, BillSummary):
            return [point.provision for point in self.content.points]
        return [self.content.key]

    def shown(self, tags: dict[str, str]) -> str:
        if isinstance(self.content, BillSummary):
            return PROMPTS.part("briefed", briefing=self.content, tags=tags)
        return f"[{tags[self.content.key]}] {self.content.whole}"


def _pieces(
    parts: Sequence[T], size: Callable[[T], int], window: int, merging: bool = False
) -> Iterator[list[T]]:
    return pieces(parts, size, window, 2 * SummaryLength.of(window).whole + 400, merging)


@functools.lru_cache(maxsize=256)
def _reply_type(citable: tuple[str, ...], length: SummaryLength) -> Any:
    line = words(length.sentence)
    point = form("Point", provision=(one_of(citable), ...), point=(line, ...))
    measures, money = list_of(point, length.measures, fewest=1), list_of(point, length.money)
    return form("Briefing", purpose=(line, ...), measures=measures, money=money, affected=(line, ...))


def _briefing(reply: Any, tagged: dict[str, Provision]) -> BillSummary:
    def points(given: Sequence[Any]) -> list[SummaryPoint]:
        cited = dict.fromkeys((each.point, each.provision) for each in given)
        return [
            SummaryPoint(text=text, provision=own.key, section_key=own.section.key, label=own.label)
            for text, own in ((text, tagged[tag]) for text, tag in cited)
        ]

    return BillSummary(
        purpose=reply.purpose,
        measures=points(reply.measures),
        money=points(reply.money),
        affected=reply.affected,
    )


def _checked(briefing: BillSummary, matter: WorkingText) -> BillSummary:
    texts = {provision.key: provision.whole for provision in matter.provisions}
    whole = QuotationChecker([matter.title, *texts.values()])
    briefing.purpose, briefing.affected = map(whole.check_figures, (briefing.purpose, briefing.affected))
    for point in briefing.points:
        point.text = QuotationChecker([matter.title, texts[point.provision]]).check_figures(point.text)
    return briefing
