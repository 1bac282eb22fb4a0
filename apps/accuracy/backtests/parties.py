"""Each party looks up its earlier votes and then votes on a motion, as in a plenary but with no debate.

A small model's party takes the side of its stake in the motion, as it would on an amendment.
"""

import asyncio
from collections import Counter
from typing import TYPE_CHECKING

from apps.accuracy.backtests.content import RecordedVotes, VotedMotion
from apps.accuracy.backtests.record import EarlierVotesLibrary
from apps.accuracy.backtests.simulation import NO_SIDE, Simulation, drawn
from apps.accuracy.fitness.cases import made_up_text
from apps.accuracy.scopes import Scopes
from apps.chambers.snapshot import ChamberSnapshot, PartySnapshot
from apps.evidence.interface import Library, NoLibrary, folded
from apps.evidence.voting_records import LONGEST_SUBJECT
from apps.journal.interface import Journal
from apps.llm.interface import ModelSpec
from apps.personas.importing.interface import some
from apps.procedures.interface import CallBatch, Estimate
from apps.procedures.plenary.single_question import can_be_put, motion_as_put, vote_without_debate
from apps.procedures.shared.persona_evidence import passages_for
from apps.procedures.shared.rating import raters_for
from apps.procedures.shared.rating.calls import RatingCalls
from apps.procedures.shared.rating.direct import OPINION
from apps.procedures.shared.rating.whole_bill import BillImpact, impact_calls
from apps.procedures.shared.working_text import WorkingText

if TYPE_CHECKING:
    from apps.accuracy.backtests.scoring import Array, RealAnswers

# Usual lengths in characters, for estimates.
OPENING = 1_300
TASK = 900

SIDES = {"for": 1.0, "against": 0.0, "absent": NO_SIDE}


class PartySimulation(Simulation):
    """A backtest that predicts how a chamber's parties voted on recorded motions."""

    kind = "votes"

    def __init__(
        self,
        votes: RecordedVotes,
        chamber: ChamberSnapshot,
        spec: ModelSpec,
        items: int,
        voters: int,
        seed: int,
    ) -> None:
        # Recorded positions may have been taken after these votes, or from them.
        bare = [party.model_copy(update={"positions": ""}) for party in chamber.parties]
        self._chamber = chamber.without_roll_calls().model_copy(update={"parties": bare})
        self._votes = votes
        self._window = window = spec.window
        self._two_step = spec.two_step
        self._impacts: dict[int, BillImpact] = {}
        self._library: Library = NoLibrary()
        named = {folded(name): party for party in bare for name in (*party.aliases, party.name)}
        seated = {name: named[folded(name)] for name in votes.parties if folded(name) in named}
        self._seated: list[tuple[str, PartySnapshot]] = sorted(
            seated.items(), key=lambda each: -each[1].seats
        )
        motions = votes.held_out
        fit = [n for n, each in enumerate(motions) if can_be_put(_as_put(each), window)]
        chosen = drawn(fit, items, f"{seed}/motions")
        largest = self._seated[:voters]
        self.pairs = [
            (item, voter)
            for item in chosen
            for voter, (name, _) in enumerate(largest)
            if motions[item].parties.get(name) in ("for", "against")
        ]
        parties = f"the {len(largest)} largest of {len(seated)}" if len(seated) > voters else len(largest)
        self.sample = f"{parties} parties on {len(chosen):,} of {len(motions):,} motions"
        self.notices = []
        if strangers := [name for name in votes.parties if name not in seated]:
            self.notices.append(f"{chamber.name} has no party called {some(strangers, 20, ', ')}.")
        if spec.two_step:
            self.notices.append(
                "Each party's side was worked out from its stake, and not from its earlier votes."
            )
        if long := len(motions) - len(fit):
            self.notices.append(f"{long:,} motions are too long for this model, and could not be drawn.")

    def estimate(self) -> Estimate:
        if self._two_step:
            return self._estimate_in_two_steps()
        calls = len(self.pairs)
        put = sum(len(_as_put(self._votes.held_out[item])) for item, _ in self.pairs) // calls
        informed = TASK + put + LONGEST_SUBJECT * passages_for(self._window)
        batches = [
            CallBatch(calls, calls, OPENING, TASK, 60),
            CallBatch(calls, calls, OPENING, informed, OPINION),
        ]
        sent = "The motions, the parties' outlooks and some of their earlier votes. No vote being predicted."
        return Estimate(batches, 2, 2, sent)

    def _estimate_in_two_steps(self) -> Estimate:
        batches = []
        for item, parties in Counter(item for item, _ in self.pairs).items():
            provisions = self._text_of(item).provisions
            batches += impact_calls(RatingCalls(("cheap", "strong"), provisions, 0), len(provisions), parties)
        return Estimate(batches, 2, 2, "The motions and the parties' outlooks. None of their votes.")

    def _text_of(self, item: int) -> WorkingText:
        motion = self._votes.held_out[item]
        return made_up_text("A motion", [motion.text or motion.subject])

    async def prepare(self, scopes: Scopes) -> None:
        if self._two_step:
            for item in sorted({item for item, _ in self.pairs}):
                raters = raters_for(scopes.within(f"item{item + 1}", item), self._text_of(item))
                self._impacts[item] = await BillImpact.of(raters, self._window)
            return
        self._library = await asyncio.to_thread(
            EarlierVotesLibrary, self._votes.record, self._chamber.language
        )

    async def predict(self, journal: Journal, item: int, voter: int) -> float | None:
        motion = self._votes.held_out[item]
        _, party = self._seated[voter]
        if self._two_step:
            member = next(each for each in self._chamber.members if each.id == party.id)
            stake = await self._impacts[item].stake_of(member, "champions")
            if stake is None:
                return None
            return float(stake.rating > 0) if stake.rating else NO_SIDE
        cast = await vote_without_debate(
            journal,
            self._chamber,
            party,
            _as_put(motion),
            working_text=made_up_text(motion.subject, ["A motion."]),
            library=self._library,
            window=self._window,
        )
        return SIDES[cast] if cast else None

    def baselines(self) -> tuple["RealAnswers", dict[str, "Array"]]:
        from apps.accuracy.backtests.baselines import of_votes  # slow to load

        return of_votes(self._votes, {name: party.seats for name, party in self._seated})


def _as_put(motion: VotedMotion) -> str:
    return motion_as_put(motion.text or motion.subject, motion.sponsor, motion.advice)
