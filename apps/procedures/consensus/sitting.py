"""Rounds on one provision. Each round's winner is the next round's text."""

from apps.amendments.draft import Draft
from apps.bills.provisions import Provision
from apps.personas.sampling import panels
from apps.procedures.consensus.contest import Contest
from apps.procedures.consensus.record import Round
from apps.procedures.consensus.rules import ending_of
from apps.procedures.consensus.stage import Stage


class Sitting:
    def __init__(self, stage: Stage, provision: Provision) -> None:
        self.draft = Draft.of(provision)
        self.rounds: list[Round] = []
        self._stage = stage

    @property
    def ending(self) -> str | None:
        return ending_of(self.rounds, self._stage.settings.max_rounds) if self.draft.live else "struck"

    async def hold(self) -> None:
        stage, key = self._stage, self.draft.provision.key
        draw = panels(stage.members, stage.settings.agents, stage.journal.random(f"{key}/panels"))
        while not self.ending:
            contest = Contest(stage, self.draft, len(self.rounds) + 1, next(draw))
            if change := await contest.hold():
                self.draft = self.draft.apply(change, contest.round.source)
            self.rounds.append(contest.round)
        stage.journal.emit(f"{key}/ending", "ending", {"provision": key, "ending": self.ending})
