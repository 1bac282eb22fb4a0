"""Measures of a reply's schema, as providers take them, and a reply made up to fit one."""

import json
import re
import zlib
from random import Random


def nodes(schema):
    if schema:
        yield schema
        named = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
        for child in [*named, *schema.get("anyOf", ()), schema.get("items")]:
            yield from nodes(child)


def unrolled(node):
    """Its values, with each bounded array written out item by item."""
    if not node:
        return 0
    if "items" in node:
        return unrolled(node["items"]) * max(node.get("maxItems", 1), node.get("minItems", 1))
    children = [*node.get("properties", {}).values(), *node.get("anyOf", ())]
    return sum(map(unrolled, children)) or len(node.get("enum", [None]))


def blindly(seen):
    """A script that knows only the schema, as it was sent, and nothing of the prompt."""
    dice = Random(zlib.crc32(json.dumps(seen.body).encode()))

    def fill(node):
        if "$ref" in node:
            return fill(seen.schema["$defs"][node["$ref"].rpartition("/")[2]])
        if "anyOf" in node:
            return fill(dice.choice([each for each in node["anyOf"] if each.get("type") != "null"]))
        if "enum" in node or "const" in node:
            return dice.choice(node.get("enum", [node.get("const")]))
        if "properties" in node:
            return {name: fill(each) for name, each in node["properties"].items()}
        if "items" in node:
            return [
                fill(node["items"])
                for _ in range(max(min(2, bound(node, "maxItems", 2)), bound(node, "minItems", 0)))
            ]
        if node["type"] in ("integer", "number"):
            return dice.randint(bound(node, "minimum", 1), bound(node, "maximum", 1))
        if node["type"] == "boolean":
            return dice.random() < 0.5
        return f"It should be waived for {dice.randint(2, 999)} days."

    return fill(seen.schema)


def bound(node, word, default):
    """Where a provider takes no such keyword, it is told of it in the description."""
    told = re.search(rf"{word}: (-?\d+)", node.get("description", ""))
    return int(node.get(word, told[1] if told else default))
