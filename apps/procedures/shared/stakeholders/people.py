"""The personas who speak for one group. They are given circumstances, and never an opinion or a party."""

from random import Random
from typing import Any

from apps.journal.interface import Journal
from apps.llm.replies import A_FEW_WORDS, TWO_SENTENCES, form, list_of, words
from apps.personas.persona import Member
from apps.personas.stakeholders import BENCH, STAKE, StakeGroup, same_name
from apps.personas.wording import describe
from apps.procedures.shared.once import digest
from apps.procedures.shared.prompting import PROMPTS

PEOPLE = 7  # one deliberates, and with six fresh ones two groups are enough to confirm
TOKENS = 1_200
PERSON = form("Person", label=(words(60, A_FEW_WORDS), ...), description=(words(450, TWO_SENTENCES), ...))
REPLY = form("People", people=list_of(PERSON, PEOPLE, fewest=1))


async def people_of(journal: Journal, number: int, group: StakeGroup, title: str, place: str) -> list[Member]:
    """None at all if the model gave no usable answer."""
    if "strong" in journal.two_step_tiers:
        people = _by_template(group.name, place)
    else:
        prompt = PROMPTS.render("draft_people", group=group, title=title, place=place, count=PEOPLE)
        key = f"stakeholders/people/{digest(same_name(group.name))}"
        reply: Any = await journal.ask(key, prompt, REPLY, tier="strong", tokens=TOKENS)
        people = {each.description: each.label for each in reply.people} if reply else {}
    return [
        Member(f"g{number}-{n}", f"{label} (drafted stakeholder)", description, 1, {STAKE: group.name}, BENCH)
        for n, (description, label) in enumerate(people.items(), 1)
    ]


def _by_template(group: str, place: str) -> dict[str, str]:
    """Each one's label, by their description. A small model is only ever asked which groups they are in."""
    dice = Random(same_name(group))
    people = {}
    for n, age in enumerate(dice.sample(range(25, 70), PEOPLE), 1):
        traits = {"sex": dice.choice(["man", "woman"]), "housing": dice.choice(["owned", "rented"])}
        people[f"You are one of these: {group}. {describe(traits, place, age)}"] = f"{group}, no. {n}"
    return people
