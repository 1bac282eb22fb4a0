"""How many tokens a model spends thinking before it replies. These are assumptions, not measurements."""

from apps.llm.interface import ModelSpec, Thinking

# The fewest and the most for an average call, by the profile's setting.
TOKENS: dict[Thinking, tuple[int, int]] = {
    "none": (0, 0),
    "low": (0, 500),
    "medium": (100, 1_500),
    "high": (400, 4_000),
    "": (0, 1_500),
}


def thinking_tokens(spec: ModelSpec, tier: str) -> tuple[int, int]:
    fewest, most = TOKENS[spec.thinking_for(tier)]
    return min(fewest, spec.max_output), min(most, spec.max_output)
