"""A summary of the bill in points, by the strong model. Each is checked against the provision it names.

Stored records and journal keys call it the “briefing”. It has nothing to do with the staff's brief.
"""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel

from apps.amendments.print_marks import whole_with_marks
from apps.amendments.quotations import QuotationChecker
from apps.bills.provisions import Provision
from apps.journal.interface import Journal
from apps.llm.replies import form, list_of, one_of, words
from apps.procedures.interface import CallBatch
from apps.procedures.shared.prompting import PROMPTS
from apps.procedures.shared.room import for_window
from apps.procedures.shared.summary_layers import SummaryLayers
from apps.procedures.shared.working_text import WorkingText, sources_of


class SummaryPoint(BaseModel):
    """One point of a summary, with the provision that it rests on."""

    text: str
    provision: str
    section_key: str
    label: str


class StructuredSummary(BaseModel):
    """A summary of a text: its purpose, its main measures, its money, and whom it affects."""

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
    """A structured summary, if the model gave one, and the provisions that went into it."""

    summary: StructuredSummary | None
    covered: set[str]  # the provisions it rests on: all, unless a call got no answer


class SummaryLength(NamedTuple):
    """The most points of each kind that a summary may have, and the length of each."""

    measures: int
    money: int
    sentence: int  # characters

    @property
    def whole(self) -> int:
        return (self.measures + self.money + 2) * (self.sentence + 12)


SHORT = SummaryLength(measures=4, money=2, sentence=300)
FULL = SummaryLength(measures=12, money=6, sentence=450)


def summary_batches(working_text: WorkingText, window: int) -> list[CallBatch]:
    """One for each layer. The last also has the further merges that the longest summaries would take."""
    longest = _length(window).whole
    usual = longest // 3
    sizes = [
        len(f"[{working_text.tags[each.key]}] {whole_with_marks(each)}") for each in working_text.provisions
    ]
    layers = _layers(window)
    *earlier, last = (
        CallBatch(calls, calls, 0, characters // calls + 800, usual, tier="strong")
        for calls, characters in layers.plan(sizes, usual)
    )
    most_calls = sum(layer.calls for layer in layers.plan(sizes, longest))
    return [*earlier, last._replace(most=most_calls - sum(batch.most for batch in earlier))]


async def summarise_in_points(
    journal: Journal, working_text: WorkingText, window: int
) -> SummaryWithCoverage:
    journal.emit("summarising", "stage", {"headline": "Summarising the proposal."})
    length = _length(window)
    by_key = {provision.key: provision for provision in working_text.provisions}

    async def summarise_piece(layer: int, number: int, piece: Sequence[_Part]) -> _Part | None:
        merging = layer > 0
        if merging and len(piece) == 1:
            return piece[0]
        keys = dict.fromkeys(each for part in piece for each in part.citable)
        tags = {each: working_text.tags[each] for each in keys}
        text = "\n\n".join(part.shown(tags) for part in piece)
        sources = () if merging else sources_of(by_key[each] for each in keys)
        prompt = PROMPTS.render(
            "summarise_in_points",
            sources=sources,
            working_text=working_text,
            text=text,
            merging=merging,
            length=length,
        )
        reply_type = _reply_type(tuple(tags.values()), length)
        key = f"briefing/{layer}/{number}"
        reply: Any = await journal.ask(key, prompt, reply_type, tier="strong", tokens=length.whole // 3)
        if reply is None:
            return None
        summary = _summary_in(reply, {tag: by_key[each] for each, tag in tags.items()})
        return _Part(summary, {provision for part in piece for provision in part.covered})

    parts = [_Part(each, {each.key}) for each in working_text.provisions]
    last, _ = await _layers(window).summarise(
        parts, lambda part: len(part.shown(working_text.tags)), summarise_piece
    )
    if last is None or not isinstance(last.content, StructuredSummary):
        return SummaryWithCoverage(None, set())
    return SummaryWithCoverage(_checked(last.content, working_text), last.covered)


class _Part(NamedTuple):
    """A provision, or the summary of several."""

    content: Provision | StructuredSummary
    covered: set[str]

    @property
    def citable(self) -> list[str]:
        if isinstance(self.content, StructuredSummary):
            return [point.provision for point in self.content.points]
        return [self.content.key]

    def shown(self, tags: dict[str, str]) -> str:
        if isinstance(self.content, StructuredSummary):
            return PROMPTS.part("summary_points", summary=self.content, tags=tags)
        return f"[{tags[self.content.key]}] {whole_with_marks(self.content)}"


def _length(window: int) -> SummaryLength:
    return for_window(window, small=SHORT, medium=FULL, large=FULL)


def _layers(window: int) -> SummaryLayers:
    return SummaryLayers(window, two_summaries=2 * _length(window).whole + 400)


@functools.lru_cache(maxsize=256)
def _reply_type(citable: tuple[str, ...], length: SummaryLength) -> Any:
    line = words(length.sentence)
    point = form("Point", provision=(one_of(citable), ...), point=(line, ...))
    measures, money = list_of(point, length.measures, fewest=1), list_of(point, length.money)
    return form("Briefing", purpose=(line, ...), measures=measures, money=money, affected=(line, ...))


def _summary_in(reply: Any, tagged: dict[str, Provision]) -> StructuredSummary:
    def points(given: Sequence[Any]) -> list[SummaryPoint]:
        found = []
        for text, tag in dict.fromkeys((each.point, each.provision) for each in given):
            cited = tagged[tag]
            found.append(
                SummaryPoint(text=text, provision=cited.key, section_key=cited.section.key, label=cited.label)
            )
        return found

    return StructuredSummary(
        purpose=reply.purpose,
        measures=points(reply.measures),
        money=points(reply.money),
        affected=reply.affected,
    )


def _checked(summary: StructuredSummary, working_text: WorkingText) -> StructuredSummary:
    texts = {provision.key: whole_with_marks(provision) for provision in working_text.provisions}
    whole = QuotationChecker([working_text.title, *texts.values()])
    summary.purpose = whole.check_figures(summary.purpose)
    summary.affected = whole.check_figures(summary.affected)
    for point in summary.points:
        point.text = QuotationChecker([working_text.title, texts[point.provision]]).check_figures(point.text)
    return summary
