"""The calls a run will make, and their lengths, before it makes any."""

from itertools import pairwise
from statistics import fmean

from apps.amendments.draft import Draft
from apps.journal.interface import Tier
from apps.personas.persona import Member
from apps.procedures.consensus.halving import schedule
from apps.procedures.consensus.prompting import PROMPTS
from apps.procedures.consensus.settings import ConsensusSettings
from apps.procedures.consensus.staff_brief import StaffBrief
from apps.procedures.interface import CallBatch, Estimate, RunSetup
from apps.procedures.shared.confirming import panel_size
from apps.procedures.shared.opinion import OPINION
from apps.procedures.shared.paragraph_summary import calls_by_layer
from apps.procedures.shared.persona_evidence import usual_length
from apps.procedures.shared.working_text import WorkingText

# Usual lengths, in characters.
SUMMARY, DRAFT = 750, 1_200
SAMPLED = 12  # provisions whose real prompts are measured


def estimate(setup: RunSetup[ConsensusSettings]) -> Estimate:
    settings, drafts, agents = setup.settings, int(setup.kind == "question"), setup.settings.agents
    matter = WorkingText.of(setup, setup.sections)
    provisions = [] if drafts else matter.provisions
    brief = StaffBrief(settings, provisions)
    summaries = calls_by_layer(provisions, setup.window) if settings.summary else []
    confirmers = panel_size(settings.confirmers, len(setup.members), agents)
    count, readers = len(provisions) or 1, min(settings.readers, len(setup.members) - confirmers)
    contested = min(settings.provisions, count - len(brief.locked | brief.pinned)) + len(brief.pinned)

    stages = schedule(agents, agents)
    ratings = _ratings(settings, agents)
    proposals, screened = agents + settings.critique, bool(brief.rules)
    steps = 1 + screened + len(stages) + settings.critique * (2 + screened)

    # Each round may change another passage.
    passages = max(sum(len(each.passages) for each in provisions) / count, 1) if provisions else 4
    amendments = contested * min(passages, settings.max_rounds)
    tests = round(confirmers * (contested + amendments + 2 * (amendments > 1.01)))

    size = sum(len(passage.text) for each in matter.provisions for passage in each.passages)
    passage = round((DRAFT if drafts else size) / count / passages)
    shared, task = _prompt_lengths(matter, setup.members[0])
    task += usual_length(setup.library, setup.window)
    shared += SUMMARY * bool(summaries) + DRAFT * drafts

    def each_round(calls: int, task: int, reply: int, tier: Tier = "cheap") -> CallBatch:
        first = contested * calls
        return CallBatch(first, first * settings.max_rounds, shared, task, reply, max(calls, 1), tier)

    pieces = sum(summaries)
    # Fewer proposals can take more ratings, as they are halved less. Every round may add a passage, the
    # package may be tested in a part for each provision, and long summaries may merge only two at a time.
    most_ratings = max(_ratings(settings, standing) for standing in range(1, agents + 1))
    most_tests = confirmers * contested * (settings.max_rounds + 2)
    most_pieces = 2 * summaries[0] + summaries[0].bit_length() if pieces > 1 else pieces
    rare = (most_ratings - ratings) * contested * settings.max_rounds
    rare += max(most_tests - tests, 0) + most_pieces - pieces
    text = "your question" if drafts else f"every provision ({count:,} in all)"
    return Estimate(
        batches=[
            CallBatch(drafts, drafts, 0, size + task, DRAFT, tier="strong"),
            CallBatch(pieces, pieces, 0, size // max(pieces, 1) + SUMMARY + task, SUMMARY, tier="strong"),
            CallBatch(count * readers, count * readers, shared, task, OPINION, readers),
            each_round(proposals, task, OPINION + passage),
            each_round(
                proposals * screened, passage + sum(map(len, brief.rules.values())), OPINION, "strong"
            ),
            each_round(ratings, task + passage, OPINION),
            CallBatch(0, tests, shared, task, OPINION, max(confirmers, 1)),
        ],
        fewest_steps=drafts + len(summaries) + 1 + steps,
        most_steps=drafts + len(summaries) + 1 + steps * settings.max_rounds + 2 * bool(confirmers),
        sent=f"The title, {text}, {'your brief, ' * screened}the personas' descriptions and their proposals.",
        rare_calls=rare,
    )


def _ratings(settings: ConsensusSettings, proposals: int) -> int:
    """In a round in which so many proposals stand. The unchanged text is rated too."""
    stages = schedule(settings.agents, proposals)
    reached = stages[-1][1]
    ratings = sum((left + 1) * (seen - was) for (_, was), (left, seen) in pairwise([(0, 0), *stages]))
    if stages == [(proposals, settings.agents)]:  # everyone is asked, and an author skips their own
        return ratings - proposals + settings.critique * (reached - 1)
    return ratings + settings.critique * reached


def _prompt_lengths(matter: WorkingText, member: Member) -> tuple[int, int]:
    """Of what the calls on a provision share, and of the rest."""
    sample = matter.provisions[:: len(matter.provisions) // SAMPLED + 1]
    shared = [
        len(
            PROMPTS.part("provision", matter=matter, draft=Draft.of(each), background=matter.background(each))
        )
        for each in sample
    ]
    prompt = PROMPTS.render("rate", member=member, proposal="", first_reading=True)
    return len(prompt.system) + round(fmean(shared or [0])), len(prompt.task)
