"""Rounds on one provision. Each round's winner is the next round's text."""

from collections.abc import Sequence

from apps.amendments.draft import Change, Draft
from apps.bills.provisions import Provision
from apps.journal.interface import Journal, together
from apps.personas.persona import Member
from apps.personas.sampling import panels
from apps.procedures.consensus.asking import Floor
from apps.procedures.consensus.record import UNCHANGED, Candidate, Round
from apps.procedures.consensus.rules import decide, ending_of
from apps.procedures.consensus.seating import Seating
from apps.procedures.consensus.settings import ConsensusSettings
from apps.procedures.interface import Setup
from apps.procedures.matter import Matter


class Sitting:
    def __init__(
        self, journal: Journal, setup: Setup[ConsensusSettings], matter: Matter, provision: Provision
    ) -> None:
        self.draft = Draft.of(provision)
        self.rounds: list[Round] = []
        self._journal = journal
        self._settings = setup.settings
        self._matter = matter
        self._provision = provision
        self._panels = panels(setup.members, setup.settings.agents, journal.random(f"{provision.key}/panels"))

    @property
    def ending(self) -> str | None:
        return ending_of(self.rounds, self._settings.max_rounds) if self.draft.live else "struck"

    async def hold(self, seating: Seating) -> None:
        while not self.ending:
            panel = next(self._panels)
            seating.seat(panel)
            self.rounds.append(await self._round(panel))
        key = self._provision.key
        self._journal.emit(f"{key}/ending", "ending", {"provision": key, "ending": self.ending})

    async def _round(self, panel: Sequence[Member]) -> Round:
        round_ = Round(
            section=self._provision.section.number,
            provision=self._provision.key,
            number=len(self.rounds) + 1,
            penalty=self._settings.penalty,
            panel=[member.id for member in panel],
        )
        name = f"{self._provision.label}, round {round_.number}"
        self._journal.emit(round_.source, "round", {"round": round_.model_dump(), "headline": f"{name}."})
        floor = Floor(self._journal, self._matter, self.draft)
        changes: dict[str, Change] = {}

        async def propose(number: int, author: Member) -> Candidate | None:
            proposal = await floor.propose(f"{round_.source}/propose/{author.id}", author)
            if proposal is None:
                return None
            change, reason = proposal
            place, redline = floor.draft.place(change), floor.draft.redline(change)
            candidate = Candidate(
                id=f"c{number}", author=author.id, reason=reason, place=place, redline=redline
            )
            changes[candidate.id] = change
            self._tell(round_, candidate, "proposal", headline=f"{author.name} proposes a change: {place}.")
            return await rate(candidate, change)

        async def rate(candidate: Candidate, change: Change | None) -> Candidate:
            raters = [member for member in panel if member.id != candidate.author]
            poll = await floor.poll(f"{round_.source}/rate", raters, change, f"/{candidate.id}")
            candidate = candidate.model_copy(update=dict(poll.scored(round_.penalty)))
            self._tell(round_, candidate, "ratings")
            return candidate

        # Proposals are asked for first, so that they are the first thing a slow model shows.
        proposals = [propose(number, author) for number, author in enumerate(panel, 1)]
        *proposed, unchanged = await together([*proposals, rate(Candidate(id=UNCHANGED, author=None), None)])
        round_.candidates = [candidate for candidate in (unchanged, *proposed) if candidate]
        round_.winner, round_.problem = decide(round_)
        if round_.winner in changes:
            self.draft = self.draft.apply(changes[round_.winner], round_.source)
        won = "a change wins." if round_.winner in changes else "the text stands."
        decision = round_.model_dump(include={"provision", "number", "winner", "problem"})
        headline = f"{name}: {won if round_.winner else 'no quorum.'}"
        self._journal.emit(f"{round_.source}/decision", "decision", {**decision, "headline": headline})
        return round_

    def _tell(self, round_: Round, candidate: Candidate, kind: str, **more: str) -> None:
        data = {"provision": round_.provision, "number": round_.number, "candidate": candidate.model_dump()}
        self._journal.emit(f"{round_.source}/{kind}/{candidate.id}", kind, data | more)
