"""The stakeholders whom staff have seated from real letters. No model drafts them."""

from collections.abc import Sequence

from apps.bills.provisions import Provision
from apps.personas.persona import Member
from apps.personas.stakeholders import BENCH, STAKE, StakeGroup
from apps.procedures.letters import WHOLE_BILL, LetterSeat, Stance

STAKES: dict[Stance, float] = {"against": -1, "change": -0.5, "for": 1}


def groups_from_letters(seats: Sequence[LetterSeat], provisions: Sequence[Provision]) -> list[StakeGroup]:
    """Each has one persona, who deliberates. So none of them is left fresh to confirm."""
    groups = []
    for number, seat in enumerate(seats, 1):
        stances = {
            each.key: seat.stances.get(each.section.key, seat.stances.get(WHOLE_BILL)) for each in provisions
        }
        stakes = {key: STAKES[stance] for key, stance in stances.items() if stance}
        name = f"{seat.name} (simulated from a letter)"
        speaker = Member(f"letter{number}", name, seat.description, 1, {STAKE: name}, BENCH)
        groups.append(StakeGroup(name=name, stakes=stakes, people=[speaker], letter=seat.letter))
    return groups
