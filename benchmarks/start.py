"""A warm start against one process that only loads the site: `.venv/bin/python -m benchmarks.start`."""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from benchmarks import HOME
from rig.processes import Site, environment

REPEATS, MOST_SECONDS = 5, 5


def serving(home: Path) -> float:
    """The command says that it is running once the site has answered it."""
    began = time.perf_counter()
    with Site(home):
        return time.perf_counter() - began


def loading(home: Path) -> float:
    began = time.perf_counter()
    given = environment(home, DJANGO_SETTINGS_MODULE="portal.settings")
    subprocess.run([sys.executable, "-c", "import portal.asgi"], env=given, check=True)
    return time.perf_counter() - began


def main(home: Path) -> bool:
    first = serving(home)
    warm, bare = map(median, zip(*((serving(home), loading(home)) for _ in range(REPEATS)), strict=True))
    print(f"A warm start answers in {warm:.1f} s, which is {warm / bare:.1f} times loading the site")
    print(f"  The first start, which makes the database, took {first:.1f} s")
    return float(warm) < MOST_SECONDS


if __name__ == "__main__":
    sys.exit(0 if main(HOME) else "A target was missed.")
