"""Blind-rating consensus: a first reading of everything, then rounds on what is most contested."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from apps.amendments.amendment import amendments_of
from apps.amendments.wording import guess_chamber
from apps.journal.interface import JobFailedError, Journal, together
from apps.procedures.consensus import board
from apps.procedures.consensus.first_reading import most_contested, read_all
from apps.procedures.consensus.record import ConsensusOutcome, Deliberation
from apps.procedures.consensus.rounds import Sitting
from apps.procedures.consensus.seating import Seating
from apps.procedures.consensus.settings import ConsensusSettings
from apps.procedures.interface import Estimate, Procedure, SettingError, Setup, Told
from apps.procedures.matter import Matter, matter_of, numbered


class Consensus(Procedure[ConsensusSettings, ConsensusOutcome]):
    name = "consensus"
    title = "Blind-rating consensus"
    settings_type = ConsensusSettings
    outcome_type = ConsensusOutcome

    def check(self, settings: ConsensusSettings, pool_size: int) -> None:
        if settings.agents > pool_size:
            raise SettingError(
                "agents",
                f"A round seats {settings.agents} personas, but this pool has only {pool_size}. "
                "Seat fewer, or choose a larger pool.",
            )

    def estimate(self, setup: Setup[ConsensusSettings]) -> Estimate:
        settings, drafts = setup.settings, int(setup.kind == "question")
        provisions = 1 if drafts else len(Matter.of(setup, setup.sections).provisions)
        opening = drafts + provisions * min(settings.readers, len(setup.members))
        # Each proposes, and rates the unchanged text and every proposal but its own.
        a_round = min(settings.provisions, provisions) * settings.agents * (settings.agents + 1)
        text = f"every provision ({provisions:,} in all, each sent on its own)"
        return Estimate(
            fewest_calls=opening + a_round,
            most_calls=opening + a_round * settings.max_rounds,
            fewest_steps=drafts + 3,
            most_steps=drafts + 1 + 2 * settings.max_rounds,
            sent=f"The title, {'your question' if drafts else text}, the personas' descriptions, "
            "and the changes they propose.",
        )

    async def run(self, journal: Journal, setup: Setup[ConsensusSettings]) -> ConsensusOutcome:
        matter = await matter_of(journal, setup)
        seating = Seating(journal, setup.members)
        readings = await read_all(journal, setup, matter, seating)
        contested = {reading.provision for reading in most_contested(readings)[: setup.settings.provisions]}
        chosen = [provision for provision in matter.provisions if provision.key in contested]
        agenda = [Deliberation(provision=p.key, section_key=p.section.key, title=p.title) for p in chosen]
        journal.emit("agenda", "agenda", {"deliberations": [each.model_dump() for each in agenda]})

        sittings = [Sitting(journal, setup, matter, provision) for provision in chosen]
        await together(sitting.hold(seating) for sitting in sittings)
        rounds = [round_ for sitting in sittings for round_ in sitting.rounds]
        if not any(round_.winner for round_ in rounds):
            raise JobFailedError(f"No round had a quorum, so there is no result. {rounds[-1].problem}")

        chamber = guess_chamber(matter.sections)
        outcome = ConsensusOutcome(
            coverage=matter.coverage({reading.provision for reading in readings if reading.examined}),
            amendments=[each for sitting in sittings for each in amendments_of(sitting.draft, chamber)],
            undecided=[s.draft.provision.label for s in sittings if s.ending == "no_quorum"],
            notices=[*_notices(setup, sittings), *matter.notices()],
            personas=seating.everyone(),
            first_reading=readings,
            deliberations=[
                each.model_copy(update={"ending": sitting.ending})
                for each, sitting in zip(agenda, sittings, strict=True)
            ],
            rounds=rounds,
        )
        if matter.question:
            drafts = {sitting.draft.provision.key: sitting.draft.live for sitting in sittings}
            outcome.starting_text = [p.text for provision in matter.provisions for p in provision.passages]
            outcome.agreed_text = numbered(
                line.text for p in matter.provisions for line in drafts.get(p.key, p.passages)
            )
        return outcome

    def live(self, events: Iterable[Told], part: str) -> dict[str, Any]:
        shown = board.from_events(events).focused(part)
        return {"board": shown, "stage": shown.stage}

    def report(self, outcome: ConsensusOutcome) -> dict[str, Any]:
        return {"board": board.from_outcome(outcome)}


def _notices(setup: Setup[ConsensusSettings], sittings: Sequence[Sitting]) -> Iterator[str]:
    pool = len(setup.members)
    if setup.settings.readers > pool:
        yield f"Each passage had {pool} readers, not {setup.settings.readers}: the pool has no more."
    for sitting in sittings:
        label = sitting.draft.provision.label
        seats = Counter(seat for round_ in sitting.rounds for seat in round_.panel)
        if again := sum(count > 1 for count in seats.values()):
            yield f"{label}: the pool ran out of fresh personas, so {again} sat in more than one round."
        if void := sum(not round_.winner for round_ in sitting.rounds):
            yield f"{label}: {void} of {len(sitting.rounds)} rounds had no quorum and decided nothing."
