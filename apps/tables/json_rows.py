"""JSON Lines, or a JSON list of objects, as the rows of a table."""

import json
import re
from collections.abc import Iterator
from typing import Any

from apps.tables.problems import TableError, unparsed

GAP = re.compile(r"[\s\ufeff\0]*")
MOST_KEYS = 2_000
MOST_CELLS = 20_000_000
DECODER = json.JSONDecoder(parse_float=str, parse_int=str, strict=False)


def object_rows(name: str, text: str) -> list[list[str]]:
    """Under a header of their keys. An inner object's keys become columns such as “votes.SP”."""
    objects = [_flat(each) for each in _objects(name, text)]
    header = list(dict.fromkeys(key for each in objects for key in each))
    if len(header) > MOST_KEYS or len(header) * len(objects) > MOST_CELLS:
        raise TableError(f"{name} is over the limit of {MOST_KEYS:,} keys or {MOST_CELLS:,} cells.")
    return [header, *([each.get(key, "") for key in header] for each in objects)]


def _objects(name: str, text: str) -> Iterator[dict[str, Any]]:
    end = 0
    while (gap := GAP.match(text, end)) and gap.end() < len(text):
        try:
            value, end = DECODER.raw_decode(text, gap.end())
        except (ValueError, RecursionError) as error:
            raise unparsed(name, "JSON", getattr(error, "lineno", None)) from error
        for each in value if isinstance(value, list) else [value]:
            if not isinstance(each, dict):
                line = text.count("\n", 0, gap.end()) + 1
                raise TableError(f"{name} has something other than an object, from line {line} on.")
            yield each


def _flat(record: dict[str, Any]) -> dict[str, str]:
    cells: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            cells |= {f"{key}.{name}": _text(each) for name, each in value.items()}
        else:
            cells[key] = _text(value)
    return cells


def _text(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
