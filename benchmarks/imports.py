"""What a big import costs the web server: `.venv/bin/python -m benchmarks.imports [SHARE]`.

Each import is made twice, storing included, by a fresh copy of this process: once as Plenum makes it, and
once as if it were small, with all its parsing in that process. The files are made up and seeded. They hold
SHARE of the most rows that each import takes, or by default all of them.
"""

import csv
import datetime
import gc
import io
import multiprocessing
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path
from random import Random
from typing import NamedTuple

import psutil
from django.core.files.base import ContentFile
from django.core.signals import request_finished
from django.db import connections, transaction

from apps.accounts.actions import add_member
from apps.accounts.models import Role, User, Workspace
from apps.accuracy.actions import import_benchmark
from apps.accuracy.backtests.survey_files import SurveyOptions
from apps.accuracy.models import Benchmark
from apps.bills.actions import add_sample
from apps.bills.models import Bill
from apps.bills.tasks import read_print
from apps.chambers import actions as chambers
from apps.chambers.import_options import ChamberOptions
from apps.evidence.actions import add_collection, add_record
from apps.evidence.voting_records import MOST_VOTES
from apps.letters.adding import add_comments
from apps.letters.limits import MOST_LETTERS
from apps.personas import actions as personas
from apps.personas.importing.interface import ImportOptions
from apps.personas.importing.records import MOST_RECORDS
from apps.personas.models import Pool
from apps.reader import big_imports
from apps.tables.grids import NamedBytes
from apps.tables.reading import MOST_ROWS
from benchmarks import FOLDER
from benchmarks.form_letters import WORDS, docket
from portal.prepare import prepare

Rows = Iterator[Sequence[object]]
SEATS, PARTIES, TRAITS, QUESTIONS = 435, 15, 12, 25
# A server loads these once, whether or not an import is big.
SLOW_TO_LOAD = ("apps.chambers.importing.plan", "apps.evidence.record_excerpts")


def day(number: int) -> datetime.date:
    return datetime.date(2015, 1, 1) + datetime.timedelta(number // 20)


def census_records(count: int, dice: Random) -> Rows:
    yield ["SERIALNO", "SPORDER", "PUMA", "PWGTP", "AGEP", "SEX", "RAC1P", "HISP", "SCHL", "TEN", "HINCP"]
    for number in range(count):
        spans = [(1, 300), (18, 94), (1, 2), (1, 9), (1, 3), (1, 24), (1, 4), (0, 250_000)]
        yield [f"2024HU{number:07}", 1, 100, *(dice.randint(*span) for span in spans)]


def respondents(count: int, dice: Random) -> Rows:
    yield ["weight", *(f"trait{n}" for n in range(TRAITS)), *(f"q{n}" for n in range(QUESTIONS))]
    for _ in range(count):
        answers = dice.choices(["Support", "Oppose"], k=QUESTIONS)
        yield [dice.randint(1, 9), *dice.choices(WORDS[:6], k=TRAITS), *answers]


def votes_cast(count: int, dice: Random) -> Rows:
    yield ["member", "party", "date", "subject", "vote"]
    for number in range(count // SEATS):
        for seat in range(SEATS):
            is_for = (seat + number) % 2 != (dice.random() < 0.1)
            party = "Oak" if seat % 2 else "Elm"
            yield [f"Pat Name{seat}", party, day(number), f"Bill {number}", "yea" if is_for else "nay"]


def motions(count: int, dice: Random) -> Rows:
    yield ["subject", "date", "text", *(f"Party {n}" for n in range(PARTIES))]
    for number in range(count):
        subject, text = (" ".join(dice.choices(WORDS, k=length)) for length in (12, 80))
        yield [subject, day(number), text, *dice.choices(["for", "against"], k=PARTIES)]


def comments(count: int, dice: Random) -> Rows:
    yield ["Name", "Comment"]
    for number, comment in enumerate(docket(count, dice)):
        yield [f"Pat Number{number}", comment.text]


def as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def import_pool(actor: User, file: NamedBytes) -> None:
    pool = Pool(name="Adults", slug="adults")
    personas.fill_pool(actor, pool, personas.plan_import(pool, [file], ImportOptions(), add=False))


def import_chamber(actor: User, file: NamedBytes) -> None:
    planned = chambers.plan_import([file], ChamberOptions())
    chambers.store_import(actor, chambers.chamber_at(None, "assembly"), planned)


def import_comments(actor: User, file: NamedBytes) -> None:
    add_comments(actor, Bill.objects.get(), ContentFile(file.data, file.name))


def import_record(actor: User, file: NamedBytes) -> None:
    collection = add_collection(actor, Workspace.objects.get(slug="office"), "Votes")
    add_record(actor, collection, ContentFile(file.data, file.name), {}, "en")


def import_survey(actor: User, file: NamedBytes) -> None:
    asked = as_csv([["code", "wording"], *([f"q{n}", f"Raise fee {n}?"] for n in range(QUESTIONS))])
    questions = NamedBytes("questions.csv", asked)
    import_benchmark(actor, Benchmark(slug="poll", name="Poll"), [file], questions, SurveyOptions(), None)


def import_votes(actor: User, file: NamedBytes) -> None:
    import_benchmark(actor, Benchmark(slug="votes", name="Votes"), [file], None, SurveyOptions(), None)


Importer = Callable[[User, NamedBytes], None]
IMPORTS: dict[str, tuple[Importer, Callable[[int, Random], Rows], int]] = {
    "A pool from census records": (import_pool, census_records, MOST_RECORDS),
    "A chamber from roll calls": (import_chamber, votes_cast, MOST_ROWS),
    "A spreadsheet of comments": (import_comments, comments, MOST_LETTERS),
    "A voting record": (import_record, motions, MOST_VOTES),
    "A survey as a benchmark": (import_survey, respondents, MOST_RECORDS),
    "Votes as a benchmark": (import_votes, motions, MOST_VOTES),
}


class Cost(NamedTuple):
    """What one import cost the process that was asked for it."""

    cpu: float  # seconds
    kept: float  # MB that it still holds afterwards
    waited: float  # seconds


def write_file(path: Path, rows: Callable[[int, Random], Rows], count: int) -> None:
    path.write_bytes(as_csv(rows(count, Random(1))))


def cost_of(importer: Importer, path: Path, in_process: bool) -> Cost:
    if in_process:
        big_imports.LARGEST_SMALL = sys.maxsize
    actor = User.objects.get(username="admin")
    process = psutil.Process()
    memory, cpu, clock = process.memory_info().rss, time.process_time(), time.perf_counter()
    with transaction.atomic():
        importer(actor, NamedBytes(path.name, path.read_bytes()))
        transaction.set_rollback(True)
    request_finished.send(None)
    cpu, clock = time.process_time() - cpu, time.perf_counter() - clock
    gc.collect()
    return Cost(cpu, (process.memory_info().rss - memory) / 2**20, clock)


def fresh_copy() -> ProcessPoolExecutor:
    connections.close_all()
    return ProcessPoolExecutor(1, multiprocessing.get_context("fork"))


def set_up() -> None:
    prepare()
    actor = add_member("admin", "office", Role.OWNER)
    User.objects.update(is_superuser=True)
    read_print(str(add_sample(actor, Workspace.objects.get(slug="office"), queue=False).latest_print().pk))
    for module in SLOW_TO_LOAD:
        import_module(module)


def compare(name: str, importer: Importer, path: Path) -> None:
    costs = []
    for in_process in (False, True):
        with fresh_copy() as copy:
            costs.append(copy.submit(cost_of, importer, path, in_process).result())
    apart, here = costs
    apart = apart._replace(kept=max(apart.kept, 0))  # it may also give back memory that set-up had freed
    print(
        f"{name}, {path.stat().st_size / 2**20:.1f} MB, against parsing it in the process:\n"
        f"  {apart.cpu / here.cpu:.2f} times the CPU time ({apart.cpu:.1f} s and {here.cpu:.1f} s)\n"
        f"  {apart.kept / here.kept:.2f} times the memory kept ({apart.kept:.0f} MB and {here.kept:.0f} MB)\n"
        f"  {apart.waited / here.waited:.2f} times the wait ({apart.waited:.1f} s and {here.waited:.1f} s)",
        flush=True,
    )


def main(share: float) -> None:
    set_up()
    path = FOLDER / "import.csv"
    for name, (importer, rows, most) in IMPORTS.items():
        with fresh_copy() as copy:  # or the memory that making it frees would hide some of an import's
            copy.submit(write_file, path, rows, int(most * share)).result()
        compare(name, importer, path)


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 1)
