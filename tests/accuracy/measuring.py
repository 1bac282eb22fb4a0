"""Made-up benchmarks, and measurements worked to their end."""

import asyncio
import json

from apps.accounts.actions import command_line_actor
from apps.accuracy.actions import import_benchmark, start_measurement
from apps.accuracy.backtests.survey_files import SurveyOptions
from apps.accuracy.models import Benchmark, Measurement
from apps.accuracy.plan import MeasurementOptions, MeasurementPlan, chamber_for
from apps.journal.actions import NO_CAPS
from apps.journal.worker import JobHost
from apps.llm.catalogue import choose_model
from apps.tables.grids import NamedBytes

QUESTIONS = "code,wording\nq1,Make buses free.\nq2,Build a ring road.\n"
PARTIES = ("PVV", "VVD", "SP")


def respondents(flip=False):
    """Greens want buses and no road, and Blues the reverse, but for every tenth person."""
    rows = ["id,weight,party,age,q1,q2"]
    for n in range(40):
        buses = ((n % 2 == 0) != (n % 10 in (0, 1) and n < 20)) != flip
        answers = "Support,Oppose" if buses else "Oppose,Support"
        rows.append(f"{n},1,{('Green', 'Blue')[n % 2]},{20 + n // 2},{answers}")
    return "\n".join(rows) + "\n"


def motions(flip=False):
    """The SP is for trains and against roads, and the others the reverse. The last six are held out."""
    rows = []
    for n in range(20):
        topic, turned = ("treinen", "wegen")[n % 2], flip and n >= 14
        votes = {p: "Voor" if ((p == "SP") == (n % 2 == 0)) != turned else "Tegen" for p in PARTIES}
        rows.append(
            {
                "subject": f"Motie {n + 100} over {topic}",
                "text": f"verzoekt de regering meer {topic} aan te leggen",
                "date": f"2024-01-{n + 1:02}",
                "sponsor_party": "SP" if n % 2 == 0 else "VVD",
                "outcome": "aangenomen" if votes["PVV"] == "Voor" else "verworpen",
                "votes": votes,
            }
        )
    return rows


def lines(rows):
    return NamedBytes("votes.jsonl", "".join(json.dumps(row) + "\n" for row in rows).encode())


def _import(slug, files, questions):
    actor, _ = command_line_actor("command-line")
    return import_benchmark(actor, Benchmark(name=slug, slug=slug), files, questions, SurveyOptions(), None)


def survey(slug="poll", flip=False):
    return _import(
        slug, [NamedBytes("people.csv", respondents(flip).encode())], NamedBytes("q.csv", QUESTIONS.encode())
    )


def votes(slug="motions", flip=False):
    return _import(slug, [lines(motions(flip))], None)


def start(benchmark=None, model="openai:test", caps=NO_CAPS, **order):
    actor, workspace = command_line_actor("command-line")
    order = MeasurementOptions(**order, house=benchmark and chamber_for(benchmark, "tweede-kamer-2023"))
    return start_measurement(
        actor, MeasurementPlan(choose_model(workspace, model), benchmark, order, 1, caps)
    )


def work(measurement):
    asyncio.run(JobHost().work(measurement.pk))
    return Measurement.listed().get(pk=measurement.pk)


def measure(benchmark=None, **options):
    return work(start(benchmark, **options))
