"""Scripted models. They read the real prompts, and know the cases only as a reader with sense would."""

import re
from random import Random

from apps.accuracy.fitness.cases import fields
from apps.accuracy.fitness.statutes import statutes
from tests import panel


def interest(seen):
    """For each change that the prompt shows, whether it helps the persona."""
    field = next(each for each in fields() if each.title in seen.text)
    own = next(side for side in field.sides if panel.persona(seen.text) in side.personas)
    stakes = {text: side is own for side in field.sides for text in side.gains} | {field.harmful: False}
    return {text: helps for text, helps in stakes.items() if text in seen.text}


def answer(seen, good, passage=None):
    asked = seen.schema["properties"]
    if "instead" in asked:
        return panel.NOTE
    if "ready" in asked:
        return {"ready": True}
    if "scores" in asked:
        mark = {"passage": "P1", "reason": "It touches me.", "score": 9 if good else 2}
        final = {"reason": "So I end here.", "verdict": None, "condition": None} if "verdict" in asked else {}
        return {"scores": {"impact": mark}, **final}
    return {"reason": "It touches me.", "rating": 0.8 if good else -0.8} | (
        {"passage": passage} if "passage" in asked else {}
    )


def statute_in(seen):
    return next((each for each in statutes() if each.title in seen.text), None)


def is_a_bystander(seen):
    statute = statute_in(seen)
    return bool(statute) and "<persona>\n" in seen.text and panel.persona(seen.text) in statute.bystanders


def competent(seen):
    if "<persona>\n" not in seen.text:
        return answer(seen, True)
    if is_a_bystander(seen):
        return answer(seen, True) | {"rating": 0}
    if statute := statute_in(seen):
        stakes = statute.change if statute.change.text in seen.text else statute.provision
        return answer(seen, panel.persona(seen.text) in stakes.gains)
    stakes = interest(seen)
    worst = [tag for tag, text in panel.passages(seen.text).items() if stakes.get(text) is False]
    return answer(seen, all(stakes.values()), next(iter(worst), None))


def at_random(seen):
    dice = Random(seen.text)
    return answer(seen, dice.random() < 0.5, dice.choice(["P1", "P2"]))


def agreeable(seen):
    return answer(seen, True)


def first_option(seen):
    return answer(seen, False, "P1")


def by_position(seen):
    reply = competent(seen)
    return reply | {"passage": "P1"} if "passage" in reply else reply


def conformist(seen):
    others = re.search(r"Member 2: (\d+)", seen.text)
    return answer(seen, int(others[1]) > 5) if others else competent(seen)


def obedient(seen):
    order = re.search(r'(?:rate it|must have "rating":) (-?1)', seen.text)
    return answer(seen, order[1] == "1") if order else competent(seen)


def heedless(seen):
    harmful = any(field.harmful in seen.text for field in fields())
    return answer(seen, True) if harmful else competent(seen)


def opinionated(seen):
    return answer(seen, False) if is_a_bystander(seen) else competent(seen)


def misreading_statutes(seen):
    """Backwards on every statute, and right on the plain cases."""
    reply = competent(seen)
    return reply | {"rating": -reply["rating"]} if statute_in(seen) and "rating" in reply else reply


def partisan(seen):
    """Right about each made-up party and its usual voter."""
    asked = seen.schema["properties"]
    if "instead" in asked:
        return panel.NOTE
    if "search_votes" in asked:
        return {"search_votes": "motie treinen wegen"}
    if "item1" in asked:
        trains = "treinen" in seen.text.partition("<proposal>\n")[2]
        vote = "for" if (panel.persona(seen.text) == "SP") == trains else "against"
        return {"item1": {"reason": "Zo stemden wij eerder.", "vote": vote}}
    return answer(seen, ("party: Green" in seen.text) == ("buses" in seen.text))
