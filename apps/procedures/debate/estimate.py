"""The calls a debate will make, and their lengths, before it makes any."""

from urllib.parse import urlsplit

from apps.evidence import web
from apps.procedures.debate.negotiation import RETRY_STEPS
from apps.procedures.debate.research import PARTS
from apps.procedures.debate.settings import DebateSettings
from apps.procedures.debate.sizes import sizes_for
from apps.procedures.interface import CallBatch, Estimate, RunSetup
from apps.procedures.settings import SettingError
from apps.procedures.shared.finishing.calls import finishing_calls, screening_calls
from apps.procedures.shared.fresh_panel import confirming_calls
from apps.procedures.shared.rating.calls import RatingCalls
from apps.procedures.shared.rating.whole_bill import OVERVIEW_SHARE, impact_calls
from apps.procedures.shared.room import SMALLEST_WINDOW
from apps.procedures.shared.stakeholders import most_groups, stakeholder_calls
from apps.procedures.shared.structured_summary import summary_batches
from apps.procedures.shared.working_text import WorkingText

# Usual lengths, in characters.
TASK = 2_500
STEP = 250


def estimate(setup: RunSetup[DebateSettings]) -> Estimate:
    settings = setup.settings
    sizes = sizes_for(setup.window)
    bill = setup.kind != "question"
    if setup.window < SMALLEST_WINDOW:
        need = f"A debate needs a context window of {SMALLEST_WINDOW:,} tokens"
        raise SettingError("model", f"{need}, and this model's is {setup.window:,}.")
    working_text = WorkingText.of(setup, setup.sections)
    layers = summary_batches(working_text, setup.window) if bill else []
    has_tools = bill or settings.web or setup.library.holdings.papers
    rounds = settings.rounds if has_tools else 0
    shared = (sizes.bill_summary + OVERVIEW_SHARE.room(setup.window)) // 2 if bill else 0
    task = TASK + sizes.part // 2 + working_text.letters.usual_length()
    framing = 0 if settings.question else 1
    # One side's steps of research. It takes one to stop looking before it writes each part.
    fewest_research = min(rounds, 1)
    most_research = rounds + len(PARTS) if rounds else 0
    fewest_moves = 3  # a proposal, and two confirmations
    most_moves = settings.turns * settings.steps
    terms = 2 * sizes.items if bill else 0
    batches = [
        *layers,
        CallBatch(framing, framing, 0, TASK, STEP, tier="strong"),
        CallBatch(2 * fewest_research, 2 * most_research, shared, task, STEP),
        CallBatch(0, 2 * rounds, 0, task, STEP),
        CallBatch(2 * len(PARTS), 2 * len(PARTS), shared, task, sizes.speech // 2),
        CallBatch(0, 2 * sizes.items, 0, TASK // 2, STEP, tier="strong"),
        CallBatch(4, 2 + 2 * settings.questions, shared, task, sizes.speech // 2),
        CallBatch(fewest_moves, most_moves, shared, task, sizes.speech // 2),
        CallBatch(1, settings.turns - 1, 0, TASK, sizes.summary // 2),
        CallBatch(1, 2 * sizes.red_lines * (settings.turns // 3), shared, TASK // 2, STEP, tier="strong"),
        CallBatch(0, max(terms, 1), shared, task, sizes.speech // 2, tier="strong"),
    ]
    fixed = len(layers) + framing + len(PARTS) + 3
    rare = 0
    if bill:
        one_provision = 2 * working_text.room // 3 + TASK
        calls = RatingCalls(setup.two_step_tiers, working_text.provisions, one_provision, working_text.law)
        confirming, rare = confirming_calls(calls, setup, sizes.items, one_provision)
        batches += [*impact_calls(calls, len(working_text.provisions), 2), *confirming]
        batches += stakeholder_calls(most_groups(setup), setup.two_step_tiers)
        batches.append(screening_calls(setup, working_text, sizes.items, one_provision))
        batches += finishing_calls(setup, working_text, calls, sizes.items, one_provision)
        fixed += 2
    text = f"every provision ({len(working_text.provisions):,} in all)" if bill else "your issue"
    # Each part of a thesis may be asked for twice more, and each turn tried again.
    retries = 2 * 2 * len(PARTS) + settings.turns * min(settings.steps, RETRY_STEPS)
    host = urlsplit(web.address()).hostname
    elsewhere = f"The agents' search words go to Tavily ({host}), and may show your subject."
    return Estimate(
        batches,
        fixed + fewest_research + fewest_moves + 1,
        fixed + most_research + rounds + 1 + most_moves + settings.turns + sizes.items,
        f"The title, {text}, any brief, the personas and all that they say.",
        elsewhere if settings.web else "",
        rare_calls=retries + rare,
    )
