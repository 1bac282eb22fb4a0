"""The calls a plenary will make, and their lengths, before it makes any."""

import math

from apps.procedures.interface import CallBatch, Estimate, RunSetup
from apps.procedures.plenary.settings import PlenarySettings, sitting_chamber
from apps.procedures.plenary.sizes import sizes_for, with_window_for_bill
from apps.procedures.settings import SettingError
from apps.procedures.shared.bill_lookup import BillLookup
from apps.procedures.shared.finishing.calls import STEPS, finishing_calls, screening_calls
from apps.procedures.shared.persona_evidence import passages_for, usual_length
from apps.procedures.shared.rating.calls import RatingCalls
from apps.procedures.shared.rating.whole_bill import OVERVIEW_SHARE, impact_calls
from apps.procedures.shared.room import SMALLEST_WINDOW
from apps.procedures.shared.structured_summary import summary_batches
from apps.procedures.shared.working_text import WorkingText

# Usual lengths, in characters.
TASK = 2_500
LINE = 200
DRAFT = 1_200
USUAL_ROLL_CALL = 300


def estimate(setup: RunSetup[PlenarySettings]) -> Estimate:
    if setup.window < SMALLEST_WINDOW:
        raise SettingError("model", f"A plenary needs a context window of {SMALLEST_WINDOW:,} tokens.")
    chamber = sitting_chamber(setup)
    rules = chamber.rules
    parties = len(chamber.parties)
    sizes = sizes_for(setup.window)
    drafts = 1 if setup.kind == "question" else 0  # of a starting text
    half = with_window_for_bill(setup)
    working_text = WorkingText.of(half, setup.sections)
    lookup = BillLookup(working_text, None, half.window, setup.language)
    layers = summary_batches(working_text, half.window)

    # The lengths of the two openings, and of a task that holds the debate, the evidence and the text.
    short = layers[-1].reply + 40 * parties
    long = short + len(lookup.opening) + OVERVIEW_SHARE.room(half.window) // 2
    informed = TASK + sizes.summary + sizes.speech + usual_length(setup.library, setup.window)
    if chamber.roll_calls:
        informed += USUAL_ROLL_CALL * passages_for(setup.window)
    informed += working_text.letters.usual_length()
    contents = 0
    if not lookup.whole:
        informed += lookup.room // 2
        contents = len(lookup.contents)

    turns = 2 * (parties + 1)
    has_look_ups = not lookup.whole or setup.library.holdings.papers or chamber.roll_calls
    preparations = turns if has_look_ups else 0
    preparing_steps = 2 if has_look_ups else 0
    may_interrupt = rules.interruptions and rules.interruptions_a_speech
    chaired = turns if may_interrupt else 0
    bids = 2 * parties**2 if may_interrupt else 0
    exchanges = min(turns * rules.interruptions_a_speech, 2 * parties * rules.interruptions)
    amendments, motions = parties * rules.amendments, parties * rules.motions
    size = 1 if sizes.terse else setup.settings.ballot
    sheets = 1 + math.ceil(amendments / size) + math.ceil(motions / size)
    provisions = [] if drafts else working_text.provisions
    calls = RatingCalls(setup.two_step_tiers, provisions, TASK + working_text.room // 2, working_text.law)
    fewest_ballots = 0 if calls.in_two_steps else parties  # code casts most of a small model's votes
    batches = [
        CallBatch(drafts, drafts, 0, TASK, DRAFT, tier="strong"),
        *layers,
        *impact_calls(calls, len(provisions) or 1, parties),
        calls.notes_on_changes(0, amendments),
        CallBatch(0, preparations, short + contents, TASK, LINE, parties),
        CallBatch(turns, turns, long, informed, sizes.speech, turns),
        CallBatch(turns - 1, turns - 1, 0, TASK + sizes.speech, sizes.summary // 2),
        CallBatch(bids // 4, bids, short, TASK + sizes.speech // 2, LINE, max(bids, 1)),
        CallBatch(0, chaired + exchanges, short, TASK + sizes.speech, LINE),
        CallBatch(0, exchanges, long, informed, LINE),
        CallBatch(0, amendments, 0, TASK + working_text.room // 2, 2 * LINE, tier="strong"),
        CallBatch(0, amendments + 2 * motions, short, TASK + sizes.summary, LINE),
        CallBatch(fewest_ballots, parties * sheets, long, informed + 2 * size * LINE, size * LINE, parties),
    ]
    one_provision = TASK + working_text.room // 2
    batches.append(screening_calls(setup, working_text, amendments, one_provision))
    batches += finishing_calls(setup, working_text, calls, amendments, one_provision)
    if calls.in_two_steps:
        batches.append(calls.ratings(CallBatch(0, parties * amendments, 0, 0, 0), of_changes=True))
    fixed = drafts + len(layers) + 1 + preparing_steps + turns + 1
    text = "your question" if drafts else f"every provision ({len(working_text.provisions):,} in all)"
    sent = f"The title, {text}, any brief, the descriptions of the {parties} parties and all that they say."
    # Long items each take a ballot sheet of their own, and every vote may tie and be held again.
    most_sheets = (1 + amendments + motions) * (2 if rules.second_vote else 1)
    most_steps = fixed + 2 * chaired + 2 * exchanges + 5 + STEPS
    rare = parties * (most_sheets - sheets) + calls.rare_calls(amendments, parties * amendments, 1)
    return Estimate(batches, fixed + chaired, most_steps, sent, rare_calls=rare)
