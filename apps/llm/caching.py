"""The shortest start of a prompt that a model keeps in its cache, from the docs on prompt caching."""

import re

from apps.llm.interface import ModelSpec
from apps.llm.registry import PROVIDERS

USUAL_TOKEN = 4  # characters
# In tokens, for models that differ from their provider's usual figure, whichever server they are called at.
SHORTEST_BY_MODEL = [
    (re.compile(r"claude-(haiku-4|opus-4-[56])"), 4_096),
    (re.compile(r"claude-opus-4-7"), 2_048),
    (re.compile(r"claude-((opus|fable|mythos)-5|(haiku|sonnet)-5-\d)"), 512),
    (re.compile(r"gemini-"), 4_096),
]


def shortest_cached(spec: ModelSpec) -> int:
    """In characters."""
    for pattern, tokens in SHORTEST_BY_MODEL:
        if pattern.search(spec.model):
            return USUAL_TOKEN * tokens
    return USUAL_TOKEN * PROVIDERS[spec.provider].shortest_cached_tokens
