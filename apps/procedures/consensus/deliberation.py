"""Rounds on one provision. Each round's winner is the next round's text."""

from apps.amendments.draft import Draft
from apps.bills.provisions import Provision
from apps.personas.sampling import panels
from apps.procedures.consensus.context import ConsensusContext
from apps.procedures.consensus.record import Round
from apps.procedures.consensus.rounds import RoundRunner
from apps.procedures.consensus.rules import ending_of


class ProvisionDeliberator:
    def __init__(self, stage: ConsensusContext, provision: Provision) -> None:
        self.draft = Draft.of(provision)
        self.rounds: list[Round] = []  # abridged
        self.proposals = self.breaches = self.self_rated = 0
        self._stage = stage

    @property
    def ending(self) -> str | None:
        return ending_of(self.rounds, self._stage.settings.max_rounds) if self.draft.live else "struck"

    async def hold(self) -> None:
        stage = self._stage
        key = self.draft.provision.key
        draw = panels(stage.members, stage.settings.agents, stage.journal.random(f"{key}/panels"))
        while not self.ending:
            contest = RoundRunner(stage, self.draft, len(self.rounds) + 1, next(draw))
            if change := await contest.hold():
                self.draft = self.draft.apply(change, contest.round.source)
            await self._close(contest.round)
        stage.journal.emit(f"{key}/ending", "ending", {"provision": key, "ending": self.ending})

    async def _close(self, round_: Round) -> None:
        self.proposals += len(round_.candidates) - 1
        self.breaches += sum(bool(each.set_aside) for each in round_.candidates)
        for each in round_.candidates:
            self.self_rated += len({rating.rater for rating in each.ratings} & set(each.co_authors))
        self.rounds.append(round_.abridged())
        if self.rounds[-1] != round_:
            await self._stage.journal.keep(round_.source, round_.model_dump_json())
