"""Scripted answers to the calls that every procedure shares: seating the room, and finishing amendments."""

import re

EFFECT = "Gives those who must pay more time and a way out."
AGAINST = "It delays the money that the service needs."
GIST = "Charges for parking, and spends a fee on night buses."
QUESTION = "Does the duty fall on those who are away?"


def clerical(seen):
    """None for any other call."""
    fields = seen.schema["properties"]
    if "people" in fields:
        group = re.search(r"The group: (.*)", seen.text)[1]
        people = [
            {"label": f"{group} {n}", "description": f"You are number {n} of {group}."} for n in range(7)
        ]
        return {"people": people}
    if "groups" in fields:
        names = re.findall(r"^\[(G\d+)\] (.*?)\. (?:Gains|Loses): ", seen.text, re.MULTILINE)
        return {"groups": [{"name": name, "includes": [tag]} for tag, name in names[:12]]}
    if "experts" in fields or "criteria" in fields:
        count = int(found[1]) if (found := re.search(r'"experts": (\d+)', seen.text)) else 0
        experts = [{"role": f"Expert {n}", "description": f"You study field {n}."} for n in range(count)]
        criteria = [
            {"name": name, "meaning": "whether it is good"} for name in ("Impact", "Cost", "Fairness")
        ]
        return {name: each for name, each in (("experts", experts), ("criteria", criteria)) if name in fields}
    if "needs" in fields:
        return {"reason": "It can stay as it is.", "needs": "no change", "new_text": ""}
    if "against" in fields and "effect" in fields:
        return {"effect": EFFECT, "gains": "Those who pay", "price": "The city waits", "against": AGAINST}
    if "queries" in fields:
        return {"queries": [{"passage": "P1", "concern": "drafting", "question": QUESTION}]}
    if 'Give "gist": what this bill' in seen.text:
        return dict.fromkeys(fields, GIST)
    return None
