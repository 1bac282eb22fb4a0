"""One round: proposals are made, merged, screened and rated, and one text wins."""

from collections.abc import Sequence
from functools import cached_property
from statistics import fmean

from apps.amendments.draft import Draft, DraftChange
from apps.amendments.words import spaced
from apps.journal.interface import together
from apps.personas.persona import Member
from apps.personas.sampling import weighted_order
from apps.procedures.consensus.asking import PanelQuestions
from apps.procedures.consensus.context import ConsensusContext
from apps.procedures.consensus.halving import halve, needs_halving
from apps.procedures.consensus.record import SHOWN, UNCHANGED, Candidate, Rating, Round
from apps.procedures.consensus.rules import decide

OBJECTIONS_TO_ANSWER = 3


class RoundRunner:
    """One round in progress, from its proposals to its winner."""

    def __init__(
        self,
        context: ConsensusContext,
        draft: Draft,
        number: int,
        panel: Sequence[Member],
        objections: Sequence[Rating],
    ) -> None:
        """`objections` are to the draft, with those that most need an answer first."""
        provision = draft.provision
        settings = context.settings
        self.round = Round(
            section=provision.section.number,
            provision=provision.key,
            number=number,
            penalty=settings.penalty,
            rule=settings.rule,
            panel=[member.id for member in panel],
        )
        self._context = context
        self._panel = panel
        in_words = (f"{each.reason} {each.prospect}".strip() for each in objections)
        self._objections = list(dict.fromkeys(in_words))[:OBJECTIONS_TO_ANSWER]
        self._key = self.round.source
        self._name = f"{provision.label}, round {number}"
        self._questions = PanelQuestions(context.raters, draft)
        self._raters = context.journal.random(f"{self._key}/raters").sample(panel, len(panel))
        self._seated = set(self.round.panel)
        self._groups = sorted({context.seating.groups[member.id] for member in panel})
        self._candidates = {UNCHANGED: Candidate(id=UNCHANGED, author=None)}
        self._changes: dict[str, DraftChange] = {}
        self._reached = 0  # how many of the raters the finalists have been put to

    async def hold(self) -> DraftChange | None:
        """Returns the change that won, if one did."""
        journal = self._context.journal
        round_ = self.round
        if (penalty := await journal.adjusted(f"{self._key}/lambda", "lambda")) is not None:
            round_.penalty = penalty
        self._context.seating.seat(self._key, self._panel)
        journal.emit(self._key, "round", {"round": round_.model_dump(), "headline": f"{self._name}."})
        proposals = await together(
            self._propose(number, author, self._objections) for number, author in enumerate(self._panel, 1)
        )
        screened = await together(map(self._screen, self._merge(proposals)))
        standing = [id_ for id_ in screened if id_]
        finalists = await halve(
            standing, len(self._panel), self._rate, lambda id_: self._candidates[id_].score
        )
        for id_ in set(standing) - set(finalists):
            self._candidates[id_].eliminated = True
        self._decide()
        if self._context.settings.critique and round_.winner in self._changes:
            await self._revise(self._candidates[round_.winner])
            self._decide()
        headline = f"{self._name}: {self._result()}"
        journal.emit(
            f"{self._key}/decision",
            "decision",
            {"round": round_.abridged().model_dump(), "headline": headline},
        )
        return self._changes.get(round_.winner or "")

    def _result(self) -> str:
        if not self.round.winner:
            return "no quorum."
        if self.round.winner in self._changes:
            return "a change wins."
        return "the text stands." if self.round.weighed else "every proposal breached the brief."

    async def _propose(
        self, number: int, author: Member, objections: Sequence[str], revising: Candidate | None = None
    ) -> Candidate | None:
        key = f"{self._key}/{'revise' if revising else 'propose'}/{author.id}"
        earlier = self._changes[revising.id] if revising else None
        steering = self._context.staff_brief.steering
        proposal = await self._questions.propose(key, author, earlier, objections, steering)
        if proposal is None:
            return None
        change, reason = proposal
        place = self._questions.draft.place(change)
        redline = self._questions.draft.redline(change)
        candidate = Candidate(id=f"c{number}", author=author.id, reason=reason, place=place, redline=redline)
        self._changes[candidate.id] = change
        if number <= SHOWN:
            self._emit(candidate, "proposal", headline=f"{author.name} proposes a change: {place}.")
        return candidate

    def _merge(self, proposals: Sequence[Candidate | None]) -> list[Candidate]:
        """Changes that leave the same words are one proposal, under the earliest seat's name."""
        distinct: dict[tuple[object, ...], Candidate] = {}
        for candidate in filter(None, proposals):
            first = distinct.setdefault(self._effect(candidate), candidate)
            if first is not candidate and candidate.author:
                first.co_authors.append(candidate.author)
        self._candidates |= {candidate.id: candidate for candidate in distinct.values()}
        return list(distinct.values())

    def _effect(self, candidate: Candidate) -> tuple[object, ...]:
        change = self._changes[candidate.id]
        return change.action, change.index, spaced(self._questions.draft.wording(change)).casefold()

    async def _screen(self, candidate: Candidate) -> str | None:
        """Returns its id, unless it breaches the brief."""
        context = self._context
        key = f"{self._key}/screen/{candidate.id}"
        proposal = self._questions.describe(self._changes[candidate.id])["proposal"]
        breach, checked = await context.staff_brief.screen(
            context.journal, key, context.working_text, self._questions.draft, proposal
        )
        candidate.set_aside = breach
        candidate.unchecked = not checked
        return None if breach else candidate.id

    async def _rate(self, survivors: Sequence[str], turn: slice) -> None:
        if needs_halving(len(self._panel)):
            headline = f"{self._name}: {len(survivors)} proposals are before {turn.stop} raters."
            self._context.journal.emit(f"{self._key}/stage/{turn.stop}", "stage", {"headline": headline})
        polls = (self._poll(self._candidates[id_], turn) for id_ in (UNCHANGED, *survivors))
        await together(polls, at_once=self._context.journal.concurrency)
        self._reached = turn.stop

    async def _poll(self, candidate: Candidate, turn: slice) -> None:
        """Nobody rates their own. Those who proposed the same are replaced, if the pool has others."""
        others = (member for member in self._raters[turn] if member.id != candidate.author)
        raters = [self._deputies.get(m.id, m) if m.id in candidate.co_authors else m for m in others]
        if deputies := [member for member in raters if member.id not in self._seated]:
            self._context.seating.seat(f"{self._key}/{candidate.id}/{turn.stop}", deputies)
        key = f"{self._key}/rate"
        if change := self._changes.get(candidate.id):
            candidate.add(await self._questions.poll_change(key, raters, change, candidate.id))
        else:
            candidate.add(await self._questions.poll_unchanged(key, raters))
        candidate.rescore(self.round.rule, self.round.penalty, self._context.seating.groups, self._groups)
        if len(self._panel) <= SHOWN:
            self._emit(candidate, "ratings")

    @cached_property
    def _deputies(self) -> dict[str, Member]:
        spare = [member for member in self._context.members if member.id not in self._seated]
        order = weighted_order(spare, self._context.journal.random(f"{self._key}/deputies"))
        twins = [twin for candidate in self._candidates.values() for twin in candidate.co_authors]
        return dict(zip(twins, order, strict=False))

    async def _revise(self, winner: Candidate) -> None:
        doubts = sorted(
            (each for each in winner.ratings if each.as_asked < 1), key=lambda each: each.as_asked
        )
        usual = fmean(each.as_asked for each in winner.ratings)
        objections = [each.reason for each in doubts[:OBJECTIONS_TO_ANSWER] if each.as_asked <= usual + 1e-9]
        author = next(member for member in self._panel if member.id == winner.author)
        if not objections:
            return
        revision = await self._propose(len(self._panel) + 1, author, objections, winner)
        if revision and self._effect(revision) != self._effect(winner):
            revision.revises = winner.id
            revision.co_authors = winner.co_authors
            self._candidates[revision.id] = revision
            if await self._screen(revision):
                await self._poll(revision, slice(0, self._reached))

    def _decide(self) -> None:
        self.round.candidates = list(self._candidates.values())
        self.round.winner, self.round.problem = decide(self.round)

    def _emit(self, candidate: Candidate, kind: str, **more: str) -> None:
        data = {
            "provision": self.round.provision,
            "number": self.round.number,
            "candidate": candidate.model_dump(),
        }
        self._context.journal.emit(f"{self._key}/{kind}/{candidate.id}", kind, data | more)
