"""A Pydantic reply schema in the dialects that providers accept. The original is never changed."""

from collections.abc import Callable
from typing import Any

Schema = dict[str, Any]


def strict_schema(schema: Schema) -> Schema:
    """Every property required and no others allowed, as OpenAI's strict mode demands."""
    return _rewrite(schema, schema.get("$defs", {}), _close)


def gemini_schema(schema: Schema) -> Schema:
    return _rewrite(schema, schema.get("$defs", {}), _order)


def _close(node: Schema) -> None:
    if "properties" in node:
        node["required"] = list(node["properties"])
        node["additionalProperties"] = False


def _order(node: Schema) -> None:
    if "properties" in node:
        node["required"] = list(node["properties"])
        node["propertyOrdering"] = list(node["properties"])


def _rewrite(node: Schema, definitions: Schema, finish: Callable[[Schema], None]) -> Schema:
    """Copies a schema without recursion in it, inlining references, which not every server resolves."""
    if "$ref" in node:
        node = definitions[node["$ref"].rpartition("/")[2]] | node
    # A length limit is either rejected or met by cutting a sentence short, so it becomes a hint.
    copy = {k: v for k, v in node.items() if k not in ("$ref", "$defs", "default", "minLength", "maxLength")}
    if "maxLength" in node:
        copy["description"] = f"{node.get('description', '')} At most {node['maxLength']} characters.".strip()
    if "const" in copy:
        copy["enum"] = [copy.pop("const")]
    if "properties" in copy:
        copy["properties"] = {k: _rewrite(v, definitions, finish) for k, v in copy["properties"].items()}
    if "items" in copy:
        copy["items"] = _rewrite(copy["items"], definitions, finish)
    if "anyOf" in copy:
        copy["anyOf"] = [_rewrite(option, definitions, finish) for option in copy["anyOf"]]
    finish(copy)
    return copy
