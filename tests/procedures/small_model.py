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
    return seen.text.rpartition("<text>")[2]


def note(named, others=()):
    return {"change": "It moves a cost.", "named": list(named), "others": list(others)}


def explained(seen):
    if HARM in rule(seen):
        return note(["everyone: is locked up (lose)"])
    if EASED in rule(seen):
        return note([], ["tenants: are spared (gain)"])
    return note(["tenants: pay $987,654 more (lose)"], ["farmers: are paid (gain)"])


def is_in(seen):
    if seen.text.endswith("An atrocity?"):
        return False
    person, group = re.search(r'<persona>\n([^\n]*)\n</persona>\n[\w ]+ "([^"]*)"\?$', seen.text).groups()
    return any(
        word in person
        for word in {"tenants": ("rent", "Social", "Tenants"), "farmers": ("farm", "Farm")}[group]
    )


def answering(otherwise=panel.amending):
    def script(seen):
        fields = list(seen.schema["properties"])
        if "named" in fields:
            return explained(seen)
        if fields == ["answer"]:
            return {"answer": "yes" if is_in(seen) else "no"}
        if fields == ["added_words"]:
            return {"added_words": EASED}
        return otherwise(seen)

    return script
