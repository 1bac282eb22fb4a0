"""The calls a run will make, and their lengths, before it makes any."""

from itertools import pairwise
from statistics import fmean

from apps.amendments.draft import Draft
from apps.journal.interface import Tier
from apps.personas.persona import Member
from apps.procedures.consensus.first_reading import MOST_SPEAKERS
from apps.procedures.consensus.halving import schedule
from apps.procedures.consensus.rounds import OBJECTIONS_TO_ANSWER
from apps.procedures.consensus.settings import ConsensusSettings
from apps.procedures.interface import CallBatch, Estimate, RunSetup
from apps.procedures.shared.confirming import CONTROLS, confirmation_calls, panel_size
from apps.procedures.shared.finishing.calls import STEPS, finishing_calls, rare_calls_of_conforming
from apps.procedures.shared.paragraph_summary import calls_by_layer
from apps.procedures.shared.persona_evidence import usual_length
from apps.procedures.shared.rating.calls import NOTE, RatingCalls
from apps.procedures.shared.rating.direct import OPINION, rating_prompt
from apps.procedures.shared.showing import tagged_text
from apps.procedures.shared.staff_brief import StaffBrief
from apps.procedures.shared.stakeholders import most_groups, stakeholder_calls
from apps.procedures.shared.two_panels import largest_stakeholder_panel, stakeholder_panel_calls
from apps.procedures.shared.working_text import WorkingText

# Usual lengths, in characters.
SUMMARY = 750
DRAFT = 1_200
SAMPLED = 12  # provisions whose real prompts are measured


def estimate(setup: RunSetup[ConsensusSettings]) -> Estimate:
    settings, agents = setup.settings, setup.settings.agents
    is_question = setup.kind == "question"
    drafts = 1 if is_question else 0  # of a starting text
    working_text = WorkingText.of(setup, setup.sections)
    provisions = [] if is_question else working_text.provisions
    staff_brief = StaffBrief(settings, provisions, settings.pinned)
    summaries = calls_by_layer(provisions, setup.window) if settings.summary else []
    confirmers = panel_size(settings.confirmers, len(setup.members), agents)
    count = len(provisions) or 1
    readers = min(settings.readers, len(setup.members) - confirmers)
    contested = min(settings.provisions, count - len(staff_brief.locked | staff_brief.pinned)) + len(
        staff_brief.pinned
    )

    ratings = _ratings(settings, agents)
    proposals = agents + 1 if settings.critique else agents
    screenings = proposals if staff_brief.rules else 0

    # Each round may change another passage.
    passages = max(sum(len(each.passages) for each in provisions) / count, 1) if provisions else 4
    amendments = contested * min(passages, settings.max_rounds)
    package_versions = 2 if amendments > 1.01 else 0
    versions = round(contested + amendments + package_versions)

    size = sum(len(passage.text) for each in working_text.provisions for passage in each.passages)
    passage = round((DRAFT if is_question else size) / count / passages)
    shared, task = _prompt_lengths(working_text, setup.members[0])
    task += usual_length(setup.library, setup.window) + working_text.letters.usual_length()
    if summaries:
        shared += SUMMARY
    if is_question:
        shared += DRAFT

    def each_round(calls: int, task: int, reply: int, tier: Tier = "cheap") -> CallBatch:
        first = contested * calls
        return CallBatch(first, first * settings.max_rounds, shared, task, reply, max(calls, 1), tier)

    calls = RatingCalls(setup.two_step_tiers, provisions, shared, working_text.law)
    rounds = contested * settings.max_rounds
    of_the_text = min(ratings, agents)  # the others are of changes
    # One who takes a co-author's place must rate the text too.
    deputies = rounds * (agents - 1)
    steering = OBJECTIONS_TO_ANSWER * OPINION + len(staff_brief.steering)
    proposing = [each_round(proposals, task + steering, OPINION + passage)._replace(shared=shared + NOTE)]
    if calls.in_two_steps:  # a proposer is first placed among the groups
        proposing.append(calls.ratings(each_round(agents, task, OPINION)))
    confirming = confirmation_calls(calls, confirmers, versions, shared, task)
    groups = most_groups(setup)
    speakers = MOST_SPEAKERS + len(settings.named_groups) if groups else 0
    most_amendments = contested * settings.max_rounds
    testers = confirmers
    if groups:
        confirming += stakeholder_panel_calls(calls, confirmers, round(amendments), shared, task)
        testers += largest_stakeholder_panel(confirmers)
    finishing = finishing_calls(setup, working_text, calls, round(amendments), shared)

    pieces = sum(summaries)
    steps_before = drafts + len(summaries) + 2  # the last two are the notes and the first reading
    steps_before += 2 if groups else 0
    steps_a_round = _steps_a_round(settings, screened=bool(staff_brief.rules))
    steps_after = STEPS + (4 if confirmers else 0)
    # Every round may add a passage, and the package may be tested in a part for each provision.
    rare_notes = max(contested * (settings.max_rounds + 2) - versions, 0) + contested if confirmers else 0
    rare_ratings = _rare_ratings(settings) * rounds + deputies + rare_notes * testers
    if groups:  # and each of those amendments may have a panel of its own, with its controls
        rare_ratings += (most_amendments - round(amendments)) * (1 + CONTROLS) * testers
    rare_finishing = sum(
        each.most for each in finishing_calls(setup, working_text, calls, most_amendments, 0)
    )
    rare_finishing += rare_calls_of_conforming(setup, most_amendments, testers) if confirmers else 0
    rare_finishing -= sum(each.most for each in finishing)
    all_notes = rounds * (proposals + 1) + versions + CONTROLS + rare_notes
    all_ratings = count * (readers + speakers) + rounds * (ratings + agents) + (versions + CONTROLS) * testers
    unusual_texts = calls.rare_calls(all_notes, all_ratings + rare_ratings, settings.max_rounds)
    text = "your question" if is_question else f"every provision ({count:,} in all)"
    your_brief = "your brief, " if staff_brief.steering else ""
    return Estimate(
        batches=[
            CallBatch(drafts, drafts, 0, size + task, DRAFT, tier="strong"),
            CallBatch(pieces, pieces, 0, size // max(pieces, 1) + SUMMARY + task, SUMMARY, tier="strong"),
            calls.notes_on_all(count),
            calls.ratings(CallBatch(count * readers, count * readers, shared, task, OPINION, readers)),
            *stakeholder_calls(groups, setup.two_step_tiers),
            calls.ratings(CallBatch(0, count * speakers, shared, task, OPINION, readers)),
            calls.notes_on_texts(rounds - contested),
            *proposing,
            each_round(screenings, passage + sum(map(len, staff_brief.rules.values())), OPINION, "strong"),
            calls.notes_on_changes(contested, rounds * proposals),
            calls.ratings(each_round(of_the_text, task, OPINION)),
            calls.ratings(each_round(ratings - of_the_text, task + passage, OPINION), of_changes=True),
            *confirming,
            *finishing,
        ],
        fewest_steps=steps_before + steps_a_round,
        most_steps=steps_before + (steps_a_round + 1) * settings.max_rounds + steps_after,
        sent=f"The title, {text}, {your_brief}the personas' descriptions and their proposals.",
        rare_calls=rare_ratings + rare_notes + _rare_summaries(summaries) + unusual_texts + rare_finishing,
    )


def _steps_a_round(settings: ConsensusSettings, screened: bool) -> int:
    proposing = 3 if screened else 2  # a proposal, its screening and its note
    steps = proposing + len(schedule(settings.agents, settings.agents))
    if settings.critique:  # the revision is proposed, and then rated
        steps += proposing + 1
    return steps


def _rare_ratings(settings: ConsensusSettings) -> int:
    """In one round. Fewer proposals can take more ratings, as they are halved less."""
    most = max(_ratings(settings, standing) for standing in range(1, settings.agents + 1))
    return most - _ratings(settings, settings.agents)


def _rare_summaries(summaries: list[int]) -> int:
    """Long summaries may merge only two at a time."""
    if sum(summaries) <= 1:
        return 0
    return 2 * summaries[0] + summaries[0].bit_length() - sum(summaries)


def _ratings(settings: ConsensusSettings, proposals: int) -> int:
    """In a round in which so many proposals stand. The unchanged text is rated too."""
    stages = schedule(settings.agents, proposals)
    reached = stages[-1][1]
    ratings = sum((left + 1) * (seen - was) for (_, was), (left, seen) in pairwise([(0, 0), *stages]))
    revisions = 1 if settings.critique else 0
    if stages == [(proposals, settings.agents)]:  # everyone is asked, and an author skips their own
        return ratings - proposals + revisions * (reached - 1)
    return ratings + revisions * reached


def _prompt_lengths(working_text: WorkingText, member: Member) -> tuple[int, int]:
    """Of what the calls on a provision share, and of the rest."""
    sample = working_text.provisions[:: len(working_text.provisions) // SAMPLED + 1]
    shared = [len(tagged_text(working_text, Draft.of(each))) for each in sample]
    prompt = rating_prompt("", member, first_reading=True)
    return len(prompt.system) + round(fmean(shared or [0])), len(prompt.task)
