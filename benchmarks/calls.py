"""The journal and limiter against the bare SDK and LangGraph: `.venv/bin/python -m benchmarks.calls`.

Five dependent rounds of 4 KB prompts. Each figure is the time from the first request to the last reply, over
the physical limit (calls × latency ÷ concurrency), as the median of three.
"""

import asyncio
import operator
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean, median
from typing import Annotated, Any, TypedDict

import anthropic
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import END, START, StateGraph
from langgraph.types import Send

from apps.accounts.actions import command_line_actor
from apps.journal.actions import Caps, create_job
from apps.journal.interface import Journal, together
from apps.journal.kinds import JobKind, register_kind
from apps.journal.worker import JobHost
from apps.llm.catalogue import choose_model
from apps.llm.interface import Prompt
from apps.procedures.shared.rating.direct import Opinion
from apps.runs.models import Run
from benchmarks.loopback import loopback
from portal.prepare import prepare

ROUNDS, LATENCY, AT_ONCE, REPEATS = 5, 0.5, 100, 3
SIZES = (100, 1000)
FILLER = "The board shall publish each fee and the reasons for it. " * 72
SCHEMA = anthropic.transform_schema(Opinion)
MOST_OVER_BARE = 1.05


def prompts(number: int, size: int, earlier: Sequence[float]) -> list[str]:
    return [
        f"Round {number}, seat {seat}, after {fmean(earlier or [0]):.3f}. {FILLER}" for seat in range(size)
    ]


class Sdk:
    """The bare Anthropic SDK, which the others are compared with."""

    def __init__(self, *, aiohttp: bool = False) -> None:
        http = anthropic.DefaultAioHttpClient() if aiohttp else None
        self.client = anthropic.AsyncAnthropic(max_retries=0, http_client=http)
        self._slots = asyncio.Semaphore(AT_ONCE)

    async def rate(self, text: str) -> float:
        async with self._slots:
            message = await self.client.messages.create(
                model="claude-haiku-5-5",
                max_tokens=300,
                messages=[{"role": "user", "content": [{"type": "text", "text": text}]}],
                output_config={"format": {"type": "json_schema", "schema": SCHEMA}},
            )
        assert message.content[0].type == "text"
        return Opinion.model_validate_json(message.content[0].text).rating or 0


def bare(size: int, *, aiohttp: bool = False) -> None:
    async def work() -> None:
        sdk, ratings = Sdk(aiohttp=aiohttp), list[float]()
        async with sdk.client:
            for number in range(ROUNDS):
                ratings = await asyncio.gather(*map(sdk.rate, prompts(number, size, ratings)))

    asyncio.run(work())


class Tallied(TypedDict):
    """The state of LangGraph's whole graph."""

    number: int
    ratings: Annotated[list[float], operator.add]


class Asked(TypedDict):
    """The state of one of LangGraph's calls."""

    text: str


def langgraph(size: int) -> None:
    def fan_out(state: Tallied) -> list[Send] | str:
        texts = prompts(state["number"], size, state["ratings"][-size:])
        return [Send("rate", Asked(text=text)) for text in texts] if state["number"] <= ROUNDS else END

    async def work(folder: str) -> None:
        sdk = Sdk()

        async def rate(state: Asked) -> dict[str, list[float]]:
            return {"ratings": [await sdk.rate(state["text"])]}

        async def open_round(state: Tallied) -> dict[str, int]:
            return {"number": state["number"] + 1}

        graph = StateGraph(Tallied).add_node(open_round).add_node(rate, input_schema=Asked)
        graph.add_edge(START, "open_round").add_edge("rate", "open_round")
        graph.add_conditional_edges("open_round", fan_out)
        config: RunnableConfig = {"configurable": {"thread_id": "benchmark"}}
        async with sdk.client, AsyncSqliteSaver.from_conn_string(f"{folder}/graph.sqlite3") as saver:
            await graph.compile(checkpointer=saver).ainvoke(Tallied(number=0, ratings=[]), config)

    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(work(folder))


def plenum(size: int) -> None:
    async def work(journal: Journal) -> dict[str, Any]:
        ratings: list[float] = []
        for number in range(ROUNDS):
            opinions = await together(
                journal.ask(f"round{number}/{seat}", Prompt("", "", text), Opinion)
                for seat, text in enumerate(prompts(number, size, ratings))
            )
            ratings = [opinion.rating or 0 for opinion in opinions if opinion]
        return {}

    register_kind(JobKind("benchmark", "benchmark", lambda job: work, Run))
    actor, workspace = command_line_actor("benchmark")
    spec = choose_model(workspace, "claude-haiku")
    job = create_job(
        actor,
        workspace,
        "benchmark",
        specs={"cheap": spec},
        seed=1,
        concurrency=AT_ONCE,
        caps=Caps(max_calls=ROUNDS * size),
        queue=False,
    )
    asyncio.run(JobHost().work(job.pk))
    assert job.calls.count() == ROUNDS * size, "not every call was stored"


def main() -> bool:
    prepare()
    met = True
    with loopback(LATENCY) as server:

        def ratio(contender: Callable[[int], None], size: int) -> float:
            contender(size)
            tally = server.tally()
            assert (tally.calls, tally.peak <= AT_ONCE) == (ROUNDS * size, True), tally
            return tally.seconds / (tally.calls * LATENCY / AT_ONCE)

        for size in SIZES:
            contenders = bare, partial(bare, aiohttp=True), langgraph, plenum
            trials = [[ratio(each, size) for each in contenders] for _ in range(REPEATS)]
            sdk, tuned, graph, ours = map(median, zip(*trials, strict=True))
            print(f"{size:,} calls a round: Plenum {ours:.2f}, LangGraph {graph:.2f}")
            print(f"  The bare SDK {sdk:.2f}, and {tuned:.2f} on aiohttp, which Plenum uses")
            met &= ours < graph and (size < max(SIZES) or ours <= sdk * MOST_OVER_BARE)
    return met


if __name__ == "__main__":
    sys.exit(0 if main() else "A target was missed.")
