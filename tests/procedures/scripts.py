"""The four procedures with their scripted panels, for tests of what must hold in them all."""

import asyncio
from types import SimpleNamespace

from apps.procedures.shared.run_context import in_context
from apps.runs.work import setup_for
from tests import panel
from tests.procedures import chair, debaters, members
from tests.procedures.offline import Offline

SCRIPTS = {
    "consensus": panel.amending,
    "committee": chair.deliberating,
    "debate": debaters.debating,
    "plenary": members.debating,
}
PRESETS = {"plenary": "council", "committee": "chicago-committee"}
POOLS = {"consensus": "general", "debate": "opposed-pair"}
SMALL = {
    "consensus": {"agents": 3, "readers": 1, "provisions": 2, "max_rounds": 4, "confirmers": 2},
    "committee": {"residents": 2, "waves": 1},
    "debate": {"rounds": 1, "questions": 1},
    "plenary": {},
}


def start(office, name, bill=None, **settings):
    preset, pool = PRESETS.get(name, name), POOLS.get(name, "")
    return office.start(bill, procedure=preset, pool=pool, settings=SMALL[name] | settings)


def offline(run, script, seed=1):
    """Its outcome, with no server and nothing stored."""

    def answer(key, prompt, schema):
        return script(SimpleNamespace(text=f"{prompt.shared}\n{prompt.task}", schema=schema))

    setup = setup_for(run)
    journal = in_context(Offline(answer, seed), setup.settings.context, "")
    return asyncio.run(run.procedure.run(journal, setup))


def failing(name, field):
    """Every call that asks for the field gives nothing usable."""
    return lambda seen: {} if field in seen.schema["properties"] else SCRIPTS[name](seen)
