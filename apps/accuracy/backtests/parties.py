"""Each party looks up its earlier votes and then votes on a motion, as in a plenary but with no debate."""

import asyncio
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
from apps.personas.importing.interface import some
from apps.procedures.interface import CallBatch, Estimate
from apps.procedures.plenary.single_question import can_be_put, motion_as_put, vote_without_debate
from apps.procedures.shared.persona_evidence import passages_for
from apps.procedures.shared.rating.direct import OPINION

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
        self, votes: RecordedVotes, chamber: ChamberSnapshot, window: int, items: int, voters: int, seed: int
    ) -> None:
        # Recorded positions may have been taken after these votes, or from them.
        bare = [party.model_copy(update={"positions": ""}) for party in chamber.parties]
        self._chamber = chamber.model_copy(update={"parties": bare})
        self._votes = votes
        self._window = window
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
        if long := len(motions) - len(fit):
            self.notices.append(f"{long:,} motions are too long for this model, and could not be drawn.")

    def estimate(self) -> Estimate:
        calls = len(self.pairs)
        put = sum(len(_as_put(self._votes.held_out[item])) for item, _ in self.pairs) // calls
        informed = TASK + put + LONGEST_SUBJECT * passages_for(self._window)
        batches = [
            CallBatch(calls, calls, OPENING, TASK, 60),
            CallBatch(calls, calls, OPENING, informed, OPINION),
        ]
        sent = "The motions, the parties' outlooks and some of their earlier votes. No vote being predicted."
        return Estimate(batches, 2, 2, sent)

    async def prepare(self, scopes: Scopes) -> None:
        self._library = await asyncio.to_thread(
            EarlierVotesLibrary, self._votes.record, self._chamber.language
        )

    async def predict(self, journal: Journal, item: int, voter: int) -> float | None:
        motion = self._votes.held_out[item]
        _, party = self._seated[voter]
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
