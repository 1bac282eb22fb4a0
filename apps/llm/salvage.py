"""Finds the JSON object in a reply that is nearly one, but only where its values leave no doubt."""

import json
import re
from typing import Any

TRAILING_COMMA = re.compile(r'("(?:[^"\\]|\\.)*+")|,(?=\s*[}\]])', re.DOTALL)
# Any other words around it might take it back, or call it an example.
BEFORE = re.compile(
    r"(?:(?:sure|certainly|okay|ok)[,.!]\s*)?(?:here(?: is|'s| are| you are| you go)\b"
    r"(?: (?:my|the|your)(?: (?:final|json))?"
    r" (?:answer|reply|response|json|object|scores|ballot|rating))?[:.]\s*)?(?:```(?:json)?)?",
    re.IGNORECASE,
)
# Some servers put the opening tag into the prompt, so only the closing one is sure to be in the reply.
END_OF_THINKING = re.compile(r"</(?:think|thinking|thought|reasoning)>|\[/THINK\]", re.IGNORECASE)


class MalformedError(Exception):
    """A reply cannot be used. The message says why, for the model and for staff."""


def json_in(text: str) -> Any:
    """It forgives thinking aloud first, a code fence, “Here is my answer:”, a stray comma or line break."""
    if not text.lstrip().startswith("{"):
        text = END_OF_THINKING.split(text, maxsplit=1)[-1]
    start, end = text.find("{"), text.rfind("}") + 1
    if not 0 <= start < end:
        raise MalformedError("it is not a JSON object")
    if not BEFORE.fullmatch(text[:start].strip()) or text[end:].strip() not in ("", "```"):
        raise MalformedError("it has other words outside its JSON object")
    try:
        return json.loads(
            TRAILING_COMMA.sub(r"\1", text[start:end]), object_pairs_hook=_without_conflicts, strict=False
        )
    except (ValueError, RecursionError):
        raise MalformedError("it is not valid JSON") from None


def _without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs) and (twice := [key for key, value in pairs if found[key] != value]):
        raise MalformedError(f"it gives two values for “{twice[0][:40]}”")
    return found
