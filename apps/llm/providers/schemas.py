"""A Pydantic reply schema in the dialects that providers accept. The original is never changed."""

from collections.abc import Callable
from typing import Any

from apps.llm.conforming import NUMBERED_TAG, SOLE_FIELD, Schema, options_of

# Enum values in one schema. OpenAI states a limit of 1,000; Gemini states none, and fails far below that.
MOST_OPTIONS = 500
MOST_OPTIONS_FOR_GEMINI = 100
MOST_LISTED_TAGS = 40  # in one choice, where tags give way to numbers


def strict_schema(schema: Schema) -> Schema:
    """Every property required and no others allowed, as OpenAI's strict mode demands."""
    return _rewrite(schema, schema.get("$defs", {}), _close)


def openai_schema(schema: Schema) -> Schema:
    return _within(strict_schema(schema), MOST_OPTIONS)


def gemini_schema(schema: Schema) -> Schema:
    return _within(_rewrite(schema, schema.get("$defs", {}), _for_gemini), MOST_OPTIONS_FOR_GEMINI)


def general_schema(schema: Schema) -> Schema:
    """One that many calls share, as Anthropic compiles each new schema and allows few a minute.

    It does not list the tags that a prompt shows. Code checks those, and the lengths, in the reply.
    """
    fields = list(schema["properties"].values())
    if len(fields) == 1 and (plain := _plain_text(fields[0])):
        field = plain | {"description": "What the task asks you to give, at the length that it asks for."}
        return {"type": "object", "properties": {SOLE_FIELD: field}, "required": [SOLE_FIELD]}
    general: Schema = _with_numbers_for_tags(schema)
    return general


def _plain_text(node: Schema) -> Schema | None:
    """If it is a text or a list of texts, the same with no limits."""
    if node.get("type") == "array":
        item = _plain_text(node["items"])
        return {"type": "array", "items": item, "minItems": node.get("minItems", 0)} if item else None
    return {"type": "string"} if node.get("type") == "string" and not options_of(node) else None


def _within(schema: Schema, most: int) -> Schema:
    return schema if _count_options(schema) <= most else dict(_with_numbers_for_tags(schema))


def _count_options(node: Schema) -> int:
    children = [*node.get("properties", {}).values(), *node.get("anyOf", ()), node.get("items")]
    return len(options_of(node)) + sum(_count_options(child) for child in children if child)


def _with_numbers_for_tags(node: Any) -> Any:
    """A choice among P1, P2, P3 and so on becomes any whole number.

    Sections go by their printed numbers, such as S101 or S4A. A few of those are listed, and many are text.
    """
    if isinstance(node, list):
        return [_with_numbers_for_tags(each) for each in node]
    if not isinstance(node, dict):
        return node
    options, prefix = options_of(node), _tag_prefix(node)
    too_many = len(options) > MOST_LISTED_TAGS
    if prefix and (prefix != "S" or "S1" in options or too_many):
        about = f"For the tag {prefix}7, give 7, even if the text itself numbers it differently."
        return {"type": "integer", "description": about}
    if too_many:
        return {"type": "string", "description": "One of the tags that the prompt shows, without brackets."}
    return {key: _with_numbers_for_tags(value) for key, value in node.items()}


def _tag_prefix(node: Schema) -> str | None:
    """The “P” of P1, P2 and P3, if every option is a numbered tag with the same prefix."""
    tags = [NUMBERED_TAG.fullmatch(str(option)) for option in options_of(node)]
    prefixes = {tag[1] if tag else None for tag in tags}
    return prefixes.pop() if len(prefixes) == 1 else None


def _close(node: Schema) -> None:
    if "properties" in node:
        node["required"] = list(node["properties"])
        node["additionalProperties"] = False


def _for_gemini(node: Schema) -> None:
    # Gemini unrolls a bounded array, and rejects the schema if that makes it large.
    if most := node.pop("maxItems", None):
        node["description"] = f"{node.get('description', '')} (maxItems: {most})".strip()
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
