"""What a fresh panel made of an amendment, or of several together."""

import math
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from pydantic import BaseModel

Verdict = Literal["confirmed", "unconfirmed", "harmful", "untested"]
SMALLEST_NAMED = 5  # raters in a group that a summary singles out
CLEAR_MOVE = 0.1  # in a group's mean rating, below which it is said neither to gain nor to lose


class GroupGain(BaseModel):
    """How much one group's mean rating rose with the change."""

    group: str
    raters: int
    gain: float
    after: float  # their mean rating of the amended text

    @property
    def before(self) -> float:
        return round(self.after - self.gain, 9)

    @property
    def comes_over(self) -> bool:
        return self.before < 0 < self.after


class Objection(BaseModel):
    """One rater's reason for liking the amended text less, or for opposing it still."""

    persona: str
    loss: float
    rating: float
    reason: str
    call: str = ""  # its key in the journal


class Tally(NamedTuple):
    """How many raters were for, against, undecided or without an answer."""

    in_favour: int
    against: int
    undecided: int
    no_answer: int


class Controls(BaseModel):
    """What the same panel made of the unchanged text a second time, and of a plainly harmful change."""

    drift: float | None  # how far their mean moved on being asked twice; None if too few answered
    rated_harm: int  # those who rated the text both with the harm and without
    rejected_harm: int
    harm_rejected: bool  # by enough of them
    again: dict[str, float | None]  # each rater's ratings, as in `PanelRatings`
    harmed: dict[str, float | None]
    calls: tuple[str, str]  # where the ratings are in the journal: the second asking, and the harm


class PanelRatings(BaseModel):
    """One fresh panel's ratings of a text with a change and without, and the verdict on them."""

    asked: int
    paired: int  # those who rated the text both with the change and without
    of_stakeholders: bool = False  # its groups are then stakes, and it is no sample of anyone
    verdict: Verdict = "untested"
    doubt: str = ""  # why the verdict is not what the interval alone would give
    controls: Controls | None = None  # a test stored by an earlier version has none
    gain: float | None = None
    low: float | None = None
    high: float | None = None
    gainers: int = 0
    losers: int = 0
    groups: list[GroupGain] = []  # the worst off first
    objection: Objection | None = None
    differences: dict[str, float] = {}  # by rater
    holdouts: list[Objection] = []  # those most against the text even as amended
    panel: list[str] = []
    # Where each part's ratings are in the journal: as printed, and as amended.
    calls: list[tuple[str, str]] = []
    before: dict[str, float | None] = {}  # None for a rater who could not tell; absent for no answer
    after: dict[str, float | None] = {}

    @property
    def verdict_today(self) -> Verdict:
        """For advice. A test that an earlier version stored keeps its verdict, but had no controls."""
        return "untested" if self.verdict == "confirmed" and self.controls is None else self.verdict

    @property
    def tallies(self) -> dict[str, Tally]:
        return {"As printed": self._tally(self.before), "As amended": self._tally(self.after)}

    @property
    def gaining(self) -> GroupGain | None:
        gainers = (group for group in self.groups if group.gain > 0)
        return next(iter(self._clearest(gainers, lambda group: group.gain - (self.gain or 0))), None)

    @property
    def losing(self) -> GroupGain | None:
        losers = (group for group in self.groups if group.gain < 0)
        return next(iter(self._clearest(losers, lambda group: (self.gain or 0) - group.gain)), None)

    @property
    def opposed(self) -> list[GroupGain]:
        return self._clearest((group for group in self.groups if group.after < 0), lambda group: -group.after)

    @property
    def won(self) -> list[GroupGain]:
        """The stakeholders who like the text better for it, the most pleased first."""
        return [each for each in reversed(self.groups) if self.of_stakeholders and each.gain >= CLEAR_MOVE]

    @property
    def lost(self) -> list[GroupGain]:
        return [each for each in self.groups if self.of_stakeholders and each.gain <= -CLEAR_MOVE]

    def _tally(self, ratings: dict[str, float | None]) -> Tally:
        values = [value or 0 for value in ratings.values()]
        in_favour, against = sum(value > 0 for value in values), sum(value < 0 for value in values)
        return Tally(in_favour, against, len(values) - in_favour - against, self.asked - len(values))

    def _clearest(
        self, groups: Iterable[GroupGain], measure: Callable[[GroupGain], float]
    ) -> list[GroupGain]:
        """Weighed by size, since among thirty traits a tiny group is nearly always the extreme by chance."""
        named = (group for group in groups if self.of_stakeholders or group.raters >= SMALLEST_NAMED)
        return sorted(named, key=lambda group: -measure(group) * math.sqrt(group.raters))


class Confirmation(PanelRatings):
    """The test that decides. If stakeholders gave it, the public's ratings are kept apart beside it."""

    public: PanelRatings | None = None

    @property
    def panels(self) -> list[PanelRatings]:
        return [self, self.public] if self.public else [self]

    @property
    def lacks_answers(self) -> bool:
        return any(tally.no_answer for panel in self.panels for tally in panel.tallies.values())
