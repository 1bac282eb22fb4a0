"""Brings a complete reply into its form, where it differs only in spelling.

Providers enforce little of a schema, and some are sent a looser one. An answer is not lost over that.
"""

import re
from typing import Any

from apps.llm.markup import without_markup

Schema = dict[str, Any]

NUMBERED_TAG = re.compile(r"(\D+?)(\d+)")  # P3, S12, Member 4
SOLE_FIELD = "answer"  # what a provider may be told to call a form's only field


class Conformer:
    """A walk through one reply that mends its spelling. It notes in `losses` whatever it leaves out."""

    def __init__(self, schema: Schema, losses: list[str]) -> None:
        self._root = schema
        self._losses = losses

    def conform(self, reply: Any) -> Any:
        fields = self._root["properties"]
        if len(fields) == 1 and isinstance(reply, dict) and list(reply) == [SOLE_FIELD]:
            reply = dict.fromkeys(fields, reply[SOLE_FIELD])
        return self._value(reply, self._root, "")

    def _value(self, value: Any, node: Schema, name: str) -> Any:
        """What does not fit is left as it is, for validation to name."""
        node = self._resolved(node)
        if "anyOf" in node:
            return self._alternative(value, [self._resolved(each) for each in node["anyOf"]], name)
        if options := options_of(node):
            return _option(value, options)
        if isinstance(value, dict) and "properties" in node:
            fields = node["properties"]
            return {key: self._value(each, fields.get(key, {}), key) for key, each in value.items()}
        if isinstance(value, list) and "items" in node:
            return [self._value(each, node["items"], name) for each in value]
        if isinstance(value, str) and node.get("type") == "string":
            return self._text(value, name)
        if isinstance(value, float) and value.is_integer() and node.get("type") == "integer":
            return int(value)
        return value

    def _resolved(self, node: Schema) -> Schema:
        return self._root["$defs"][node["$ref"].rpartition("/")[2]] if "$ref" in node else node

    def _alternative(self, value: Any, nodes: list[Schema], name: str) -> Any:
        forms = [node for node in nodes if node.get("type") != "null"]
        if value == "" and len(forms) < len(nodes) and forms[0].get("minLength"):
            return None  # an optional text that was left empty
        for node in forms:
            if _is_tagged_as(value, node):
                return self._value(value, node, name)
        return value

    def _text(self, given: str, name: str) -> str:
        text = without_markup(given, name)
        if text != given:
            self._losses.append(f"tool-call markup was taken off the end of its “{name}”")
        return text


def options_of(node: Schema) -> list[Any]:
    return [node["const"]] if "const" in node else list(node.get("enum", []))


def _option(value: Any, options: list[Any]) -> Any:
    """The one option that is meant, in any case. A numbered tag may be given by its number alone."""
    if value in options or not isinstance(value, str | int):
        return value
    given = str(value).strip("[] ").casefold()
    meant = [each for each in options if given in _spellings(str(each))]
    return meant[0] if len(meant) == 1 else value


def _spellings(option: str) -> list[str]:
    tag = NUMBERED_TAG.fullmatch(option)
    return [option.casefold(), tag[2]] if tag else [option.casefold()]


def _is_tagged_as(value: Any, node: Schema) -> bool:
    """Of several forms, the right one is that whose first field, its tag, the value has."""
    if not isinstance(value, dict) or "properties" not in node:
        return True
    tag, field = next(iter(node["properties"].items()))
    return _option(value.get(tag), options_of(field)) in options_of(field)
