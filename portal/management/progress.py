"""Works one job in this process while its progress shows on standard error."""

import asyncio
import json
import signal
import time
from collections.abc import Callable, Mapping
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from apps.journal.actions import Caps
from apps.journal.feed import follow
from apps.journal.models import Job
from apps.journal.worker import JobHost
from apps.procedures.forecast import Forecast
from apps.render.figures import dollars
from apps.runs.models import Run
from apps.runs.work import setup_for

LOG_EVERY = 10  # seconds, where there is no terminal to redraw


def outlook(forecast: Forecast, caps: Caps) -> str:
    """What a command says before it spends anything."""
    sentences = [f"Time: {forecast.duration.lower()}.", f"Cost: {forecast.money.lower()}."]
    if caps.max_cost:
        sentences.append(f"It pauses before it could pass {dollars(caps.max_cost)}.")
    if caps.max_calls:
        sentences.append(f"It pauses after {caps.max_calls:,} calls.")
    return " ".join(sentences)


def work_run(run: Run) -> None:
    estimate = run.procedure.estimate(setup_for(run))
    work_with_progress(run.job, estimate.most_calls - estimate.rare_calls)


def work_with_progress(job: Job, most_calls: int | None = None) -> None:
    """Without `most_calls`, the bar only shows that work goes on."""
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    console.print(f"Run {job.pk}")
    columns = BarColumn(20), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Starting", total=most_calls)
        logged = time.monotonic()

        def show(done: int, text: str) -> None:
            nonlocal logged
            bar.update(task, completed=done, description=text)
            if not console.is_terminal and time.monotonic() - logged > LOG_EVERY:
                logged = time.monotonic()
                console.print(text)

        asyncio.run(_work(job, console.print, show))
    job.refresh_from_db()


async def _work(job: Job, say: Callable[[str], None], show: Callable[[int, str], None]) -> None:
    told = job.last_seq

    def tell(event: Mapping[str, Any]) -> None:
        nonlocal told
        told = event["seq"]
        data = event["data"]
        if event["kind"] == "progress":
            spent = f", {dollars(data['spent'])} spent" if data["spent"] else ""
            calls = f"{data['answered']} calls answered, {data['failed']} missing"
            show(data["answered"] + data["failed"], f"{calls}{spent}. {data['note']}")
        elif "headline" in data:
            say(data["headline"])

    async def narrate() -> None:
        async for message in follow(job.pk, told):
            tell(json.loads(message))

    host = JobHost()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, host.interrupt)
    narrator = asyncio.create_task(narrate())
    try:
        await host.work(job.pk)
    finally:
        narrator.cancel()
    # The feed polls, so it has not yet seen the last events.
    async for event in job.events.filter(seq__gt=told).order_by("seq").values("seq", "kind", "data"):
        tell(event)
