"""The calls a debate will make, and their lengths, before it makes any."""

from urllib.parse import urlsplit

from apps.evidence import web
from apps.procedures.debate.negotiation import RETRY_STEPS
from apps.procedures.debate.research import PARTS
from apps.procedures.debate.settings import DebateSettings
from apps.procedures.debate.sizes import sizes_for
from apps.procedures.interface import CallBatch, Estimate, RunSetup
from apps.procedures.settings import SettingError
from apps.procedures.shared.room import SMALLEST_WINDOW
from apps.procedures.shared.structured_summary import summary_batches
from apps.procedures.shared.working_text import WorkingText

TASK, STEP = 2_500, 250  # usual lengths, in characters


def estimate(setup: RunSetup[DebateSettings]) -> Estimate:
    settings, sizes, bill = setup.settings, sizes_for(setup.window), setup.kind != "question"
    if setup.window < SMALLEST_WINDOW:
        need = f"A debate needs a context window of {SMALLEST_WINDOW:,} tokens"
        raise SettingError("model", f"{need}, and this model's is {setup.window:,}.")
    matter = WorkingText.of(setup, setup.sections)
    layers = summary_batches(matter, setup.window) if bill else []
    rounds = settings.rounds * bool(bill or settings.web or setup.library.holdings.papers)
    shared, task, framing = sizes.bill_summary // 2 * bill, TASK + sizes.part // 2, int(not settings.question)
    steps = min(rounds, 1), rounds + len(PARTS) * bool(rounds)
    turns = 3, settings.turns * settings.steps
    terms = 2 * sizes.items * bill
    batches = [
        *layers,
        CallBatch(framing, framing, 0, TASK, STEP, tier="strong"),
        CallBatch(2 * steps[0], 2 * steps[1], shared, task, STEP),
        CallBatch(0, 2 * rounds, 0, task, STEP),
        CallBatch(2 * len(PARTS), 2 * len(PARTS), shared, task, sizes.speech // 2),
        CallBatch(0, 2 * sizes.items, 0, TASK // 2, STEP, tier="strong"),
        CallBatch(4, 2 + 2 * settings.questions, shared, task, sizes.speech // 2),
        CallBatch(*turns, shared, task, sizes.speech // 2),
        CallBatch(1, settings.turns - 1, 0, TASK, sizes.summary // 2),
        CallBatch(1, 2 * sizes.red_lines * (settings.turns // 3), shared, TASK // 2, STEP, tier="strong"),
        CallBatch(0, max(terms, 1), shared, task, sizes.speech // 2, tier="strong"),
    ]
    fixed = len(layers) + framing + len(PARTS) + 3
    text = f"every provision ({len(matter.provisions):,} in all)" if bill else "your issue"
    # Each part of a thesis may be asked for twice more, and each turn tried again.
    retries = 2 * 2 * len(PARTS) + settings.turns * min(settings.steps, RETRY_STEPS)
    host = urlsplit(web.address()).hostname
    return Estimate(
        batches,
        fixed + steps[0] + turns[0] + 1,
        fixed + steps[1] + rounds + 1 + turns[1] + settings.turns + sizes.items,
        f"The title, {text}, the two personas and all that they say.",
        f"The agents' search words go to Tavily ({host}), and may show your subject." * settings.web,
        rare_calls=retries,
    )
