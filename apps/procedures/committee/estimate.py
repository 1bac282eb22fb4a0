"""The calls a committee will make, and their lengths, before it makes any."""

from fractions import Fraction

from apps.procedures.committee.seating import benches
from apps.procedures.committee.settings import CommitteeSettings, criteria_in
from apps.procedures.committee.synthesis import MOST_CONDITIONS
from apps.procedures.interface import CallBatch, Estimate, RunSetup
from apps.procedures.shared.bill_lookup import BillLookup
from apps.procedures.shared.persona_evidence import usual_length
from apps.procedures.shared.room import WindowShare
from apps.procedures.shared.structured_summary import summary_batches
from apps.procedures.shared.working_text import WorkingText

# Usual lengths, in characters.
TASK, MARK, SPEECH, LOOK_UP, DRAFT = 1_800, 220, 450, 80, 1_200
HEARD_SHARE = WindowShare(Fraction(1, 2))  # about the most of others' remarks that a prompt holds


def estimate(setup: RunSetup[CommitteeSettings]) -> Estimate:
    settings, question = setup.settings, int(setup.kind == "question")
    experts, _, residents = benches(settings, setup.members)
    seats, ballot = len(experts) + residents, MARK * len(criteria_in(settings.criteria))
    matter = WorkingText.of(setup, setup.sections)
    papers, layers = (
        BillLookup(matter, None, setup.window, setup.language),
        summary_batches(matter, setup.window),
    )
    shared = len(papers.opening) + layers[-1].reply + DRAFT * question
    extract, looks = (0, 0) if papers.whole else (papers.room // 2, 1)
    rounds = [(0, ballot), (ballot + 3 * MARK, SPEECH)]
    rounds += [(ballot + seats * SPEECH, SPEECH)] * (settings.waves - 1)
    rounds += [(ballot + seats * SPEECH * settings.waves, ballot + SPEECH)]
    batches = [CallBatch(question, question, 0, TASK, DRAFT, tier="strong"), *layers]
    for heard, reply in rounds:
        task = TASK + min(heard, HEARD_SHARE.room(setup.window))
        batches.append(
            CallBatch(
                seats, seats, shared, task + extract + usual_length(setup.library, setup.window), reply, seats
            )
        )
        batches += [CallBatch(seats, seats, shared + len(papers.contents), task, LOOK_UP, seats)] * looks
    batches.append(CallBatch(1, 1, 0, TASK + seats * (ballot + SPEECH), 10 * MARK, tier="strong"))
    batches.append(CallBatch(0, MOST_CONDITIONS, 0, TASK + 2 * matter.room // 3, SPEECH, tier="strong"))
    steps = question + len(layers) + len(rounds) * (1 + looks) + 1
    text = "your question" if question else f"every provision ({len(matter.provisions):,} in all)"
    sent = f"The title, {text}, the criteria, the {seats} members' descriptions and what they say."
    return Estimate(batches, steps, steps + MOST_CONDITIONS, sent)
