"""How many calls a run will make, before it makes any."""

from itertools import pairwise

from apps.procedures.consensus.brief import Brief
from apps.procedures.consensus.confirming import panel_size
from apps.procedures.consensus.settings import ConsensusSettings
from apps.procedures.halving import schedule
from apps.procedures.interface import Estimate, Setup
from apps.procedures.matter import Matter
from apps.procedures.summary import layers


def estimate(setup: Setup[ConsensusSettings]) -> Estimate:
    settings, drafts, agents = setup.settings, int(setup.kind == "question"), setup.settings.agents
    provisions = [] if drafts else Matter.of(setup, setup.sections).provisions
    brief = Brief(settings, provisions)
    summaries = layers(provisions, setup.window) if settings.summary else []
    confirmers = panel_size(settings.confirmers, len(setup.members), agents)
    count = len(provisions) or 1
    opening = drafts + sum(summaries) + count * min(settings.readers, len(setup.members) - confirmers)

    stages = schedule(agents, agents)
    # The unchanged text is rated too, and an author skips their own.
    ratings = sum(
        (left + 1 - left / agents) * (seen - was) for (_, was), (left, seen) in pairwise([(0, 0), *stages])
    )
    screens = int(bool(brief.rules))
    a_round = agents * (1 + screens) + round(ratings) + settings.critique * (screens + stages[-1][1])
    steps = 1 + screens + len(stages) + settings.critique * (2 + screens)
    contested = min(settings.provisions, count - len(brief.locked | brief.pinned)) + len(brief.pinned)

    # Each round may change another passage, or one that has been changed before.
    passages = max(sum(len(each.passages) for each in provisions) / count, 1) if provisions else 4
    amendments = contested * passages * (1 - (1 - 1 / passages) ** settings.max_rounds)
    tests = round(confirmers * (contested + amendments + 2 * (amendments > 1.01)))
    text = "your question" if drafts else f"every provision ({count:,} in all)"
    return Estimate(
        fewest_calls=opening + contested * a_round,
        most_calls=opening + contested * a_round * settings.max_rounds + tests,
        fewest_steps=drafts + len(summaries) + 1 + steps,
        most_steps=drafts + len(summaries) + 1 + steps * settings.max_rounds + 2 * bool(confirmers),
        sent=f"The title, {text}, {'your brief, ' * screens}the personas' descriptions and their proposals.",
    )
