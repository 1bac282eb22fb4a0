"""Blind-rating consensus: a first reading of everything, rounds on what is most contested, and a test."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from apps.journal.interface import JobFailedError, Journal, together
from apps.personas.balance import balanced_panel
from apps.personas.groups import traits_of
from apps.personas.persona import Member
from apps.personas.stakeholders import Stakeholders
from apps.procedures.consensus import display
from apps.procedures.consensus.context import ConsensusContext
from apps.procedures.consensus.deliberation import ProvisionDeliberator
from apps.procedures.consensus.estimate import estimate
from apps.procedures.consensus.first_reading import agenda_of, read_all
from apps.procedures.consensus.package import choose_package
from apps.procedures.consensus.panel_views import panel_views
from apps.procedures.consensus.record import ConsensusOutcome, Deliberation, source_of
from apps.procedures.consensus.seating import Seating
from apps.procedures.consensus.settings import ConsensusSettings
from apps.procedures.interface import (
    ComparableResult,
    Estimate,
    PanelView,
    Procedure,
    RawRating,
    RunEvent,
    RunSetup,
    SectionFindings,
)
from apps.procedures.settings import SettingError
from apps.procedures.shared.confirming import panel_notices, panel_size
from apps.procedures.shared.finishing.steps import finish
from apps.procedures.shared.paragraph_summary import ParagraphSummary, summarise_in_a_paragraph
from apps.procedures.shared.proposals import amendments_of
from apps.procedures.shared.rating import raters_for
from apps.procedures.shared.scoring import share_accepted
from apps.procedures.shared.staff_brief import StaffBrief
from apps.procedures.shared.stakeholders import seat_stakeholders
from apps.procedures.shared.two_panels import TwoPanels
from apps.procedures.shared.working_text import working_text_of

MOST_SEATED = 5_000  # over the provisions that are deliberated at once, to bound a worker's memory


class Consensus(Procedure[ConsensusSettings, ConsensusOutcome]):
    """The procedure in which personas propose changes, and rate one another's blind."""

    name = "consensus"
    title = "Blind-rating consensus"
    aim = "Find the amendments that would widen support"
    seats_stakeholders = True
    settings_type = ConsensusSettings
    outcome_type = ConsensusOutcome

    def adjustable(self, settings: ConsensusSettings) -> tuple[str, ...]:
        return () if settings.rule.endswith("_group") else ("lambda",)

    def kept_by_fork(self, outcome: ConsensusOutcome, point: str) -> Callable[[str], bool]:
        first = {round_.source: round_ for round_ in outcome.rounds}[point]
        earlier = {
            r.source for r in outcome.rounds if r.provision != first.provision or r.number < first.number
        }
        return lambda key: key.rpartition("/")[0] in earlier

    def check(self, settings: ConsensusSettings, pool: Sequence[Member]) -> None:
        if settings.agents > len(pool):
            raise SettingError(
                "agents",
                f"A round seats {settings.agents} personas, but this pool has only {len(pool)}. "
                "Seat fewer, or choose a larger pool.",
            )
        traits = traits_of(pool)
        if settings.group_by and settings.group_by.lower() not in traits:
            known = ", ".join(traits) or "none"
            raise SettingError(
                "group_by", f"This pool has no groups by “{settings.group_by}”. It has: {known}."
            )
        if settings.rule.endswith("_group") and not traits:
            raise SettingError("rule", "This rule compares groups, but this pool's personas have no traits.")

    def estimate(self, setup: RunSetup[ConsensusSettings]) -> Estimate:
        return estimate(setup)

    async def run(self, journal: Journal, setup: RunSetup[ConsensusSettings]) -> ConsensusOutcome:
        settings = setup.settings
        working_text = await working_text_of(journal, setup)
        summary = ParagraphSummary("", 0)
        if settings.summary:
            summary = await summarise_in_a_paragraph(
                journal, working_text.title, working_text.provisions, setup.window
            )
        size = panel_size(settings.confirmers, len(setup.members), settings.agents)
        confirmers = balanced_panel(setup.members, size, journal.random("confirmers")) if size else []
        reserved = {member.id for member in confirmers}
        working_text = replace(working_text, summary=summary.text)
        raters = raters_for(journal, working_text)
        stakeholders = await seat_stakeholders(raters, setup)
        drafted = stakeholders.members if stakeholders else []
        usual_trait = "" if drafted else next(iter(traits_of(setup.members)), "")
        context = ConsensusContext(
            journal,
            settings,
            working_text,
            raters,
            StaffBrief(settings, working_text.provisions, settings.pinned),
            Seating(journal, [*drafted, *setup.members], settings.group_by.lower() or usual_trait),
            [member for member in setup.members if member.id not in reserved],
            stakeholders or Stakeholders(),
        )

        readings = await read_all(context)
        chosen = await agenda_of(context, readings)
        agenda = [Deliberation(provision=p.key, section_key=p.section.key, title=p.title) for p in chosen]
        journal.emit("agenda", "agenda", {"deliberations": [each.model_dump() for each in agenda]})
        reading_of = {each.provision: each for each in readings}
        deliberators = [ProvisionDeliberator(context, each, reading_of[each.key]) for each in chosen]
        await together(
            (deliberator.hold() for deliberator in deliberators), at_once=MOST_SEATED // settings.agents
        )
        rounds = [round_ for deliberator in deliberators for round_ in deliberator.rounds]
        if rounds and not any(round_.winner for round_ in rounds):
            raise JobFailedError(f"No round had a quorum, so there is no result. {rounds[-1].problem}")

        amendments = amendments_of(working_text, (each.draft for each in deliberators), setup.style)
        outcome = ConsensusOutcome(
            coverage=working_text.coverage({reading.provision for reading in readings if reading.examined}),
            amendments=amendments,
            undecided=[s.draft.provision.label for s in deliberators if s.ending == "no_quorum"],
            notices=[
                *_notices(context, summary, size),
                *_round_notices(deliberators, settings.penalty, {each.id for each in drafted}),
            ],
            summary=summary.text,
            stakeholders=stakeholders,
            personas=[],
            confirmers=[member.id for member in confirmers],
            first_reading=readings,
            deliberations=[
                each.model_copy(update={"ending": deliberator.ending})
                for each, deliberator in zip(agenda, deliberators, strict=True)
            ],
            rounds=rounds,
        )
        outcome.add_reservations(_on_unchecked(deliberators))
        panels = TwoPanels(raters, confirmers, stakeholders)
        within_the_limit = partial(choose_package, amendments, deliberators, settings.max_amendments)
        await finish(outcome, raters, setup, panels, within_the_limit)
        context.seating.seat("confirm", panels.seated.values())
        outcome.personas = context.seating.everyone()
        outcome.confirmers += [each for each in panels.seated if each not in reserved]
        outcome.notices += [*working_text.notices(), *raters.notices()]
        return working_text.with_agreed_text(outcome)

    def full_result(self, result: dict[str, Any], parts: Mapping[str, Any]) -> dict[str, Any]:
        rounds = [parts.get(source_of(each["provision"], each["number"]), each) for each in result["rounds"]]
        return result | {"rounds": rounds}

    def live(self, events: Iterable[RunEvent], part: str, outcome: ConsensusOutcome | None) -> dict[str, Any]:
        whole = display.from_outcome(outcome) if outcome else display.from_events(events)
        shown = whole.focused(part)
        return {"display": shown, "stage": shown.headline}

    def measures(self, settings: ConsensusSettings) -> set[str]:
        return {"amendments"} if settings.confirmers else set()

    def comparable_result(self, outcome: ConsensusOutcome) -> ComparableResult:
        tested = [each.verdict == "confirmed" for each in outcome.amendments if each.verdict != "untested"]
        if outcome.amendments and not tested:
            return ComparableResult("amended, untested")
        if not outcome.weighed:
            return ComparableResult(None)
        standing = any(not each.set_aside for each in outcome.amendments)
        if any(tested):
            decision = "amended"
        elif standing:
            decision = "amended, unconfirmed"
        else:
            decision = "left as it is"
        return ComparableResult(decision, amendments=share_accepted(tested))

    def section_findings(self, outcome: ConsensusOutcome) -> SectionFindings:
        decided = (each.section_key for each in outcome.weighed)
        # One that merely went over the brief's limit was no decision against change.
        spare = (each for each in outcome.amendments if each.set_aside and each.verdict != "harmful")
        amended = {each.alteration.section for each in outcome.amendments if not each.set_aside}
        undecided = {each.alteration.section for each in spare} - amended
        return SectionFindings(weighed=frozenset(decided) - undecided)

    def panel_views(self, outcome: ConsensusOutcome) -> dict[str, PanelView]:
        return panel_views(outcome)

    def display_from_outcome(self, outcome: ConsensusOutcome) -> display.ConsensusDisplay:
        return display.from_outcome(outcome)

    def ratings(self, outcome: ConsensusOutcome) -> Iterator[RawRating]:
        for reading in outcome.first_reading:
            yield from reading.raw("First reading", reading.title, "as printed")
            if reading.stakeholders:
                yield from reading.stakeholders.raw("First reading, by stake", reading.title, "as printed")
        titles = {each.provision: each.title for each in outcome.deliberations}
        for round_ in outcome.rounds:
            for each in round_.candidates:
                text = f"proposal {each.id}" if each.author else "unchanged"
                yield from each.raw(f"Round {round_.number}", titles[round_.provision], text)


def _notices(context: ConsensusContext, summary: ParagraphSummary, confirmers: int) -> Iterator[str]:
    settings = context.settings
    pool = len(context.members)
    if settings.readers > pool:
        yield f"Each passage had {pool} readers, not {settings.readers}: the pool has no more."
    if summary.missing:
        yield f"The bill's summary lacks {summary.missing} of its parts, which got no answer."
    yield from panel_notices(settings.confirmers, confirmers)


def _round_notices(
    deliberators: Sequence[ProvisionDeliberator], penalty: float, stakeholders: set[str]
) -> Iterator[str]:
    for deliberator in deliberators:
        label = deliberator.draft.provision.label
        seats = Counter(seat for round_ in deliberator.rounds for seat in round_.panel)
        if again := sum(count > 1 for seat, count in seats.items() if seat not in stakeholders):
            yield f"{label}: the pool ran out of fresh personas, so {again} sat in more than one round."
        if void := sum(not round_.winner for round_ in deliberator.rounds):
            yield f"{label}: {void} of {len(deliberator.rounds)} rounds had no quorum and decided nothing."
        if changed := [
            f"{r.penalty:g} in round {r.number}" for r in deliberator.rounds if r.penalty != penalty
        ]:
            yield f"{label}: the penalty for disagreement was changed to {', '.join(changed)}."
        if deliberator.breaches:
            count = f"{deliberator.breaches} of {deliberator.proposals} proposals"
            yield f"{label}: {count} breached the brief, and were not rated."
        if deliberator.self_rated:
            count = f"{deliberator.self_rated} personas rated a change that they had also proposed"
            yield f"{label}: {count}, as the pool had nobody to take their places."


def _on_unchecked(deliberators: Sequence[ProvisionDeliberator]) -> Iterator[str]:
    for deliberator in deliberators:
        if any(round_.chosen and round_.chosen.unchecked for round_ in deliberator.rounds):
            label = deliberator.draft.provision.label
            yield f"{label}: a winning proposal could not be checked against the brief. Check it yourself."
