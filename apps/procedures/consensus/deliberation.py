"""Rounds on one provision. Each round's winner is the next round's text."""

from apps.amendments.draft import Draft
from apps.bills.provisions import Provision
from apps.personas.sampling import panels
from apps.procedures.consensus.context import ConsensusContext
from apps.procedures.consensus.record import FirstReading, Rating, Round
from apps.procedures.consensus.rounds import RoundRunner
from apps.procedures.consensus.rules import ending_of


class ProvisionDeliberator:
    """The rounds on one provision, which it holds until a rule ends them."""

    def __init__(self, context: ConsensusContext, provision: Provision, reading: FirstReading) -> None:
        self.draft = Draft.of(provision)
        self.rounds: list[Round] = []  # abridged
        self.proposals = self.breaches = self.self_rated = 0
        self._context = context
        self._objections = reading.objections  # to the draft as it stands

    @property
    def ending(self) -> str | None:
        return ending_of(self.rounds, self._context.settings.max_rounds) if self.draft.live else "struck"

    async def hold(self) -> None:
        context = self._context
        key = self.draft.provision.key
        speakers = context.stakeholders.speakers_on([key])[: context.settings.agents]
        spare_seats = context.settings.agents - len(speakers)
        draw = panels(context.members, max(spare_seats, 1), context.journal.random(f"{key}/panels"))
        while not self.ending:
            panel = [*speakers, *next(draw)[:spare_seats]]
            runner = RoundRunner(context, self.draft, len(self.rounds) + 1, panel, self._to_answer())
            if change := await runner.hold():
                self.draft = self.draft.apply(change, runner.round.source)
            if chosen := runner.round.chosen:
                self._objections = chosen.objections
            await self._close(runner.round)
        context.journal.emit(f"{key}/ending", "ending", {"provision": key, "ending": self.ending})

    def _to_answer(self) -> list[Rating]:
        """First those that a change could meet, and among them those whose support the chair needs."""
        needed = {each.people[0].id for each in self._context.stakeholders.groups if each.needed}
        return sorted(
            self._objections, key=lambda each: (each.could_be_met is False, each.rater not in needed)
        )

    async def _close(self, round_: Round) -> None:
        self.proposals += len(round_.candidates) - 1
        self.breaches += sum(bool(each.set_aside) for each in round_.candidates)
        for each in round_.candidates:
            self.self_rated += len({rating.rater for rating in each.ratings} & set(each.co_authors))
        self.rounds.append(round_.abridged())
        if self.rounds[-1] != round_:
            await self._context.journal.keep(round_.source, round_.model_dump_json())
