"""A model's reply as labelled lines, for those who do not read JSON."""

import json
from collections.abc import Iterator

from apps.journal.models import Call, CallOutcome


def fields_of(call: Call) -> list[tuple[str, str]]:
    """Empty unless the reply was used, and is nothing but JSON. It is then shown only as it came."""
    if call.outcome != CallOutcome.ANSWERED:
        return []
    try:
        return list(_lines("", json.loads(call.reply)))
    except (ValueError, RecursionError):
        return []


def _lines(label: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            words = name.replace("_", " ")
            yield from _lines(f"{label}: {words}" if label else words, inner)
    elif isinstance(value, list) and value:
        for number, inner in enumerate(value, 1):
            yield from _lines(f"{label}, no. {number}", inner)
    elif isinstance(value, bool):
        yield label, "Yes" if value else "No"
    elif value in (None, "", []):
        yield label, "None"
    else:
        yield label, str(value).encode(errors="replace").decode()  # JSON can carry half a character
