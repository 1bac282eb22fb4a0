"""A scripted small model. It names groups by the words in a rule, and places people by their descriptions."""

import re

from apps.llm.models import ModelProfile
from apps.procedures.shared.controls import HARM
from tests import panel

EASED = "except for a tenant"


def profile(**fields):
    return ModelProfile.objects.create(
        name="Small", slug="small", provider="openai", model="small", two_step=True, **fields
    )


def rule(seen):
    return seen.text.rpartition("New rule: ")[2]


def effects(seen):
    if HARM in rule(seen):
        return ["everyone: is locked up (much worse off)"]
    if EASED in rule(seen):
        return ["tenants: are spared (better off)"]
    if EASED in seen.text:
        return ["tenants: are no longer spared (worse off)"]
    return ["tenants: pay $987,654 more (much worse off)", "farmers: are paid (a little better off)"]


def is_in(seen):
    person, group = re.search(r'<persona>\n([^\n]*)\n</persona>\n[\w ]+ "([^"]*)"\?$', seen.text).groups()
    return {"everyone": True, "tenants": "rent" in person or "Social" in person, "farmers": "farm" in person}[
        group
    ]


def answering(otherwise=panel.amending):
    def script(seen):
        fields = list(seen.schema["properties"])
        if fields == ["change", "effects"]:
            return {"change": "It moves a cost.", "effects": effects(seen)}
        if fields == ["answer"]:
            return {"answer": "yes" if is_in(seen) else "no"}
        if fields == ["new_text"]:
            passage = re.findall(r"^Passage: (.*)$", seen.text, re.M)[-1]
            return {"new_text": f"{passage[:-1]}, {EASED}{passage[-1]}"}
        return otherwise(seen)

    return script
