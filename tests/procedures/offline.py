"""Runs a procedure with no database and no server, for tests that need hundreds of runs."""

import asyncio
import functools
import json
from random import Random

from apps.amendments.wording import WORDING_STYLES
from apps.chambers.snapshot import ChamberSnapshot, PartySnapshot, StandingOrders
from apps.llm.interface import Reply
from apps.llm.replies import parse, schema_of
from apps.llm.salvage import MalformedError
from apps.procedures.interface import RunSetup
from apps.procedures.plenary.settings import PlenarySettings
from apps.procedures.registry import PROCEDURES
from apps.procedures.shared.run_context import in_context
from apps.reader.formats.text.plain import read_text
from tests.needs import SAMPLE

PLENARY = PROCEDURES["plenary"]
RULES = {"second_vote": True, "interruptions": 1, "interruptions_a_speech": 1, "motions": 1, "amendments": 1}


class Offline:
    """A journal whose `script(key, prompt, schema)` gives a reply's JSON, or None for a failed call."""

    concurrency = 100
    two_step_tiers = frozenset()

    def __init__(self, script, seed=1):
        self.script, self.seed = script, seed
        self.prompts, self.events = {}, {}

    async def ask(self, key, prompt, reply, **_):
        assert key not in self.prompts
        self.prompts[key] = prompt
        try:
            return parse(Reply(json.dumps(self.script(key, prompt, schema_of(reply)))), reply).answer
        except MalformedError:
            return None

    def emit(self, key, kind, data):
        assert key not in self.events
        self.events[key] = kind, data

    async def use(self, key, tool):
        return await tool.work()

    async def adjusted(self, key, name):
        return None

    def random(self, key):
        return Random(f"{self.seed}/{key}")


def house_of(seats, **rules):
    parties = [
        PartySnapshot(id=f"p{n}", name=f"Party {n}", seats=held, colour="#000000")
        for n, held in enumerate(seats, 1)
    ]
    rules = StandingOrders(**{"quorum": sum(seats) // 2 + 1} | RULES | rules)
    roles = {"chair": "You chair.", "minister": "You answer.", "minister_title": "Minister"}
    return ChamberSnapshot(name="A house", source="", language="en", parties=parties, rules=rules, **roles)


@functools.cache
def sample():
    return read_text(SAMPLE.with_suffix(".txt").read_text()).sections


def sit(journal, chamber, window=32_000, sections=None, **settings):
    chosen, wording = PlenarySettings(**settings), next(iter(WORDING_STYLES.values()))
    setup = RunSetup(
        "A bill", "bill", sections or sample(), chamber.members, chosen, window, wording, chamber=chamber
    )
    return asyncio.run(PLENARY.run(in_context(journal, setup.settings.context, setup.written_in), setup))


def filled(node, root, dice, words):
    """Anything that the schema allows. `words(most)` gives a text."""
    node = root["$defs"][node["$ref"].rpartition("/")[2]] if "$ref" in node else node
    if "anyOf" in node:
        return filled(dice.choice(node["anyOf"][:1] * 9 + node["anyOf"]), root, dice, words)
    if "enum" in node or "const" in node:
        return dice.choice(node.get("enum", [node.get("const")]))
    if "properties" in node:
        return {name: filled(each, root, dice, words) for name, each in node["properties"].items()}
    if "items" in node:
        count = dice.randint(node.get("minItems", 0), node["maxItems"])
        return [filled(node["items"], root, dice, words) for _ in range(count)]
    if node["type"] == "integer":
        return dice.randint(node["minimum"], node["maximum"])
    return {"boolean": dice.random() < 0.5, "null": None}.get(node["type"], words(node.get("maxLength", 60)))


def at_random(dice, words=None):
    def short(most):
        return " ".join(dice.choices(["fee", "bus", "fare", "Permit", "night"], k=dice.randint(1, 8)))

    return lambda key, prompt, schema: filled(schema, schema, dice, words or short)
