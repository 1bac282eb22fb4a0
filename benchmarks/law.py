"""Carrying out a bill's instructions, against reading it: `.venv/bin/python benchmarks/law.py BILL LAW...`.

Each LAW is a file of law, or a folder of them.
"""

import resource
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

from apps.law.bill_law import BillLaw
from apps.law.files.reading import read_law
from apps.law.files.spool import SpooledSections
from apps.law.instructions import Unread
from apps.reader.identity import identity_of
from apps.reader.sandbox import read_in_sandbox

REPEATS = 3


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main(bill: Path, laws: list[Path]) -> bool:
    with tempfile.TemporaryFile() as spool:
        shelf, began, before = SpooledSections(spool), time.perf_counter(), peak_megabytes()
        for each in laws:
            shelf.add_file(read_law(each))
        size = sum(each.stat().st_size for each in laws) / 2**20
        print(f"{size:.0f} MB of law took {time.perf_counter() - began:.1f} s, and ", end="")
        print(
            f"{peak_megabytes() - before:.0f} MB more memory: {(peak_megabytes() - before) / size:.2f} of it"
        )
        ratios = []
        for _ in range(REPEATS):
            began = time.perf_counter()
            reading = read_in_sandbox(bill)
            read = time.perf_counter()
            law = BillLaw(reading.sections, identity_of(reading.sections, reading.masthead).place, shelf)
            changes = law.comparison.sections
            ratios.append((time.perf_counter() - read) / (read - began))
    sources = {each.source for each in law.instructions.all}
    unread = {each.source for each in law.instructions.all if isinstance(each.action, Unread)}
    print(f"{len(sources) - len(unread)} of {len(sources)} amending paragraphs were understood")
    print(dict(Counter("not on hand" if each.is_missing else each.status for each in changes)))
    print(f"Carrying them out took {median(ratios):.2f} times as long as reading the bill")
    return median(ratios) <= 1


if __name__ == "__main__":
    given = [Path(each) for each in sys.argv[1:]]
    if len(given) < 2:
        sys.exit("Name a bill, and the files or folders of the law that it amends.")
    files = [file for each in given[1:] for file in (sorted(each.iterdir()) if each.is_dir() else [each])]
    sys.exit(0 if main(given[0], files) else "The target was missed.")
