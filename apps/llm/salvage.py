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


class AmbiguousError(ValueError):
    pass


def salvaged(text: str) -> str:
    """It forgives a code fence, “Here is my answer:”, a trailing comma and a raw line break."""
    start, end = text.find("{"), text.rfind("}") + 1
    if not 0 <= start < end:
        return text
    if not BEFORE.fullmatch(text[:start].strip()) or text[end:].strip() not in ("", "```"):
        raise AmbiguousError("it has other words outside its JSON object")
    body = text[start:end]
    if _loads(body, strict=True) is not None:
        return body
    found = _loads(TRAILING_COMMA.sub(r"\1", body), strict=False)
    return text if found is None else json.dumps(found)


def _loads(text: str, strict: bool) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_once, strict=strict)
    except AmbiguousError:
        raise
    except (ValueError, RecursionError):
        return None


def _once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs) and (twice := [key for key, value in pairs if found[key] != value]):
        raise AmbiguousError(f"it gives two values for “{twice[0][:40]}”")
    return found
