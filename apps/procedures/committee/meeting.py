"""The three rounds. Within one, all members act at once on what the rounds before have left."""

from collections.abc import Sequence
from functools import partial
from statistics import fmean
from typing import Any, Literal, TypeVar

from apps.journal.interface import JobFailedError, Journal, together
from apps.procedures.committee.counting import contradiction, scores_on, widest
from apps.procedures.committee.leeway import full_leeway, small_models_leeway
from apps.procedures.committee.record import Ballot, CommitteeSeat, CriterionScore, Minutes, Speech
from apps.procedures.committee.replies import argument_type, ballot_type
from apps.procedures.committee.settings import Criterion
from apps.procedures.committee.turns import MemberTurns, Remark
from apps.procedures.shared.scoring import quorum

RIVALS = 3
SPEECH_TOKENS = 300
MARK_TOKENS = 130  # one score with its reason
T = TypeVar("T", Ballot, Speech)


class Meeting:
    """A committee in session, which holds the rounds and keeps the minutes."""

    def __init__(
        self,
        journal: Journal,
        member_turns: MemberTurns,
        seats: list[CommitteeSeat],
        criteria: Sequence[Criterion],
        terse: bool,
    ) -> None:
        self.minutes = Minutes(members=seats, criteria=[each.name for each in criteria])
        self._journal = journal
        self._member_turns = member_turns
        self._criteria = tuple(criteria)
        self._terse = terse
        self._numbers = {seat.id: seat.number for seat in seats}

    async def score(self, round_: Literal[1, 3]) -> list[Ballot]:
        what = "each member scores it alone" if round_ == 1 else "private final scores and verdicts"
        self._journal.emit(f"round{round_}", "stage", {"headline": f"Round {round_}: {what}."})
        seats = self.minutes.members
        ballots = self._note_missing(
            f"round{round_}", await together(self.ballot(seat, round_) for seat in seats)
        )
        if len(ballots) < quorum(len(seats)):
            raise JobFailedError(
                f"Round {round_} had no quorum: only {len(ballots)} of {len(seats)} members answered."
            )
        self.minutes.ballots += ballots
        return ballots

    async def argue(self, wave: int) -> None:
        minutes = self.minutes
        minutes.disagreements = widest(minutes.criteria, minutes.ballots)
        what = "members argue over the widest disagreements" if wave == 1 else "members answer one another"
        data = {
            "headline": f"Round 2: {what}.",
            "disagreements": [e.model_dump() for e in minutes.disagreements],
        }
        self._journal.emit(f"round2/wave{wave}", "stage", data)
        speeches = await together(self._speech(seat, wave) for seat in minutes.members)
        minutes.speeches += self._note_missing(f"round2/wave{wave}", speeches)

    def _note_missing(self, stage: str, turns: Sequence[T | None]) -> list[T]:
        """Returns the turns that were answered."""
        seated = zip(self.minutes.members, turns, strict=True)
        self.minutes.missing += [f"{stage}/{seat.id}" for seat, turn in seated if turn is None]
        return [turn for turn in turns if turn]

    def _emitted(self, kind: str, turn: T) -> T:
        self._journal.emit(turn.key, kind, turn.model_dump())
        return turn

    async def ballot(self, seat: CommitteeSeat, round_: Literal[1, 3]) -> Ballot | None:
        key = f"round{round_}/{seat.id}"
        final = round_ == 3
        spare_marks = 2 if final else 1  # a final ballot also has a verdict
        situation = await self._situation(seat)
        leeway = full_leeway(len(self._criteria))
        if self._member_turns.in_two_steps:
            leeway = small_models_leeway(len(self._criteria), situation["stake"], situation["marks"])
        answer = await self._member_turns.turn(
            key,
            "ballot",
            partial(ballot_type, self._criteria, final, leeway),
            self._speeches_for(seat, key),
            MARK_TOKENS * (len(self._criteria) + spare_marks),
            final=final,
            topic="",
            leeway=leeway,
            **situation,
        )
        if answer is None:
            return None
        reply = answer.reply
        check = partial(answer.checked, seat=seat)
        marks = [
            CriterionScore(
                criterion=name,
                score=m.score,
                reason=check(m.reason),
                cites=answer.extract.citation(m.passage),
            )
            for name, (_, m) in zip(self.minutes.criteria, reply.scores, strict=True)
        ]
        scores = {mark.criterion: mark.score for mark in marks if mark.score}
        ballot = Ballot(
            key=key,
            member=seat.id,
            name=seat.name,
            round=round_,
            scores=scores,
            marks=marks,
            read=answer.read,
        )
        if final:
            ballot.verdict = reply.verdict
            ballot.reason = check(reply.reason)
            ballot.condition = check(reply.condition or "", demand=True)
            ballot.persuaded_by = answer.remark("persuaded_by")
            ballot.contradiction = contradiction(ballot.verdict, scores)
        return self._emitted("ballot", ballot)

    async def _speech(self, seat: CommitteeSeat, wave: int) -> Speech | None:
        key = f"round2/wave{wave}/{seat.id}"
        topic = self._topic(seat)
        remarks = self._speeches_for(seat, key) if wave > 1 else self._rivals(seat, topic)
        reply_type = partial(argument_type, self._terse, wave > 1)
        values = {"topic": topic, "answering": wave > 1, "terse": self._terse, **await self._situation(seat)}
        answer = await self._member_turns.turn(key, "speech", reply_type, remarks, SPEECH_TOKENS, **values)
        if answer is None:
            return None
        answers = answer.remark("answers")
        speech = Speech(
            key=key,
            member=seat.id,
            wave=wave,
            criterion=next((each.criterion for each in self.minutes.speeches if each.key == answers), topic),
            text=answer.checked(answer.reply.argument, seat),
            cites=answer.extract.citation(answer.reply.passage),
            answers=answers,
            read=answer.read,
        )
        return self._emitted("speech", speech)

    async def _situation(self, seat: CommitteeSeat) -> dict[str, Any]:
        """Their stake, their own earlier turns, and everyone's first scores."""
        minutes = self.minutes
        return {
            "seat": seat,
            "speaker": seat.id,
            "stake": await self._member_turns.stake(seat),
            "criteria": self._criteria,
            "table": sorted((self._numbers[ballot.member], ballot.scores) for ballot in minutes.ballots),
            "marks": [
                mark for ballot in minutes.ballots if ballot.member == seat.id for mark in ballot.marks
            ],
            "speeches": [speech for speech in minutes.speeches if speech.member == seat.id],
        }

    def _stance(self, seat: CommitteeSeat, criterion: str) -> tuple[float, float]:
        """Their first score, or the mean if they gave none; and the mean."""
        mean = fmean(scores_on(criterion, self.minutes.ballots) or [0])
        own = scores_on(criterion, [ballot for ballot in self.minutes.ballots if ballot.member == seat.id])
        return (own[0] if own else mean), mean

    def _topic(self, seat: CommitteeSeat) -> str:
        """Of the widest disagreements, the one on which they stand furthest from the rest."""

        def distance(criterion: str) -> float:
            own, mean = self._stance(seat, criterion)
            return abs(own - mean)

        return max(
            [each.criterion for each in self.minutes.disagreements] or self.minutes.criteria, key=distance
        )

    def _rivals(self, seat: CommitteeSeat, topic: str) -> list[Remark]:
        """The first reasons of those whose scores on the topic are furthest from theirs."""
        own, _ = self._stance(seat, topic)
        found = [
            (-abs(mark.score - own), self._numbers[ballot.member], ballot.key, mark)
            for ballot in self.minutes.ballots
            for mark in ballot.marks
            if mark.criterion == topic and mark.score and ballot.member != seat.id
        ]
        return [
            Remark(
                key, f"Member {number} gave {topic} {mark.score}, citing {mark.cites.citation}: {mark.reason}"
            )
            for _, number, key, mark in sorted(found, key=lambda each: each[:2])[:RIVALS]
        ]

    def _speeches_for(self, seat: CommitteeSeat, key: str) -> list[Remark]:
        """Those that answer them first, and the rest by lot, in case there is no room for all."""
        speakers = {speech.key: speech.member for speech in self.minutes.speeches}
        others = [speech for speech in self.minutes.speeches if speech.member != seat.id]
        self._journal.random(f"{key}/hearing").shuffle(others)
        others.sort(key=lambda speech: speakers.get(speech.answers) != seat.id)

        def remark(speech: Speech) -> Remark:
            to = f", answering member {self._numbers[speakers[speech.answers]]}" if speech.answers else ""
            about = f"Member {self._numbers[speech.member]}{to}, on {speech.criterion}"
            return Remark(speech.key, f"{about}, citing {speech.cites.citation}: {speech.text}")

        return [remark(speech) for speech in others]
