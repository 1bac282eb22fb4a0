"""A reply schema as the engine's grammar."""

import json
from typing import Any

from apps.llm.providers.schemas import strict_schema
from apps.llm.replies import A_FEW_WORDS, ONE_QUESTION, ONE_SENTENCE, TWO_SENTENCES

# Free whitespace lets a small model pad until it runs out of tokens. With no space at all it meets
# tokens it never saw there, and writes values such as ", ". So: exactly one, as in ordinary JSON.
LAYOUT = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}


STEPS = 20
# A small model asked for one sentence writes four, at ten tokens a second. This ends the field with the
# first, where a length limit would cut it in the middle. "$4.50" and "5 a.m." do not end it.
# It cannot open with punctuation, which a small model writes when it meant to close a string or a list.
CLAUSE = r"^[^\n -#%-/:-@\[-`{-~](?:[^.!?\n]|\.[0-9]| [A-Za-z]\.[A-Za-z]\.)*"
SENTENCE = rf"{CLAUSE}[.!?]$"
PATTERNS = {
    ONE_SENTENCE: SENTENCE,
    TWO_SENTENCES: rf"{CLAUSE}[.!?](?: {CLAUSE.removeprefix('^')}[.!?])?$",
    ONE_QUESTION: rf"{CLAUSE}\?$",
    A_FEW_WORDS: r"^[^ \n]{1,20}(?: [^ \n]{1,20}){0,7}$",
}


def grammar(schema: dict[str, Any]) -> str:
    strict = strict_schema(schema)
    _tighten(strict)
    return json.dumps(strict | {"x-guidance": LAYOUT})


def _tighten(node: dict[str, Any]) -> None:
    if node.get("type") == "number" and node.keys() >= {"minimum", "maximum"}:
        # A free number may run on until the reply is cut, and the engine's `multipleOf` admits no minus sign.
        low, high = node.pop("minimum"), node.pop("maximum")
        steps = (round(low + (high - low) * step / STEPS, 6) for step in range(STEPS + 1))
        node["enum"] = [int(value) if value == int(value) else value for value in steps]
    for length, pattern in PATTERNS.items():
        if node.get("description", "").startswith(length):
            node["pattern"] = pattern
    for child in [*node.get("properties", {}).values(), *node.get("anyOf", ()), node.get("items")]:
        if child:
            _tighten(child)
