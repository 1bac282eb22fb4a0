"""Two sides research a question apart, cross-examine each other, and negotiate."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from apps.amendments.amendment import Amendment
from apps.evidence import web
from apps.evidence.credibility import corroborated, credibility
from apps.journal.interface import JobFailedError, Journal, together
from apps.llm.marks import unmarked
from apps.personas.persona import Member
from apps.procedures.debate import closing
from apps.procedures.debate.agent import Agent
from apps.procedures.debate.context import DebateContext
from apps.procedures.debate.crossfire import crossfire
from apps.procedures.debate.display import DebateDisplay
from apps.procedures.debate.estimate import estimate
from apps.procedures.debate.framing import frame
from apps.procedures.debate.negotiation import Negotiation
from apps.procedures.debate.notices import notices
from apps.procedures.debate.record import CitablePassage, DebateOutcome, Proceedings, Side, Term
from apps.procedures.debate.research import Research
from apps.procedures.debate.seating import debaters, opposed_stakeholders, with_one_from_a_letter
from apps.procedures.debate.settings import DebateSettings
from apps.procedures.debate.tools import Tools
from apps.procedures.interface import (
    DEBATE_MEASURES,
    ComparableResult,
    Coverage,
    Estimate,
    Procedure,
    RunEvent,
    RunSetup,
    Utterance,
)
from apps.procedures.settings import SettingError
from apps.procedures.shared.finishing.steps import finish, hold_to_the_brief
from apps.procedures.shared.fresh_panel import fresh_panel, fresh_panel_notices
from apps.procedures.shared.persona_evidence import LibraryEvidence
from apps.procedures.shared.provision_index import ProvisionIndex
from apps.procedures.shared.rating import raters_for
from apps.procedures.shared.rating.interface import Raters
from apps.procedures.shared.rating.whole_bill import BillImpact
from apps.procedures.shared.stakeholders import seat_stakeholders
from apps.procedures.shared.structured_summary import summarise_in_points
from apps.procedures.shared.two_panels import TwoPanels
from apps.procedures.shared.working_text import WorkingText

NO_TEXT = Coverage(sections=0, examined=0, not_examined=[], left_out=[])


class Debate(Procedure[DebateSettings, DebateOutcome]):
    """The procedure in which two sides research a question, cross-examine each other and negotiate."""

    name = "debate"
    title = "Researched debate"
    aim = "Hear the best case on each side, and see if a deal is possible"
    seats_stakeholders = True
    scale = "A debate has no ratings of its own."
    settings_type = DebateSettings
    outcome_type = DebateOutcome

    def check(self, settings: DebateSettings, pool: Sequence[Member]) -> None:
        debaters(settings, pool, Random(0))
        if settings.web and not web.key():
            raise SettingError("web", "The web cannot be searched, since TAVILY_API_KEY is not set.")

    def estimate(self, setup: RunSetup[DebateSettings]) -> Estimate:
        return estimate(setup)

    async def run(self, journal: Journal, setup: RunSetup[DebateSettings]) -> DebateOutcome:
        record = Proceedings()
        bill = None if setup.kind == "question" else WorkingText.of(setup, setup.sections)
        _announce(journal, 1, "Framing the question.")
        covered: set[str] = set()
        impact = stakeholders = None
        if bill:
            record.briefing, covered = await summarise_in_points(journal, bill, setup.window)
            journal.emit("briefed", "stage", record.model_dump(include={"briefing"}))
            impact = await BillImpact.of(_raters(journal, setup, bill), setup.window)
            stakeholders = await seat_stakeholders(impact.raters, setup)
        members = opposed_stakeholders(setup.settings, stakeholders)
        if not members:
            drawn = debaters(setup.settings, setup.members, journal.random("sides"))
            members = with_one_from_a_letter(drawn, setup.settings, stakeholders)
        record.sides = [Side(id=each.id, name=each.name, description=each.description) for each in members]
        journal.emit("sides", "stage", record.model_dump(include={"sides"}))
        context = DebateContext(journal, setup.settings, setup.window, setup.library, bill, setup.language)
        context = await frame(context, setup, record, impact.overview if impact else "")

        _announce(journal, 2, "Each side researches its thesis, alone.")
        stakes = [await impact.stake_of(member, "champions") if impact else None for member in members]
        agents = [Agent(context, *pair) for pair in zip(members, stakes, strict=True)]
        index = ProvisionIndex(bill, setup.language) if bill else None
        named = [tag for tag in index.tagged if f"\n[{tag}] " in context.opening] if index else []
        tools = [Tools(agent, index, named) for agent in agents]
        research = [Research(*pair) for pair in zip(agents, tools, strict=True)]
        await together(each.build() for each in research)
        record.theses = [agent.thesis for agent in agents]
        record.lookups = [lookup for each in research for lookup in each.lookups]

        _announce(journal, 3, "Crossfire: the theses are disclosed, and each side questions the other.")
        record.crossfire = await crossfire(agents)

        _announce(journal, 4, "The sides negotiate.")
        negotiation = Negotiation(agents)
        await negotiation.hold()
        state = negotiation.state
        for member in members:
            if all(turn.action == "pass" for turn in state.turns if turn.side == member.id):
                raise JobFailedError(f"{member.name} gave no usable turn, so there was no negotiation.")
        record.turns = state.turns
        record.passages = _passages(context, agents)
        record.outcome = "agreement" if state.agreed else "no_deal"
        amendments: list[Amendment] = []
        if state.agreed and state.offer:
            record.terms = [Term(key=f"term/{n}", text=text) for n, text in enumerate(state.offer.terms, 1)]
            if index:
                journal.emit("drafting-terms", "stage", {"headline": "Drafting the agreement as amendments."})
                amendments = await closing.amend(context, index, named, record.terms, setup)
        else:
            record.differences = await closing.differences(agents, negotiation)
        read = {key for each in tools for key in each.provisions_read}
        outcome = DebateOutcome(
            **dict(record),
            coverage=bill.coverage(covered | read) if bill else NO_TEXT,
            amendments=amendments,
            undecided=[],
            notices=list(notices(context, record, members, len(read), negotiation.memory.stale)),
            finding=closing.finding(state),
            stakeholders=stakeholders,
        )
        if impact:
            confirmers = fresh_panel(journal, setup, {each.id for each in members})
            await hold_to_the_brief(outcome, impact.raters, setup)
            outcome.notices += fresh_panel_notices(setup, confirmers) if amendments else ()
            await finish(outcome, impact.raters, setup, TwoPanels(impact.raters, confirmers, stakeholders))
        return outcome

    def display_from_events(self, events: Iterable[RunEvent]) -> DebateDisplay:
        return DebateDisplay.from_events(events)

    def measures(self, settings: DebateSettings) -> set[str]:
        return {*DEBATE_MEASURES, "bill"}

    def comparable_result(self, outcome: DebateOutcome) -> ComparableResult:
        if outcome.outcome == "agreement":
            return ComparableResult("agreement", bill=1.0)
        return ComparableResult("no deal", bill=0.0)

    def transcript(self, outcome: DebateOutcome) -> list[Utterance]:
        said = []
        for exchange in outcome.crossfire:
            said += [(exchange.asker, exchange.question), (exchange.answerer, exchange.answer)]
        said += [(turn.side, " ".join([turn.text, *turn.terms])) for turn in outcome.turns]
        names = {side.id: side.name for side in outcome.sides}
        return [Utterance(names[side], unmarked(text)) for side, text in said if text]

    def display_from_outcome(self, outcome: DebateOutcome) -> DebateDisplay:
        return DebateDisplay(outcome, amendments=outcome.amendments)


def _raters(journal: Journal, setup: RunSetup[DebateSettings], bill: WorkingText) -> Raters:
    """The sides have tools to search the library. Confirmers have none, so they are handed its passages."""
    if setup.library.holdings.papers:
        bill = replace(bill, persona_evidence=LibraryEvidence(journal, setup.library, setup.window))
    return raters_for(journal, bill)


def _announce(journal: Journal, stage: int, headline: str, **more: object) -> None:
    journal.emit(f"stage{stage}", "stage", {"stage": stage, "headline": headline, **more})


def _passages(context: DebateContext, agents: Sequence[Agent]) -> list[CitablePassage]:
    """Those that an agent had before it. Only now can one side's sources corroborate the other's."""
    shown = [each for agent in agents for each in agent.notebook.passages if each.tag in agent.notebook.shown]
    scored = [each for each in shown if each.credibility]
    holdings = context.library.holdings
    for passage, backers in zip(scored, corroborated(scored, context.language), strict=True):
        passage.credibility = credibility(passage, holdings.rules, holdings.today, backers)
    return shown
