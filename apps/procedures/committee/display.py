"""A committee's minutes as its page and the memo show them."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import combinations
from statistics import fmean
from typing import Any, NamedTuple, get_args

from apps.amendments.amendment import Amendment
from apps.procedures.committee.counting import VERDICTS, scores_on
from apps.procedures.committee.record import (
    Ballot,
    Bench,
    CommitteeSeat,
    Condition,
    CriterionScore,
    Minutes,
    Speech,
)
from apps.procedures.interface import RunEvent
from apps.procedures.shared.displaying import amendment_numbers
from apps.render.charts import BarPair, paired_chart

LISTS = {"ballot": "ballots", "speech": "speeches"}


class ScoreCell(NamedTuple):
    """One member's first and final score on one criterion."""

    criterion: str
    first: CriterionScore | None
    final: CriterionScore | None

    @property
    def move(self) -> int:
        first, final = (mark.score if mark else None for mark in (self.first, self.final))
        return final - first if first and final else 0


class MemberRow(NamedTuple):
    """One member's row in the table of scores."""

    seat: CommitteeSeat
    first: Ballot | None
    final: Ballot | None
    cells: list[ScoreCell]
    silent: list[int]  # the rounds in which they gave no answer
    persuader: Speech | None

    @property
    def moves(self) -> list[ScoreCell]:
        return [cell for cell in self.cells if cell.move]


class CriterionMean(NamedTuple):
    """One bench's mean scores on a criterion, first and final, with how many members scored each time."""

    criterion: str
    first: float | None
    final: float | None
    scored: tuple[int, int]


class BenchResults(NamedTuple):
    """The scores and verdicts of one bench: the experts, the stakeholders or the residents."""

    name: str
    rows: list[MemberRow]
    means: list[CriterionMean]
    verdicts: list[tuple[str, int]]


class Gap(NamedTuple):
    """The criterion on which two benches end furthest apart, with their means."""

    criterion: str
    bench: str
    mean: float
    other_bench: str
    other_mean: float


class CommitteeDisplay:
    """A committee's run as its page and the memo show it."""

    def __init__(
        self, minutes: Minutes, headline: str = "", amendments: Sequence[Amendment] = (), linked: bool = True
    ) -> None:
        self.minutes = minutes
        self.headline = headline
        self.linked = linked  # to the print, which a mediator's draft is not
        self.seats = {seat.id: seat for seat in minutes.members}
        self.speeches = {speech.key: speech for speech in minutes.speeches}
        self._amendments = amendments

    @classmethod
    def from_events(cls, events: Iterable[RunEvent]) -> "CommitteeDisplay":
        fields: dict[str, Any] = {"ballots": [], "speeches": [], "missing": []}
        linked = True
        for kind, data in events:
            if kind == "stage":
                fields |= data
            elif kind == "missing":
                fields["missing"].append(data["key"])
            elif kind in LISTS:
                fields[LISTS[kind]].append(data)
            elif kind == "starting_text":
                linked = False
        return cls(Minutes.model_validate(fields), fields.get("headline", "Starting."), linked=linked)

    @cached_property
    def sides(self) -> list[BenchResults]:
        benches = ([row for row in self.rows if row.seat.bench == bench] for bench in get_args(Bench))
        return [self._side(rows) for rows in benches if rows]

    @cached_property
    def rows(self) -> list[MemberRow]:
        ballots = {ballot.key: ballot for ballot in self.minutes.ballots}
        rows = []
        for seat in self.minutes.members:
            first, final = (ballots.get(f"round{round_}/{seat.id}") for round_ in (1, 3))
            cells = [
                ScoreCell(name, first.marks[n] if first else None, final.marks[n] if final else None)
                for n, name in enumerate(self.minutes.criteria)
            ]
            silent = [round_ for round_ in (1, 3) if f"round{round_}/{seat.id}" in self.minutes.missing]
            persuader = self.speeches.get(final.persuaded_by) if final else None
            rows.append(MemberRow(seat, first, final, cells, silent, persuader))
        return rows

    @property
    def from_summary(self) -> bool:
        return any(ballot.read for ballot in self.minutes.ballots)

    @property
    def voted(self) -> bool:
        return any(row.final for row in self.rows)

    @property
    def incomplete(self) -> bool:
        unsure = (mark.score is None for ballot in self.minutes.ballots for mark in ballot.marks)
        return any(row.silent for row in self.rows) or any(unsure)

    @cached_property
    def movers(self) -> list[MemberRow]:
        """Those who moved furthest first."""
        return sorted(
            (r for r in self.rows if r.moves), key=lambda r: -sum(abs(cell.move) for cell in r.moves)
        )

    @property
    def chart(self) -> str:
        pairs = [
            BarPair(f"{mean.criterion}: {side.name.lower()}", mean.first, mean.final)
            for means in zip(*(side.means for side in self.sides), strict=True)
            for side, mean in zip(self.sides, means, strict=True)
        ]
        return paired_chart(pairs, names=("Round 1", "Round 3"), x="Mean score", span=(1, 10))

    @property
    def gap(self) -> Gap | None:
        gaps = [
            Gap(mine.criterion, one.name, mine.final, other.name, theirs.final)
            for one, other in combinations(self.sides, 2)
            for mine, theirs in zip(one.means, other.means, strict=True)
            if mine.final and theirs.final and mine.final != theirs.final
        ]
        return max(gaps, key=lambda gap: abs(gap.mean - gap.other_mean), default=None)

    @property
    def threads(self) -> list[tuple[Speech, list[Speech]]]:
        """Each speech that answers none, with the answers to it."""
        order = {seat: place for place, seat in enumerate(self.seats)}
        speeches = sorted(
            self.minutes.speeches, key=lambda each: (each.wave, each.criterion, order[each.member])
        )
        return [(s, [each for each in speeches if each.answers == s.key]) for s in speeches if not s.answers]

    @property
    def unspoken(self) -> list[CommitteeSeat]:
        keys = [key for key in self.minutes.missing if key.startswith("round2/")]
        return [seat for seat in self.minutes.members if any(key.endswith(f"/{seat.id}") for key in keys)]

    @cached_property
    def conditions(self) -> dict[str, Condition]:
        return (
            {each.key: each for each in self.minutes.synthesis.conditions} if self.minutes.synthesis else {}
        )

    @property
    def drafted(self) -> list[tuple[Condition, list[int]]]:
        """Each with the numbers of its amendments."""
        return [(each, amendment_numbers(key, self._amendments)) for key, each in self.conditions.items()]

    def _side(self, rows: list[MemberRow]) -> BenchResults:
        first = [row.first for row in rows if row.first]
        final = [row.final for row in rows if row.final]
        means = []
        for name in self.minutes.criteria:
            before, after = scores_on(name, first), scores_on(name, final)
            was, now = (fmean(scores) if scores else None for scores in (before, after))
            means.append(CriterionMean(name, was, now, (len(before), len(after))))
        verdicts = [
            (str(verdict), sum(ballot.verdict == verdict for ballot in final)) for verdict in VERDICTS
        ]
        return BenchResults(f"{rows[0].seat.bench.capitalize()}s", rows, means, verdicts)
