"""Who sits on a committee: experts, any stakeholders, and residents drawn from the run's pool."""

from collections.abc import Sequence
from random import Random

from apps.personas.balance import balanced_panel
from apps.personas.persona import Member
from apps.personas.stakeholders import BENCH, Stakeholders
from apps.procedures.committee.record import Bench, CommitteeSeat
from apps.procedures.committee.settings import MOST_ON_A_BENCH, USUAL_RESIDENTS, CommitteeSettings
from apps.procedures.settings import SettingError

FEWEST = 3
MOST_STAKEHOLDERS = 6  # from the notes, besides the groups that staff name
BENCHES: dict[str, Bench] = {"jury": "expert", BENCH: "stakeholder", "": "resident"}


def benches(settings: CommitteeSettings, members: Sequence[Member]) -> tuple[list[Member], list[Member], int]:
    """The experts, those who could sit as residents, and how many of them will."""
    experts = [member for member in members if member.bench == "jury"]
    taken = {(member.name, member.description) for member in experts}
    pool = [
        member for member in members if not member.bench and (member.name, member.description) not in taken
    ]
    size = settings.residents
    if size is None:
        size = len(pool) if len(pool) <= MOST_ON_A_BENCH else USUAL_RESIDENTS
    if len(experts) > MOST_ON_A_BENCH:
        raise SettingError(
            "jury", f"A jury has at most {MOST_ON_A_BENCH} members, and that pool has {len(experts):,}."
        )
    if size > len(pool):
        raise SettingError("residents", f"This pool has only {len(pool)} personas who are not on the jury.")
    if (seats := max(len(experts), settings.drafted_experts) + size) < FEWEST:
        raise SettingError("residents", f"A committee needs {FEWEST} members, and this has {seats}.")
    return experts, pool, size


def most_stakeholders(settings: CommitteeSettings) -> int:
    """A committee of experts alone has none, though they still test its amendments."""
    return MOST_STAKEHOLDERS + len(settings.named_groups) if settings.seats_the_pool else 0


def seat(
    settings: CommitteeSettings, members: Sequence[Member], stakeholders: Stakeholders, rng: Random
) -> list[CommitteeSeat]:
    """Their numbers are shuffled, so that nobody can tell an expert's score from a resident's."""
    experts, pool, size = benches(settings, members)
    drawn = set(balanced_panel(pool, size, rng))
    speakers = stakeholders.speakers_on(stakeholders.provisions)[: most_stakeholders(settings)]
    seated = [*experts, *speakers, *(member for member in pool if member in drawn)]
    numbers = rng.sample(range(1, len(seated) + 1), len(seated))
    return [
        CommitteeSeat(
            id=m.id,
            number=n,
            bench=BENCHES[m.bench],
            name=m.name,
            description=m.description,
        )
        for m, n in zip(seated, numbers, strict=True)
    ]
