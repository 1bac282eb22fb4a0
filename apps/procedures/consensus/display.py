"""The run as pages and reports show it, built from its events so far or from its result."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean

from apps.personas.groups import in_order
from apps.procedures.consensus.first_reading import most_contested
from apps.procedures.consensus.penalty import HIGHEST
from apps.procedures.consensus.record import (
    Candidate,
    ConsensusOutcome,
    Deliberation,
    FirstReading,
    PanelSeat,
    Round,
)
from apps.procedures.consensus.rules import PATIENCE
from apps.procedures.interface import RunEvent
from apps.render.charts import Bar, ChartPoint, bar_chart, line_chart

ENDINGS = {
    "converged": "The panel converged",
    "stalled": "Three rounds brought no gain",
    "out_of_rounds": "The rounds ran out before the panel converged",
    "struck": "The whole provision was struck",
    "no_quorum": "No round had a quorum, so nothing was decided",
}
SHOWN_READINGS = 10
IN_THE_MEMO = 6
VIEWS = {"reading": "map", "personas": "personas", "penalty": "penalty"}


@dataclass
class ProvisionRounds:
    """One provision's rounds."""

    about: Deliberation
    rounds: list[Round] = field(default_factory=list)

    @property
    def ending(self) -> str:
        if not self.about.ending:
            return ""
        if self.decided and not any(round_.weighed for round_ in self.rounds):
            return "Every proposal in a round with a quorum breached the brief, so the text went unchallenged"
        if self.about.ending == "stalled" and not all(each.weighed for each in self.rounds[-PATIENCE:]):
            return "It ended after three rounds with no gain, not all of which could weigh a proposal"
        return ENDINGS[self.about.ending]

    @property
    def closed(self) -> list[Round]:
        return [round_ for round_ in self.rounds if round_.closed]

    @property
    def decided(self) -> list[Round]:
        return [round_ for round_ in self.rounds if round_.winner]

    @property
    def chart(self) -> str:
        points = [
            ChartPoint(series, round_.number, candidate.score)
            for round_ in self.decided
            for series, candidate in (("Winner", round_.chosen), ("Text before the round", round_.unchanged))
            if candidate and candidate.score is not None
        ]
        return line_chart(points, x="Round", y="Score") if points else ""


@dataclass
class ConsensusDisplay:
    """A consensus run as its page and the memo show it."""

    headline: str = ""
    starting_text: list[str] = field(default_factory=list)
    provisions: int = 0
    seats: dict[str, PanelSeat] = field(default_factory=dict)
    readings: list[FirstReading] = field(default_factory=list)
    threads: dict[str, ProvisionRounds] = field(default_factory=dict)
    part: str = ""
    view: str = ""  # the template of a part that is not a provision

    @property
    def ranked(self) -> list[FirstReading]:
        return most_contested(self.readings)

    @property
    def shown_readings(self) -> list[FirstReading]:
        return self.ranked[:SHOWN_READINGS]

    @property
    def weakest(self) -> list[FirstReading]:
        return self.ranked[:IN_THE_MEMO]

    @property
    def objected_to(self) -> list[FirstReading]:
        return [reading for reading in self.readings if reading.objection]

    @property
    def by_stake(self) -> bool:
        return any(reading.stakeholders for reading in self.readings)

    @property
    def support_chart(self) -> str:
        bars = [
            Bar(each.title.partition(":")[0], each.lowest_score)
            for each in self.weakest
            if each.lowest_score is not None
        ]
        return bar_chart(bars, x="Score in the first reading") if len(bars) > 1 else ""

    @property
    def findings(self) -> list[tuple[str, int]]:
        return sorted(
            Counter(each.finding for each in self.readings).items(), key=lambda each: in_order(each[0])
        )

    @property
    def make_up(self) -> list[tuple[str, int]]:
        return sorted(
            Counter(seat.group for seat in self.seats.values()).items(), key=lambda each: in_order(each[0])
        )

    @property
    def runners_up(self) -> list[tuple[Round, Candidate]]:
        """The best losing proposal on each provision, the strongest first."""
        found = []
        for thread in self.threads.values():
            losers = [
                (round_, candidate)
                for round_ in thread.decided
                for candidate in round_.contenders
                if candidate.author and candidate.id != round_.winner
            ]
            if losers:
                found.append(max(losers, key=_score))
        return sorted(found, key=_score, reverse=True)[:IN_THE_MEMO]

    @property
    def set_aside(self) -> list[tuple[Round, Candidate]]:
        """The first proposal on each provision that breached the brief."""
        found = []
        for thread in self.threads.values():
            breaches = [
                (round_, each) for round_ in thread.rounds for each in round_.candidates if each.set_aside
            ]
            found += breaches[:1]
        return found[:IN_THE_MEMO]

    @cached_property
    def groups(self) -> list[str]:
        return sorted(
            {self.seats[rating.rater].group for each in self.readings for rating in each.ratings},
            key=in_order,
        )

    @property
    def map(self) -> list[tuple[FirstReading, list[float | None]]]:
        """Every provision, the most contested first, with the mean rating of each group of the public."""

        def mean(reading: FirstReading, group: str) -> float | None:
            values = [rating.value for rating in reading.ratings if self.seats[rating.rater].group == group]
            return fmean(values) if values else None

        ordered = most_contested(sorted(self.readings, key=lambda reading: reading.position))
        return [(reading, [mean(reading, group) for group in self.groups]) for reading in ordered]

    @property
    def turning_points(self) -> list[float]:
        rounds = (round_ for thread in self.threads.values() for round_ in thread.decided)
        return sorted({round(lead.start, 2) for round_ in rounds for lead in round_.leads[1:]})

    @property
    def penalties(self) -> list[str]:
        return [f"{each:g}" for each in sorted({round_.penalty for round_ in self.sources.values()})]

    @property
    def highest_penalty(self) -> float:
        return max([HIGHEST, *(round_.penalty for round_ in self.sources.values())])

    @cached_property
    def sources(self) -> dict[str, Round]:
        return {round_.source: round_ for thread in self.threads.values() for round_ in thread.rounds}

    def focused(self, part: str) -> "ConsensusDisplay":
        """`part` is a provision's key, one of the `VIEWS`, or empty for an overview."""
        if part in VIEWS:
            self.view = f"consensus/{VIEWS[part]}.html"
        elif part:
            self.threads = {part: self.threads[part]}
        self.part = part
        return self


def from_outcome(outcome: ConsensusOutcome) -> ConsensusDisplay:
    display = ConsensusDisplay(
        starting_text=outcome.starting_text or [],
        provisions=len(outcome.first_reading),
        seats={seat.id: seat for seat in outcome.personas},
        readings=outcome.first_reading,
        threads={each.provision: ProvisionRounds(each) for each in outcome.deliberations},
    )
    for round_ in outcome.rounds:
        display.threads[round_.provision].rounds.append(round_)
    return display


def from_events(events: Iterable[RunEvent]) -> ConsensusDisplay:
    display = ConsensusDisplay()
    for kind, data in events:
        match kind:
            case "stage":
                display.headline = data["headline"]
            case "starting_text":
                display.starting_text = data["clauses"]
            case "first_reading":
                display.headline = data["headline"]
                display.provisions = data["provisions"]
            case "seats":
                display.seats |= {
                    seat["id"]: PanelSeat(**seat) for seat in data["seats"] if seat["id"] not in display.seats
                }
            case "reading":
                display.readings.append(FirstReading(**data))
            case "agenda":
                display.threads = {
                    d["provision"]: ProvisionRounds(Deliberation(**d)) for d in data["deliberations"]
                }
            case "round":
                display.headline = data["headline"]
                display.threads[data["round"]["provision"]].rounds.append(Round(**data["round"]))
            case "proposal" | "ratings":
                _place(
                    display.threads[data["provision"]].rounds[data["number"] - 1],
                    Candidate(**data["candidate"]),
                )
            case "decision":
                round_ = Round(**data["round"])
                display.threads[round_.provision].rounds[round_.number - 1] = round_
            case "ending":
                display.threads[data["provision"]].about.ending = data["ending"]
    return display


def _place(round_: Round, candidate: Candidate) -> None:
    others = [each for each in round_.candidates if each.id != candidate.id]
    round_.candidates = sorted([*others, candidate], key=lambda each: int(each.id[1:]))


def _score(entry: tuple[Round, Candidate]) -> float:
    _, candidate = entry
    return candidate.score or 0
