"""A reply schema as the engine's grammar."""

import json
from typing import Any

from apps.llm.providers.schemas import strict_schema

# Free whitespace lets a small model pad until it runs out of tokens. With no space at all it meets
# tokens it never saw there, and writes values such as ", ". So: exactly one, as in ordinary JSON.
LAYOUT = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}


def grammar(schema: dict[str, Any]) -> str:
    strict = strict_schema(schema)
    _limit_decimals(strict)
    return json.dumps(strict | {"x-guidance": LAYOUT})


def _limit_decimals(node: dict[str, Any]) -> None:
    """Otherwise a number may run on until the reply is cut."""
    if node.get("type") == "number":
        node.setdefault("multipleOf", 0.01)
    for child in [*node.get("properties", {}).values(), *node.get("anyOf", ()), node.get("items")]:
        if child:
            _limit_decimals(child)
