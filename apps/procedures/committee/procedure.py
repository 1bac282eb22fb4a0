"""Experts and residents score a whole proposal, argue, score it again, and set conditions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from apps.amendments.amendment import Amendment
from apps.journal.interface import JobFailedError, Journal
from apps.llm.marks import unmarked
from apps.personas.persona import Member
from apps.personas.stakeholders import Stakeholders
from apps.procedures.committee import counting
from apps.procedures.committee.display import CommitteeDisplay
from apps.procedures.committee.estimate import estimate
from apps.procedures.committee.meeting import Meeting
from apps.procedures.committee.record import CommitteeOutcome, Synthesis
from apps.procedures.committee.seating import FEWEST, benches, seat
from apps.procedures.committee.settings import CommitteeSettings
from apps.procedures.committee.subject import fit_to_subject
from apps.procedures.committee.synthesis import synthesise
from apps.procedures.committee.turns import MemberTurns
from apps.procedures.interface import (
    DEBATE_MEASURES,
    ComparableResult,
    Estimate,
    PanelView,
    Procedure,
    RawRating,
    RunEvent,
    RunSetup,
    SectionFindings,
    Utterance,
)
from apps.procedures.letters import WHOLE_BILL, Leaning
from apps.procedures.shared.bill_lookup import BillLookup, prepare_lookup
from apps.procedures.shared.drafting import TermToDraft, draft_terms
from apps.procedures.shared.finishing.steps import finish, hold_to_the_brief
from apps.procedures.shared.fresh_panel import fresh_panel, fresh_panel_notices
from apps.procedures.shared.room import is_small
from apps.procedures.shared.staff_brief import steering_of
from apps.procedures.shared.stakeholders import seat_stakeholders
from apps.procedures.shared.two_panels import TwoPanels
from apps.procedures.shared.working_text import WorkingText, working_text_of

SIDES: dict[str, Leaning] = {
    "support": "for",
    "support with conditions": "change",
    "oppose": "against",
    "divided": "divided",
}


class Committee(Procedure[CommitteeSettings, CommitteeOutcome]):
    """The procedure in which experts and residents score a proposal, argue, and score it again."""

    name = "committee"
    title = "Expert and resident committee"
    aim = "Have experts and residents judge the whole bill"
    seats_stakeholders = True
    scale = "A committee's own scores run from 1 to 10."
    settings_type = CommitteeSettings
    outcome_type = CommitteeOutcome

    def check(self, settings: CommitteeSettings, pool: Sequence[Member]) -> None:
        benches(settings, pool)

    def estimate(self, setup: RunSetup[CommitteeSettings]) -> Estimate:
        return estimate(setup)

    async def run(self, journal: Journal, setup: RunSetup[CommitteeSettings]) -> CommitteeOutcome:
        settings, window = setup.settings, setup.window
        terse = is_small(window)
        working_text = await working_text_of(journal, setup)
        lookup = await prepare_lookup(journal, working_text, window, setup.language)
        assert lookup.impact
        raters, briefing = lookup.impact.raters, lookup.summary
        stakeholders = await seat_stakeholders(raters, setup)
        experts, criteria, of_the_subject = await fit_to_subject(journal, lookup, settings, setup.place)
        members = [*setup.members, *experts, *(stakeholders.members if stakeholders else ())]
        seats = seat(settings, members, stakeholders or Stakeholders(), journal.random("seats"))
        if len(seats) < FEWEST:
            raise JobFailedError("No experts could be drafted, and without them the committee is too small.")
        seated = {
            "members": [each.model_dump() for each in seats],
            "criteria": [each.name for each in criteria],
        }
        journal.emit("seats", "stage", seated)

        member_turns = MemberTurns(journal, lookup, window, members)
        meeting = Meeting(journal, member_turns, seats, criteria, terse)
        await meeting.score(1)
        for wave in range(1, settings.waves + 1):
            await meeting.argue(wave)
        counted = counting.count(await meeting.score(3), len(seats))

        minutes = meeting.minutes
        synthesis, unseen = await synthesise(journal, lookup, minutes, counted, window, terse)
        minutes.briefing = briefing
        minutes.synthesis = synthesis
        purpose = briefing.purpose if briefing else ""
        amendments = await _amend(journal, replace(working_text, summary=purpose), synthesis, setup)
        confirmers = fresh_panel(journal, setup, {each.id for each in seats})
        outcome = CommitteeOutcome(
            **dict(minutes),
            coverage=working_text.coverage(lookup.summarised | member_turns.read),
            amendments=amendments,
            undecided=[],
            notices=[
                *_notices(lookup, member_turns, meeting, unseen),
                *(fresh_panel_notices(setup, confirmers) if amendments else ()),
            ],
            finding=counting.finding(synthesis),
            stakeholders=stakeholders,
        )
        outcome.add_reservations([*of_the_subject, *_on_undrafted(synthesis)])
        await hold_to_the_brief(outcome, raters, setup)
        await finish(outcome, raters, setup, TwoPanels(raters, confirmers, stakeholders))
        outcome.notices += working_text.persona_evidence.notices()
        return working_text.with_agreed_text(outcome)

    def display_from_events(self, events: Iterable[RunEvent]) -> CommitteeDisplay:
        return CommitteeDisplay.from_events(events)

    def measures(self, settings: CommitteeSettings) -> set[str]:
        return {*DEBATE_MEASURES, "bill"}

    def comparable_result(self, outcome: CommitteeOutcome) -> ComparableResult:
        verdict = outcome.synthesis.recommendation if outcome.synthesis else "undecided"
        if verdict == "undecided":
            return ComparableResult(None)
        return ComparableResult(verdict, bill=1.0 if "support" in verdict else 0.0)

    def section_findings(self, outcome: CommitteeOutcome) -> SectionFindings:
        result = self.comparable_result(outcome)
        if result.decision in (None, "divided"):
            return SectionFindings()
        return SectionFindings(favours=bool(result.bill))

    def panel_views(self, outcome: CommitteeOutcome) -> dict[str, PanelView]:
        if outcome.synthesis is None or outcome.synthesis.recommendation not in SIDES:
            return {}
        votes = outcome.synthesis.votes
        conditional = votes["support with conditions"]
        counted = f"{votes['support']} for, {conditional} with conditions, {votes['oppose']} against"
        return {WHOLE_BILL: PanelView(SIDES[outcome.synthesis.recommendation], counted)}

    def transcript(self, outcome: CommitteeOutcome) -> list[Utterance]:
        display = self.display_from_outcome(outcome)
        speeches = (each for first, answers in display.threads for each in (first, *answers))
        return [Utterance(display.seats[each.member].name, unmarked(each.text)) for each in speeches]

    def display_from_outcome(self, outcome: CommitteeOutcome) -> CommitteeDisplay:
        return CommitteeDisplay(outcome, amendments=outcome.amendments, linked=not outcome.starting_text)

    def ratings(self, outcome: CommitteeOutcome) -> Iterator[RawRating]:
        ballots = {ballot.key: ballot for ballot in outcome.ballots}
        for round_, member in product((1, 3), outcome.members):
            ballot = ballots.get(f"round{round_}/{member.id}")
            for place, criterion in enumerate(outcome.criteria):
                row = RawRating(f"Round {round_}", criterion, "as printed", member.id, None, "no answer")
                if ballot:
                    mark = ballot.marks[place]
                    row = row._replace(
                        rating=mark.score,
                        reason=mark.reason,
                        answer="rated" if mark.score else "could not tell",
                    )
                yield row


async def _amend(
    journal: Journal, working_text: WorkingText, synthesis: Synthesis, setup: RunSetup[Any]
) -> list[Amendment]:
    terms = [
        TermToDraft(each.key, unmarked(each.text), each.provision)
        for each in synthesis.conditions
        if each.provision
    ]
    headline = {"headline": "Drafting the conditions as amendments."} if terms else {}
    journal.emit("drafting-conditions", "stage", {**headline, "synthesis": synthesis.model_dump()})
    amendments = await draft_terms(journal, working_text, terms, setup.style, steering_of(setup.settings))
    for condition in synthesis.conditions:
        if not condition.provision:
            condition.problem = "It names no provision, so it was not drafted."
        elif not any(condition.key in each.sources for each in amendments):
            condition.problem = "No usable draft was made of it."
    return amendments


def _notices(lookup: BillLookup, member_turns: MemberTurns, meeting: Meeting, unseen: int) -> Iterator[str]:
    minutes = meeting.minutes
    provisions = len(lookup.working_text.provisions)
    assert minutes.synthesis
    if not lookup.whole:
        yield (
            f"Members judged from a summary, and between them looked up {len(member_turns.read)} of the "
            f"{provisions} provisions."
        )
    elif not lookup.summary:
        yield "The summary got no usable answer. Members had the whole text."
    if lookup.summary and lookup.unsummarised:
        yield f"The summary lacks {lookup.unsummarised} of the {provisions} provisions: calls for it failed."
    turns = len(minutes.ballots) + len(minutes.speeches) + len(minutes.missing)
    for count, what in (
        (len(minutes.missing), "the member gave no usable answer, which counts as nothing"),
        (
            member_turns.unchosen,
            "the look-up got no usable answer, so the member read what the summary names first",
        ),
        (
            member_turns.unread,
            "the member asked for more provisions than there was room for, and was told so",
        ),
        (
            member_turns.unheard,
            "the model had no room for all the others' remarks, so the member heard a part",
        ),
    ):
        if count:
            yield f"In {count} of {turns} turns {what}."
    if flagged := [ballot.name for ballot in minutes.ballots if ballot.contradiction]:
        yield f"These verdicts contradict their own scores, and were counted as cast: {'; '.join(flagged)}."
    if not minutes.synthesis.written:
        yield "The synthesis got no usable answer, so conditions are only on the members' ballots."
    if unseen:
        yield f"The synthesis had no room for {unseen} of the final ballots. The count has them all."


def _on_undrafted(synthesis: Synthesis) -> Iterator[str]:
    if undrafted := sum(bool(each.problem) for each in synthesis.conditions):
        yield f"{undrafted} of the {len(synthesis.conditions)} conditions could not be drafted."
