"""How well and how fast code finds form letters, on seeded dockets whose campaigns are known."""

import json
import time
from collections import defaultdict
from random import Random
from typing import NamedTuple

from apps.letters.form_letters import Wording, grouped

CAMPAIGNS = 8
WORDS = [f"word{number}" for number in range(3_000)]
SUBJECT = "Re: the bill on permits, buses and fees, which is before your committee this week."


class Made(NamedTuple):
    """A made-up comment, with its campaign, if any, and the sentences that are its sender's own."""

    text: str
    campaign: int | None
    own: list[str]


def docket(size: int, dice: Random) -> list[Made]:
    """Four in five are copies. A third of those add words, a fifth change one, and a tenth cut some."""

    def sentences(count: int) -> list[str]:
        return [" ".join(dice.choices(WORDS, k=dice.randint(8, 24))).capitalize() + "." for _ in range(count)]

    forms = [sentences(dice.randint(3, 12)) for _ in range(CAMPAIGNS)]
    made = []
    for number in range(size):
        campaign = dice.randrange(CAMPAIGNS) if dice.random() < 0.8 else None
        body = [] if campaign is None else list(forms[campaign])
        own = sentences(dice.randint(1, 6)) if campaign is None or dice.random() < 1 / 3 else []
        if body and dice.random() < 0.2:
            own.append(body.pop(dice.randrange(len(body))).replace(" ", " not ", 1))
        if body and dice.random() < 0.1:
            body.pop(dice.randrange(len(body)))
        text = f"Dear Chair,\n{SUBJECT}\n{' '.join([*body, *own])}\nSincerely,\nPat Number{number}"
        made.append(Made(text, campaign, own))
    return made


def measure(size: int) -> dict[str, float]:
    made = docket(size, Random(size))
    began = time.process_time()
    wordings = {number: Wording(each.text) for number, each in enumerate(made)}
    forms = grouped(wordings, {}).new_forms
    seconds = time.process_time() - began
    found = defaultdict[int | None, list[int]](list)  # the sizes of each campaign's groups
    misplaced = lost = 0
    for text, copies in forms:
        form, campaign = Wording(text), made[copies[0]].campaign
        found[campaign].append(len(copies))
        for number in copies:
            letter = made[number]
            misplaced += letter.campaign is None or letter.campaign != campaign
            kept = {letter.text[start:end] for start, end in wordings[number].not_in(form)}
            lost += sum(each not in kept and each not in text for each in letter.own)
    copies_made = sum(each.campaign is not None for each in made)
    return {
        "comments": size,
        "form letters found": len(forms),
        "share of copies in their campaign's largest group": round(
            sum(map(max, found.values())) / copies_made, 3
        ),
        "comments in a wrong group": misplaced,
        "own sentences lost": lost,
        "seconds": round(seconds, 2),
    }


if __name__ == "__main__":
    small, large = measure(2_000), measure(20_000)
    ratio = round(large["seconds"] / small["seconds"], 1)
    print(json.dumps({"dockets": [small, large], "time for ten times the comments": ratio}, indent=1))
