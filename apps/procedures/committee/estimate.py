"""The calls a committee will make, and their lengths, before it makes any."""

from apps.procedures import briefing
from apps.procedures.committee.seating import benches
from apps.procedures.committee.settings import CommitteeSettings, criteria_in
from apps.procedures.committee.synthesis import MOST_CONDITIONS
from apps.procedures.dossier import usual_length
from apps.procedures.interface import Batch, Estimate, Setup
from apps.procedures.matter import Matter
from apps.procedures.papers import Papers

# Usual lengths, in characters.
TASK, MARK, SPEECH, LOOK_UP, DRAFT = 1_800, 220, 450, 80, 1_200


def estimate(setup: Setup[CommitteeSettings]) -> Estimate:
    settings, question = setup.settings, int(setup.kind == "question")
    experts, _, residents = benches(settings, setup.members)
    seats, ballot = len(experts) + residents, MARK * len(criteria_in(settings.criteria))
    matter = Matter.of(setup, setup.sections)
    papers, layers = (
        Papers(matter, None, setup.window, setup.language),
        briefing.batches(matter, setup.window),
    )
    shared = len(papers.opening) + layers[-1].reply + DRAFT * question
    extract, looks = (0, 0) if papers.whole else (papers.room // 2, 1)
    rounds = [(0, ballot), (ballot + 3 * MARK, SPEECH)]
    rounds += [(ballot + seats * SPEECH, SPEECH)] * (settings.waves - 1)
    rounds += [(ballot + seats * SPEECH * settings.waves, ballot + SPEECH)]
    batches = [Batch(question, question, 0, TASK, DRAFT, tier="strong"), *layers]
    for heard, reply in rounds:
        task = TASK + min(heard, 2 * setup.window)
        batches.append(
            Batch(
                seats, seats, shared, task + extract + usual_length(setup.library, setup.window), reply, seats
            )
        )
        batches += [Batch(seats, seats, shared + len(papers.contents), task, LOOK_UP, seats)] * looks
    batches.append(Batch(1, 1, 0, TASK + seats * (ballot + SPEECH), 10 * MARK, tier="strong"))
    batches.append(Batch(0, MOST_CONDITIONS, 0, TASK + 2 * matter.room // 3, SPEECH, tier="strong"))
    steps = question + len(layers) + len(rounds) * (1 + looks) + 1
    text = "your question" if question else f"every provision ({len(matter.provisions):,} in all)"
    sent = f"The title, {text}, the criteria, the {seats} members' descriptions and what they say."
    return Estimate(batches, steps, steps + MOST_CONDITIONS, sent)
