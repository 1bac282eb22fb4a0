"""The shortest opening that each provider keeps in its cache, from their docs on prompt caching."""

import re

from apps.llm.interface import ModelSpec

USUAL_TOKEN = 4  # characters
FOR_MOST_MODELS = 1_024  # tokens
SHORTEST = [
    (re.compile(r"claude-(haiku-4|opus-4-[56])"), 4_096),
    (re.compile(r"claude-opus-4-7"), 2_048),
    (re.compile(r"claude-((opus|fable|mythos)-5|(haiku|sonnet)-5-\d)"), 512),
    (re.compile(r"^gemini:|gemini-"), 4_096),
]


def shortest_cached(spec: ModelSpec) -> int:
    """In characters."""
    return USUAL_TOKEN * next(
        (tokens for name, tokens in SHORTEST if name.search(spec.name)), FOR_MOST_MODELS
    )
