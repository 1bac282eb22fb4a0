"""The default local model's cost: `.venv/bin/python -m benchmarks.local_model [ratings] [memory]`.

`ratings` installs the first release beside this one, and downloads its model too.
"""

import asyncio
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import psutil
from django.conf import settings

from apps.accounts.actions import command_line_actor
from apps.accuracy.fitness.cases import fields
from apps.llm.catalogue import choose_model
from apps.llm.interface import Request
from apps.llm.providers.local import LocalProvider
from apps.llm.replies import YesOrNo, schema_of
from apps.personas.persona import Member
from apps.procedures.shared.rating.placing import TOKENS, placing_prompt
from benchmarks import FOLDER, HOME
from portal.prepare import prepare

ROOT = Path(__file__).parents[1]
FIRST_RELEASE = "1c9fac1"
# The `compact` preset, which the first release lacks.
PANEL = ("agents=4", "provisions=3", "max_rounds=1", "readers=4", "confirmers=16", "summary=false")
FIRST_RELEASE_CALLS = 40  # each of its ratings is one call, so more would only take longer
MOST_OF_ITS_TIME = 0.25
CALLS, GROUPS_EACH = 500, 10
WARM_UP = 100  # personas, whose prompts are more than the cache has room for
MOST_GROWTH = 1.05


class RatingCost(NamedTuple):
    """A run's ratings, and the model's time for them: all but what it spent on proposals."""

    ratings: int
    seconds: float

    @property
    def each(self) -> float:
        return self.seconds / self.ratings


def deliberate(checkout: Path, home: Path, *changed: str) -> RatingCost:
    """Through the command line and the stored calls, which both releases have alike."""
    sample = settings.SHIPPED_DATA / "sample" / "sample-bill.pdf"
    command = ["env", f"PLENUM_HOME={home}", str(checkout / "plenum"), "deliberate", str(sample)]
    command += ["--procedure=consensus", "--pool=general", "--seed=1", f"--json={FOLDER / 'result.json'}"]
    subprocess.run([*command, *(f"--set={each}" for each in (*PANEL, *changed))], cwd=checkout, check=False)
    with closing(sqlite3.connect(home / "plenum.sqlite3")) as database:
        calls = database.execute("SELECT reply, seconds FROM journal_call").fetchall()
    return RatingCost(
        ratings=sum('"rating":' in reply for reply, _ in calls),
        seconds=sum(seconds for reply, seconds in calls if '"new_text":' not in reply),
    )


def ratings() -> bool:
    released = FOLDER / "released"
    subprocess.run(["git", "clone", "--quiet", ROOT, released], check=True)
    subprocess.run(["git", "checkout", "--quiet", FIRST_RELEASE], cwd=released, check=True)
    then = deliberate(released, FOLDER / "released-home", f"max_calls={FIRST_RELEASE_CALLS}")
    now = deliberate(ROOT, HOME)
    for name, cost in (("The first release", then), ("This one", now)):
        print(f"{name}: {cost.each:.2f} s a rating, over {cost.ratings}")
    print(f"  {now.each / then.each:.2f} of the time")
    return now.each <= MOST_OF_ITS_TIME * then.each


async def megabytes_after_each_call(provider: LocalProvider) -> list[float]:
    """It never meets a persona twice, so the cache of prompts is always under pressure."""
    known = cycle(member for field in fields() for side in (0, 1) for member in field.members(side))
    await provider.prepare(lambda _: None)
    (model,) = psutil.Process().children()
    sizes = []
    for number, groups in enumerate([1] * WARM_UP + [GROUPS_EACH] * (CALLS // GROUPS_EACH)):
        like = next(known)
        member = Member(str(number), f"{like.name} {number}", like.description)
        for field in fields()[:groups]:
            prompt = placing_prompt("belongs", member, f"people who work in {field.name}")
            await provider.complete(Request(prompt, schema_of(YesOrNo), TOKENS, seed=1))
            sizes.append(model.memory_info().rss / 2**20)
    return sizes


def memory() -> bool:
    prepare()
    spec = choose_model(command_line_actor("benchmark")[1], "local")
    sizes = asyncio.run(megabytes_after_each_call(LocalProvider(spec, HOME)))
    first, warm = sizes[0], sizes[WARM_UP:]
    print(
        f"{first:,.0f} MB at first, and {min(warm):,.0f} to {max(warm):,.0f} over {len(warm)} calls once warm"
    )
    return max(warm) <= MOST_GROWTH * warm[0]


if __name__ == "__main__":
    parts = {"ratings": ratings, "memory": memory}
    met = [parts[name]() for name in sys.argv[1:] or parts]
    sys.exit(0 if all(met) else "A target was missed.")
