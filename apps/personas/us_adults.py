"""Draws distinct US adults from census cross-tabulations. No one of them is a real record."""

import functools
import json
from pathlib import Path
from random import Random

from apps.personas.persona import Member

SEED = 2024
GROUPS = ("income", "age", "housing", "region", "education", "ethnicity", "sex", "work")
_WORDS = {
    "education": {
        "no diploma": "You did not finish high school.",
        "high school": "You finished high school.",
        "some college": "You have some college education.",
        "bachelor's": "You have a bachelor's degree.",
        "postgraduate": "You have a postgraduate degree.",
    },
    "commute": {
        "car": "You get to work by car.",
        "transit": "You take public transit to work.",
        "foot or bicycle": "You walk or cycle to work.",
        "home": "You work from home.",
    },
    "household": {
        "1": "You live alone.",
        "2": "You live with one other person.",
        "3 or 4": "Your household has three or four people.",
        "5 or more": "Your household has five or more people.",
    },
    "housing": {
        "mortgage": "Your home has a mortgage.",
        "owned outright": "Your home is owned outright.",
        "rented": "Your home is rented.",
    },
    "disability": {"yes": "You have a disability."},
    "insured": {"no": "You have no health insurance."},
    "veteran": {"yes": "You are a veteran."},
    "citizen": {"no": "You are not a US citizen."},
}


@functools.cache
def generate(tables: Path, size: int) -> tuple[Member, ...]:
    census, dice = json.loads(tables.read_text(encoding="utf-8")), Random(SEED)
    people: dict[str, Member] = {}
    while len(people) < size:
        traits: dict[str, str] = {}
        for table in census["tables"]:
            given = [traits[name] for name in table["given"]]
            cells = ("|".join(given[:depth]) for depth in range(len(given), -1, -1))
            shares = next(table["shares"][cell] for cell in cells if cell in table["shares"])
            traits[table["trait"]] = dice.choices(list(shares), list(shares.values()))[0]
            traits["region"] = census["regions"][traits["state"]]
        youngest, oldest = map(int, traits["age"].split("-"))
        member = _member(len(people) + 1, traits, dice.randint(youngest, oldest))
        people.setdefault(member.description, member)
    return tuple(people.values())


def _member(number: int, traits: dict[str, str], age: int) -> Member:
    """By template: an invented biography would add bias."""
    if traits["work"] == "working":
        role, work = "Worker", f"You work in {traits['field']}."
    elif traits["work"] == "unemployed":
        role, work = "Job seeker", "You are looking for work."
    else:
        role, work = (
            ("Retiree", "You are retired.") if age >= 65 else ("Resident", "You are not in paid work.")
        )
    who = traits["sex"] if traits["ethnicity"] == "other" else f"{traits['ethnicity']} {traits['sex']}"
    sentences = [
        f"You are {'an' if who.startswith('A') else 'a'} {who}, aged {age}, in {traits['state']}.",
        work,
        f"Your household's income is {traits['income']} a year.",
        *(words[traits[trait]] for trait, words in _WORDS.items() if traits[trait] in words),
    ]
    name = f"{role}, {age}, {traits['state']} (#{number:04})"
    return Member(
        f"p{number}", name, " ".join(sentences), attributes={group: traits[group] for group in GROUPS}
    )
