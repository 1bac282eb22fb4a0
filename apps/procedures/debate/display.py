"""A debate's proceedings as its page and the memo show them."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from apps.amendments.amendment import Amendment
from apps.procedures.debate.record import (
    CitablePassage,
    Claim,
    Exchange,
    Lookup,
    NegotiationTurn,
    Proceedings,
    Side,
    Term,
    Thesis,
)
from apps.procedures.interface import RunEvent
from apps.procedures.shared.displaying import amendment_numbers, timeline

STAGES = ("Framing", "Research", "Crossfire", "Negotiation")
LISTS = {"lookup": "lookups", "exchange": "crossfire", "turn": "turns"}
TOOLS = {
    "search_library": "Searched the library for",
    "search_bill": "Searched the bill for",
    "search_web": "Searched the web for",
    "read_provision": "Read",
    "read_page": "Read the page",
    "fetch": "Went back to",
    "list": "Turned a page of its summaries",
    "": "Lost a round",
}


class SideColumn(NamedTuple):
    """One side's column on the page: its thesis, its research and its questions."""

    side: Side
    thesis: Thesis
    claims: list[tuple[Claim, CitablePassage | None]]
    lookups: list[tuple[str, Lookup]]
    asked: list[Exchange]

    @property
    def supported(self) -> int:
        return sum(bool(claim.borne_out) for claim, _ in self.claims)


class ConsultedSource(NamedTuple):
    """A document or a page, by the best of its passages that were read."""

    passage: CitablePassage
    read: int
    by: list[Side]


class DebateDisplay:
    """A debate as its page and the memo show it."""

    linked = True

    def __init__(
        self,
        record: Proceedings,
        stage: int = len(STAGES) + 1,
        headline: str = "",
        amendments: Sequence[Amendment] = (),
    ) -> None:
        self.record = record
        self.stage = stage  # counted from 1
        self.headline = headline
        self.sides = {side.id: side for side in record.sides}
        self.terms = {term.key: term for term in record.terms}
        self._amendments = amendments

    @classmethod
    def from_events(cls, events: Iterable[RunEvent]) -> "DebateDisplay":
        fields: dict[str, Any] = {name: [] for name in LISTS.values()}
        theses: dict[str, dict[str, Any]] = {}
        for kind, data in events:
            if kind == "stage":
                fields |= data
            elif kind == "thesis":
                theses[data["thesis"]["side"]] = data
            elif kind in LISTS:
                fields[LISTS[kind]].append(data)
        fields["theses"] = [each["thesis"] for each in theses.values()]
        fields["passages"] = [passage for each in theses.values() for passage in each["passages"]]
        return cls(
            Proceedings.model_validate(fields), fields.get("stage", 1), fields.get("headline", "Starting.")
        )

    @property
    def timeline(self) -> list[tuple[str, str]]:
        return timeline(STAGES, self.stage - 1)

    @cached_property
    def columns(self) -> list[SideColumn]:
        record = self.record
        columns = []
        passages = {(each.side, each.tag): each for each in record.passages}
        for side in record.sides:
            thesis = next((each for each in record.theses if each.side == side.id), Thesis(side=side.id))
            claims = [(claim, passages.get((side.id, claim.source))) for claim in thesis.evidence]
            lookups = [(TOOLS[each.tool], each) for each in record.lookups if each.side == side.id]
            asked = sorted(
                (each for each in record.crossfire if each.asker == side.id), key=lambda each: each.key
            )
            columns.append(SideColumn(side, thesis, claims, lookups, asked))
        return columns

    @property
    def drafted(self) -> list[tuple[Term, list[int]]]:
        """Each with the numbers of its amendments."""
        return [(term, amendment_numbers(key, self._amendments)) for key, term in self.terms.items()]

    @property
    def unagreed(self) -> list[NegotiationTurn]:
        proposals = [turn for turn in self.record.turns if turn.terms]
        return proposals[:-1] if self.terms else proposals

    @cached_property
    def consulted(self) -> list[ConsultedSource]:
        """The most credible first."""

        def score(passage: CitablePassage) -> int:
            return passage.credibility.score if passage.credibility else 0

        by_source: dict[str, list[CitablePassage]] = {}
        for each in self.record.passages:
            if each.credibility:
                source = each.address if each.on_the_web else each.address.partition("?")[0]
                by_source.setdefault(source, []).append(each)
        found = []
        for passages in by_source.values():
            readers = [self.sides[side] for side in dict.fromkeys(each.side for each in passages)]
            read = len({each.text for each in passages})
            found.append(ConsultedSource(max(passages, key=score), read, readers))
        return sorted(found, key=lambda each: -score(each.passage))
