"""A chamber debates a bill in two terms, moves motions and amendments, and votes by seats."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product

from apps.chambers.head_count import SimulatedCount
from apps.chambers.snapshot import CHAIR, LANGUAGES, MINISTER, ChamberSnapshot, Language
from apps.journal.interface import JobFailedError, Journal, together
from apps.llm.marks import unmarked
from apps.procedures.interface import (
    ComparableResult,
    Estimate,
    Procedure,
    RawRating,
    RunEvent,
    RunSetup,
    SectionFindings,
    Utterance,
)
from apps.procedures.plenary.advice import advise, draft_amendments
from apps.procedures.plenary.context import PlenaryContext
from apps.procedures.plenary.display import PlenaryDisplay
from apps.procedures.plenary.estimate import estimate
from apps.procedures.plenary.floor import Floor
from apps.procedures.plenary.head_count import head_count
from apps.procedures.plenary.memory import PlenaryMemory
from apps.procedures.plenary.notices import bill_vote, finding, notices
from apps.procedures.plenary.order_of_business import TERMS, OrderOfBusiness
from apps.procedures.plenary.record import Hansard, PlenaryOutcome
from apps.procedures.plenary.settings import PlenarySettings, sitting_chamber
from apps.procedures.plenary.sizes import with_window_for_bill
from apps.procedures.plenary.speaker import Speaker
from apps.procedures.plenary.voting import Voting
from apps.procedures.shared.bill_lookup import prepare_lookup
from apps.procedures.shared.finishing.steps import finish, hold_to_the_brief
from apps.procedures.shared.scoring import quorum, share_accepted
from apps.procedures.shared.staff_brief import steering_of
from apps.procedures.shared.two_panels import TwoPanels
from apps.procedures.shared.working_text import working_text_of

RATINGS = {"for": 1.0, "against": -1.0}


class Plenary(Procedure[PlenarySettings, PlenaryOutcome]):
    """The procedure in which a chamber's parties debate a bill, move amendments and vote by seats."""

    name = "plenary"
    title = "Plenary debate"
    aim = "See what a chamber's parties might move, and how they might vote"
    scale = "In a plenary, a party's vote is given as 1 for and −1 against."
    settings_type = PlenarySettings
    outcome_type = PlenaryOutcome

    def estimate(self, setup: RunSetup[PlenarySettings]) -> Estimate:
        return estimate(setup)

    async def run(self, journal: Journal, setup: RunSetup[PlenarySettings]) -> PlenaryOutcome:
        assert setup.chamber
        chamber = sitting_chamber(setup)
        record = Hansard(house=chamber.without_roll_calls(), language=_language(setup, chamber))
        journal.emit("house", "stage", record.model_dump(include={"house", "language"}))
        half = with_window_for_bill(setup)
        lookup = await prepare_lookup(
            journal, await working_text_of(journal, half), half.window, setup.language
        )
        record.briefing = lookup.summary
        spoken = setup.written_in or LANGUAGES[record.language]
        context = PlenaryContext(journal, chamber, spoken, lookup, setup.library, setup.window, record)
        parties = {party.id: party for party in chamber.parties}
        speakers = {m.id: Speaker(context, m, parties.get(m.id)) for m in chamber.members if m.id != CHAIR}
        order = OrderOfBusiness(chamber.rules, {key: party.name for key, party in parties.items()})
        memory = PlenaryMemory(context)
        record.items = order.items  # one list, which grows as parties move
        await together(each.weigh_the_bill() for each in speakers.values())
        await _hold_terms(context, order, speakers, memory)

        journal.emit(
            "advice",
            "stage",
            {"headline": "Advice on the motions and amendments.", "floor": MINISTER, "phase": "advice"},
        )
        await draft_amendments(context, order, setup.style)
        await advise(context, order, speakers, memory.first_line(), steering_of(setup.settings))
        journal.emit("votes", "stage", {"headline": "The chamber votes.", "floor": "", "phase": "votes"})
        await Voting(context, order, speakers, memory.lines(), setup.settings.ballot).hold()

        vote = bill_vote(record)
        fates = {each.id: each.fate for each in order.items} | {"bill": vote.outcome if vote else None}
        carried = [each for item in order.items if item.carried for each in item.drafted]
        outcome = PlenaryOutcome(
            **dict(record),
            seats={party.name: party.seats for party in chamber.parties},
            coverage=lookup.working_text.coverage(lookup.summarised | _read(context, speakers.values())),
            amendments=[each.model_copy(deep=True) for each in carried],  # the record keeps them as voted on
            undecided=[each for each, fate in fates.items() if fate in ("undecided", "no_quorum")],
            notices=list(notices(context, setup.chamber, speakers.values(), memory.failures)),
            finding=finding(record),
        )
        assert lookup.impact
        raters = lookup.impact.raters
        await hold_to_the_brief(outcome, raters, setup)
        await finish(outcome, raters, setup, TwoPanels(raters, public=()))  # the chamber's vote is its test
        if any(each.conforming for each in outcome.amendments):
            outcome.add_reservations(["Conforming changes were added after the chamber voted."])
        return lookup.working_text.with_agreed_text(outcome)

    def display_from_events(self, events: Iterable[RunEvent]) -> PlenaryDisplay:
        return PlenaryDisplay.from_events(events)

    def display_from_outcome(self, outcome: PlenaryOutcome) -> PlenaryDisplay:
        return PlenaryDisplay(outcome, linked=not outcome.starting_text)

    def ratings(self, outcome: PlenaryOutcome) -> Iterator[RawRating]:
        assert outcome.house
        for vote, party in product(outcome.votes, outcome.house.parties):
            row = RawRating(
                "Second vote" if vote.second else "Vote", vote.item, vote.kind, party.id, None, "no answer"
            )
            if party.name not in vote.failed:
                rating = RATINGS.get(vote.parties[party.name])
                row = row._replace(
                    rating=rating,
                    answer="rated" if rating else "could not tell",
                    reason=vote.reasons[party.name],
                )
            yield row

    def comparable_result(self, outcome: PlenaryOutcome) -> ComparableResult:
        decided = [each for each in outcome.items if each.carried or each.fate == "rejected"]
        motions = share_accepted([each.carried for each in decided if each.kind == "motion"])
        amendments = share_accepted([each.carried for each in decided if each.kind == "amendment"])
        vote = bill_vote(outcome)
        if not vote or vote.outcome not in ("adopted", "rejected"):
            return ComparableResult(None, motions, amendments)
        return ComparableResult(vote.outcome, motions, amendments, 1.0 if vote.outcome == "adopted" else 0.0)

    def section_findings(self, outcome: PlenaryOutcome) -> SectionFindings:
        adopted = self.comparable_result(outcome).bill
        rejected = (each for item in outcome.items if item.fate == "rejected" for each in item.drafted)
        return SectionFindings(
            None if adopted is None else bool(adopted),
            frozenset(each.alteration.section for each in rejected),
        )

    def head_count(self, outcome: PlenaryOutcome) -> SimulatedCount | None:
        return head_count(outcome)

    def transcript(self, outcome: PlenaryOutcome) -> list[Utterance]:
        names = self.display_from_outcome(outcome).names
        return [
            Utterance(names[each.speaker], unmarked(each.text)) for each in outcome.transcript if each.text
        ]


async def _hold_terms(
    context: PlenaryContext, order: OrderOfBusiness, speakers: Mapping[str, Speaker], memory: PlenaryMemory
) -> None:
    """In each term every party speaks once, and then the minister."""
    floor = Floor(context, order, speakers, memory)
    # By each party's own lot, so that those who sit in two arms of an experiment keep their order.
    parties = sorted(
        context.chamber.parties, key=lambda each: context.journal.random(f"order/{each.name}").random()
    )
    for term in TERMS:
        await together(each.prepare(term, memory.lines()) for each in speakers.values())
        for party in parties:
            await floor.give(term, speakers[party.id])
        await floor.give(term, speakers[MINISTER])
        spoke = sum(bool(each.stance) for each in context.record.transcript if each.term == term)
        if spoke < quorum(len(parties)):
            raise JobFailedError(
                f"In term {term} only {spoke} of {len(parties)} parties gave a usable speech."
            )


def _language(setup: RunSetup[PlenarySettings], chamber: ChamberSnapshot) -> Language:
    """Of the formulas for motions and advice, which Plenum has in only a few."""
    if setup.settings.bills_language and setup.language in LANGUAGES:
        return setup.language
    return chamber.language if setup.settings.language == "chamber" else setup.settings.language


def _read(context: PlenaryContext, speakers: Iterable[Speaker]) -> set[str]:
    """The keys of the provisions that someone had in full."""
    if whole := context.lookup.whole:
        return {each.key for each in whole.provisions}
    return {key for each in speakers for key in each.read}
