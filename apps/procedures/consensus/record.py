"""What the procedure keeps of its work. Its events and its result are both made of these."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from apps.amendments.edits import RedlinePiece
from apps.procedures.consensus.penalty import LeadChange, ScoreLine, leads
from apps.procedures.interface import Outcome, RawRating, Unamended
from apps.procedures.shared.scoring import Rule, quorum, score

UNCHANGED = "c0"
SHOWN = 12  # proposals in a round, and ratings of each, that a page shows; the result has them all
Ending = Literal["converged", "stalled", "out_of_rounds", "struck", "no_quorum"]


class PanelSeat(BaseModel):
    """A persona who took part."""

    id: str
    name: str
    description: str
    group: str = ""

    def __str__(self) -> str:
        return self.name


class Rating(BaseModel):
    """One persona's rating of a text, from −1 to +1, with their reason."""

    rater: str
    value: float
    reason: str
    change: float | None = None  # of a proposal alone; `value` is then this plus their rating of the text
    passage: str | None = None  # what an objection in the first reading is to
    quotation: str | None = None
    could_be_met: bool | None = None  # whether a change could meet such an objection, if they said
    remedy: str = ""

    @property
    def prospect(self) -> str:
        """Whether a change could meet the objection, in a sentence. Empty if they did not say."""
        if self.could_be_met is None:
            return ""
        if not self.could_be_met:
            return "No change short of dropping it would meet this."
        return (
            f"A change could meet this: {self.remedy.rstrip('.')}."
            if self.remedy
            else "A change could meet this."
        )

    @property
    def as_asked(self) -> float:
        """The rating that the reason is for."""
        return self.value if self.change is None else self.change


class Poll(BaseModel):
    """The answers on one text. Each who was asked gave a rating, could not tell, or gave no answer."""

    asked: int = 0
    ratings: list[Rating] = []
    undecided: list[str] = []
    missing: list[str] = []
    score: float | None = None  # None below a quorum
    mean: float | None = None
    spread: float | None = None
    deviation: float = 0

    def add(self, more: "Poll") -> None:
        self.asked += more.asked
        self.ratings += more.ratings
        self.undecided += more.undecided
        self.missing += more.missing

    def rescore(
        self,
        rule: Rule,
        penalty: float,
        groups: Mapping[str, str] | None = None,
        among: Sequence[str] = (),
        needed: int = 0,
    ) -> None:
        self.score = self.mean = self.spread = None
        if len(self.ratings) >= (needed or quorum(self.asked)):
            own = [groups[rating.rater] for rating in self.ratings] if groups else []
            self.score, self.mean, self.spread, self.deviation = score(
                rule, [r.value for r in self.ratings], penalty, own, among
            )

    def raw(self, stage: str, subject: str, text: str) -> Iterator[RawRating]:
        for each in self.ratings:
            yield RawRating(stage, subject, text, each.rater, each.value, reason=each.reason)
        for rater in self.undecided:
            yield RawRating(stage, subject, text, rater, None, "could not tell")
        for rater in self.missing:
            yield RawRating(stage, subject, text, rater, None, "no answer")

    @property
    def rated(self) -> int:
        return self.answered - len(self.undecided)

    @property
    def answered(self) -> int:
        return self.asked - len(self.missing)

    @property
    def objections(self) -> list[Rating]:
        return sorted((each for each in self.ratings if each.as_asked < 0), key=lambda each: each.as_asked)

    @property
    def objection(self) -> Rating | None:
        return next(iter(self.objections), None)


class FirstReading(Poll):
    """The public's ratings of one provision as it is printed and, apart from those, the stakeholders'."""

    provision: str
    position: int
    section_key: str
    title: str
    examined: bool = False
    locked: bool = False
    stakeholders: Poll | None = None  # None if no group with a seat has a stake in it

    @property
    def objections(self) -> list[Rating]:
        return [*(self.stakeholders.objections if self.stakeholders else ()), *self.public_objections]

    @property
    def public_objections(self) -> list[Rating]:
        return super().objections

    @property
    def lowest_score(self) -> float | None:
        """The stakeholders' or the public's, by which provisions are ranked."""
        scores = (each.score for each in (self, self.stakeholders) if each)
        return min((each for each in scores if each is not None), default=None)

    @property
    def finding(self) -> str:
        if not self.examined:
            return "Not examined"
        count = len(self.objections)
        if count:
            return "1 objection" if count == 1 else f"{count} objections"
        return "No objection" if self.ratings else "No view"


class Candidate(Poll):
    """A text that stands in a round: a proposal, or the provision unchanged."""

    id: str
    author: str | None  # None for the unchanged text
    reason: str = ""
    place: str = ""
    redline: list[RedlinePiece] = []
    co_authors: list[str] = []  # others who proposed the same
    revises: str | None = None
    set_aside: str = ""  # how it breaches the brief
    unchecked: bool = False  # the check against the brief got no answer
    eliminated: bool = False  # by halving, so its score rests on fewer raters than the finalists'

    def abridged(self) -> Self:
        """With ratings evenly picked from the lowest to the highest."""
        if len(self.ratings) <= SHOWN:
            return self
        ranked = sorted(self.ratings, key=lambda rating: rating.value)
        picked = [ranked[round(n * (len(ranked) - 1) / (SHOWN - 1))] for n in range(SHOWN)]
        return self.model_copy(update={"ratings": picked})


class Round(BaseModel):
    """One round on one provision: who sat, what stood, and what won."""

    model_config = ConfigDict(serialize_by_alias=True, validate_by_name=True)

    section: str | None
    provision: str
    number: int
    penalty: float = Field(alias="lambda")
    rule: Rule = "cas"
    panel: list[str]
    candidates: list[Candidate] = []
    winner: str | None = None
    problem: str = ""  # why there is no winner
    unshown: int = Field(0, exclude_if=lambda count: not count)  # proposals left out of an abridged copy

    def abridged(self) -> Self:
        """The finalists come before the eliminated, and those before what was set aside."""

        foremost = {UNCHANGED, self.winner, *(lead.id for lead in self.leads)}

        def rank(each: Candidate) -> tuple[bool, bool, int, float]:
            return each.id not in foremost, each.eliminated, -each.asked, -(each.score or 0)

        shown = {each.id for each in sorted(self.candidates, key=rank)[: SHOWN + 1]}
        candidates = [each.abridged() for each in self.candidates if each.id in shown]
        return self.model_copy(
            update={"candidates": candidates, "unshown": len(self.candidates) - len(shown)}
        )

    @property
    def contenders(self) -> list[Candidate]:
        return [each for each in self.candidates if each.score is not None and not each.eliminated]

    @property
    def weighed(self) -> bool:
        """Whether it decided between the text and at least one proposal."""
        return bool(self.winner) and any(each.author for each in self.contenders)

    @property
    def halved(self) -> bool:
        return any(each.eliminated for each in self.candidates)

    @property
    def leads(self) -> list[LeadChange]:
        return leads([ScoreLine(each.id, each.mean or 0, each.deviation) for each in self.contenders])

    @property
    def margin(self) -> float:
        """Of the winner over the unchanged text."""
        scores = [each.score for each in (self.chosen, self.unchanged) if each and each.score is not None]
        return scores[0] - scores[-1] if scores else 0

    def candidate(self, id_: str | None) -> Candidate | None:
        return next((candidate for candidate in self.candidates if candidate.id == id_), None)

    @property
    def chosen(self) -> Candidate | None:
        return self.candidate(self.winner)

    @property
    def unchanged(self) -> Candidate | None:
        return self.candidate(UNCHANGED)

    @property
    def closed(self) -> bool:
        return bool(self.winner or self.problem)

    @property
    def silent(self) -> list[str]:
        """Those who gave no usable proposal."""
        authors = {seat for each in self.candidates for seat in (each.author, *each.co_authors)}
        return [seat for seat in self.panel if seat not in authors]

    @property
    def source(self) -> str:
        """How an amendment refers to this round."""
        return source_of(self.provision, self.number)


def source_of(provision: str, number: int) -> str:
    return f"{provision}/round{number}"


class Deliberation(BaseModel):
    """A provision that went on from the first reading, and how its rounds ended."""

    provision: str
    section_key: str
    title: str
    ending: Ending | None = None


class ConsensusOutcome(Outcome):
    """The result of a blind-rating consensus."""

    covered_as = "examined"

    personas: list[PanelSeat]
    confirmers: list[str]
    first_reading: list[FirstReading]
    deliberations: list[Deliberation]
    rounds: list[Round]

    @property
    def choosers(self) -> set[str]:
        return {seat.id for seat in self.personas} - set(self.confirmers)

    @property
    def rates_changes_alone(self) -> bool:
        """A run stored by an earlier version had each proposal rated together with the text."""
        ratings = (rating for round_ in self.rounds for each in round_.candidates for rating in each.ratings)
        return any(rating.change is not None for rating in ratings)

    @property
    def weighed(self) -> list[Deliberation]:
        """Those in which some round decided between the text and a proposal."""
        provisions = {round_.provision for round_ in self.rounds if round_.weighed}
        return [each for each in self.deliberations if each.provision in provisions]

    @property
    def unamended(self) -> Unamended:
        if not self.rounds:
            return Unamended("No provision was deliberated.")
        where = "Every" if all(each.winner for each in self.rounds) else "In the rounds with a quorum, every"
        if not self.weighed:
            return Unamended(f"{where} proposal breached the brief, so none was rated against the text.")
        if any(each.chosen and each.chosen.author for each in self.rounds):
            return Unamended("The changes that won a round were undone in later ones.")
        proposals = [each for round_ in self.rounds for each in round_.candidates if each.author]
        sentences = ["No proposal that was scored did better than the text as it stands."]
        if any(each.set_aside for each in proposals):
            sentences.append("Others breached the brief, and were not rated.")
        unscored = any(each.score is None and not each.set_aside for each in proposals)
        if unscored or not all(each.winner for each in self.rounds):
            sentences.append("For want of enough answers, some were never decided on.")
        return Unamended(" ".join(sentences), text_won=not unscored and self.weighed == self.deliberations)
