"""The calls a committee will make, and their lengths, before it makes any."""

from fractions import Fraction

from apps.procedures.committee.seating import benches, most_stakeholders
from apps.procedures.committee.settings import CommitteeSettings, criteria_in
from apps.procedures.committee.subject import DRAFTED_CRITERIA
from apps.procedures.committee.synthesis import MOST_CONDITIONS
from apps.procedures.interface import CallBatch, Estimate, RunSetup
from apps.procedures.shared.bill_lookup import BillLookup
from apps.procedures.shared.finishing.calls import STEPS, finishing_calls, screening_calls
from apps.procedures.shared.fresh_panel import confirming_calls
from apps.procedures.shared.persona_evidence import usual_length
from apps.procedures.shared.rating.calls import RatingCalls
from apps.procedures.shared.rating.whole_bill import OVERVIEW_SHARE, impact_calls
from apps.procedures.shared.room import WindowShare
from apps.procedures.shared.stakeholders import most_groups, stakeholder_calls
from apps.procedures.shared.structured_summary import summary_batches
from apps.procedures.shared.working_text import WorkingText

# Usual lengths, in characters.
TASK = 1_800
MARK = 220  # one score with its reason
SPEECH = 450
LOOK_UP = 80
DRAFT = 1_200

HEARD_SHARE = WindowShare(Fraction(1, 2))  # about the most of others' remarks that a prompt holds


def estimate(setup: RunSetup[CommitteeSettings]) -> Estimate:
    settings = setup.settings
    drafts = 1 if setup.kind == "question" else 0  # of a starting text
    experts, _, residents = benches(settings, setup.members)
    groups = most_groups(setup)
    speakers = min(groups, most_stakeholders(settings))
    fewest = len(experts) + residents  # since whoever is to be drafted may not be
    seats = fewest + settings.drafted_experts + speakers
    criteria = criteria_in(settings.criteria)
    ballot = MARK * (len(criteria) or DRAFTED_CRITERIA)
    fittings = 1 if settings.drafted_experts or not criteria else 0
    working_text = WorkingText.of(setup, setup.sections)
    lookup = BillLookup(working_text, None, setup.window, setup.language)
    layers = summary_batches(working_text, setup.window)
    shared = len(lookup.opening) + layers[-1].reply + DRAFT * drafts + OVERVIEW_SHARE.room(setup.window) // 2
    extract = 0 if lookup.whole else lookup.room // 2
    evidence = usual_length(setup.library, setup.window) + working_text.letters.usual_length()

    # For each turn that a member takes: how much they hear, and how much they write.
    turns = [(0, ballot), (ballot + 3 * MARK, SPEECH)]
    turns += [(ballot + seats * SPEECH, SPEECH)] * (settings.waves - 1)
    turns += [(ballot + seats * SPEECH * settings.waves, ballot + SPEECH)]

    batches = [CallBatch(drafts, drafts, 0, TASK, DRAFT, tier="strong"), *layers]
    provisions = [] if drafts else working_text.provisions
    one_provision = 2 * working_text.room // 3 + TASK
    calls = RatingCalls(setup.two_step_tiers, provisions, one_provision, working_text.law)
    batches += impact_calls(calls, len(provisions) or 1, residents + speakers)
    batches += stakeholder_calls(groups, setup.two_step_tiers)
    batches.append(CallBatch(fittings, fittings, 0, TASK + layers[-1].reply, DRAFT, tier="strong"))
    for heard, reply in turns:
        task = TASK + min(heard, HEARD_SHARE.room(setup.window))
        batches.append(CallBatch(fewest, seats, shared, task + extract + evidence, reply, seats))
        if not lookup.whole:
            batches.append(CallBatch(fewest, seats, shared + len(lookup.contents), task, LOOK_UP, seats))
    batches.append(CallBatch(1, 1, 0, TASK + seats * (ballot + SPEECH), 10 * MARK, tier="strong"))
    batches.append(CallBatch(0, MOST_CONDITIONS, 0, TASK + 2 * working_text.room // 3, SPEECH, tier="strong"))
    confirming, rare = confirming_calls(calls, setup, MOST_CONDITIONS, one_provision + evidence)
    batches += [screening_calls(setup, working_text, MOST_CONDITIONS, one_provision), *confirming]
    batches += finishing_calls(setup, working_text, calls, MOST_CONDITIONS, one_provision)

    steps_a_turn = 1 if lookup.whole else 2
    steps = drafts + len(layers) + 1 + len(turns) * steps_a_turn + 1
    text = "your question" if drafts else f"every provision ({len(working_text.provisions):,} in all)"
    sent = f"The title, {text}, any brief, the criteria, the members' descriptions and what they say."
    return Estimate(
        batches, steps, steps + MOST_CONDITIONS + 2 * len(confirming) + STEPS, sent, rare_calls=rare
    )
