"""The `Journal` a running procedure is handed: it replays what is stored and stores what is new."""

import asyncio
import functools
import hashlib
import json
import time
from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Any

from apps.journal import leases
from apps.journal.budget import Budget, highest_cost, with_estimated_usage
from apps.journal.cache_priming import CachePrimer
from apps.journal.connections import Connection, Connections
from apps.journal.history import History, StoredCall
from apps.journal.interface import OfferError, OutdatedError, Tier, Tool, ToolError, two_step_tiers
from apps.journal.kinds import KINDS
from apps.journal.models import SETTING, Call, CallOutcome, Event, Job
from apps.journal.outages import retry_through_outage
from apps.journal.writer import Writer
from apps.llm.asking_again import second_request
from apps.llm.interface import InterruptedCallError, ModelSpec, Prompt, Reply, Request
from apps.llm.replies import R, ReplyModel, parse, schema_of
from apps.llm.salvage import MalformedError
from apps.llm.window import cut_prompt


class Recorder:
    """The `Journal` of a running job. Its methods are described there."""

    def __init__(
        self, job: Job, history: History, writer: Writer, connections: Connections, budget: Budget
    ) -> None:
        self.concurrency = job.concurrency
        # A job with one model uses it for both tiers.
        self._specs: dict[Tier, ModelSpec] = {"strong": job.specs["cheap"], **job.specs}
        self.two_step_tiers = two_step_tiers(self._specs)
        self.in_flight: set[asyncio.Task[StoredCall]] = set()
        self.answers = 0  # handed to the procedure so far, whether stored or new
        self._job = job
        self._history = history
        self._writer = writer
        self._connections = connections
        self._budget = budget
        self._primer = CachePrimer()
        self._trimmed = 0  # answers that could not be used whole
        self._tool_notices: set[str] = set()
        self._slots = asyncio.Semaphore(job.concurrency)

    async def ask(
        self, key: str, prompt: Prompt, reply: type[R], *, tier: Tier = "cheap", tokens: int = 300
    ) -> R | None:
        spec = self._specs[tier]
        wider = schema_of(reply.wider) if reply.wider else None
        thinking = spec.thinking_for(tier)
        request = Request(
            prompt, schema_of(reply), tokens, 0, thinking, wider_schema=wider, likeliest=reply.factual
        )
        stored = await self._replay_or_send(key, spec, request, reply, CallOutcome.MALFORMED)
        if stored.outcome == CallOutcome.MALFORMED:
            again = second_request(request, stored.problem, reply)
            stored = await self._replay_or_send(f"{key}/repair", spec, again, reply, CallOutcome.UNUSABLE)
        if stored.outcome != CallOutcome.ANSWERED:
            return None
        answer, losses = parse(Reply(stored.reply), reply, spec.window)
        self.answers += 1
        if losses:
            self._trimmed += 1
        return answer

    def notices(self) -> list[str]:
        notices = sorted(self._tool_notices)
        if self._trimmed:
            notices.append(
                f"{self._trimmed:,} of the replies had too much in them, or stray markup, and were used "
                "without it. The trace has each whole, and says what was left out."
            )
        return notices

    async def use(self, key: str, tool: Tool) -> dict[str, Any]:
        request = _storable(json.dumps(tool.request, ensure_ascii=False, indent=1))
        digest = hashlib.sha256(f"{tool.name}\x00{request}".encode()).hexdigest()
        call = Call(
            job_id=self._job.pk, key=key, digest=digest, tool=tool.name, task=request, speaker=tool.speaker
        )

        def matches(stored: StoredCall) -> bool:
            return stored.digest == digest

        stored = await self._replayed(key, matches) or await self._inherited(call, matches)
        if not stored:
            task = asyncio.create_task(self._run_tool(call, tool))
            self.in_flight.add(task)
            task.add_done_callback(self._call_ended)
            stored = await asyncio.shield(task)  # so that a pause does not repeat a search
        if stored.outcome == CallOutcome.FAILED:
            raise ToolError(stored.problem)
        result = dict(json.loads(stored.reply))
        if "notice" in result:
            self._tool_notices.add(result["notice"])
        return result

    async def offer(self, key: str, setting: str, reason: str) -> Any:
        if f"{key}/offer" not in self._history.event_keys and key not in self._history.settings:
            self.emit(f"{key}/offer", "offer", {"name": setting})
            raise OfferError(setting, reason)
        return await self.adjusted(key, setting)

    def emit(self, key: str, kind: str, data: dict[str, Any]) -> None:
        if key not in self._history.event_keys:
            self._history.event_keys.add(key)
            self._writer.add(Event(key=key, kind=kind, data=data))

    async def keep(self, key: str, json: str) -> None:
        await retry_through_outage(leases.keep, self._job, key, json)

    async def adjusted(self, key: str, name: str) -> Any:
        if key in self._history.settings:
            return self._history.settings[key]
        now = await retry_through_outage(
            Job.objects.values_list("adjustments", flat=True).get, pk=self._job.pk
        )
        # Committed no later than any call that depends on it.
        self.emit(key, SETTING, {"name": name, "value": now.get(name)})
        return now.get(name)

    def random(self, key: str) -> Random:
        return Random(f"{self._job.seed}/{key}")

    async def _replay_or_send(
        self, key: str, spec: ModelSpec, request: Request, reply: type[ReplyModel], if_bad: CallOutcome
    ) -> StoredCall:
        prompt = request.prompt
        digest = _digest(spec, prompt, reply)
        matches = functools.partial(_still_answers, digest, reply, spec)
        if stored := await self._replayed(key, matches):
            return stored
        if self._history.inherited:
            stored = await self._inherited(self._new_call(key, digest, spec, prompt, if_bad), matches)
            if stored:
                return stored
        connection = await self._connections.to(spec)
        schema = _schema_text(reply)
        # The slot is held until the commit, so a kill repeats at most `concurrency` calls.
        async with self._primer.after_the_first(spec, prompt, schema), self._slots:
            call = self._new_call(key, digest, spec, prompt, if_bad)
            seed = self.random(f"{key}#{self._job.take}" if self._job.take else key).getrandbits(31)
            task = asyncio.create_task(self._call(call, spec, connection, replace(request, seed=seed), reply))
            self.in_flight.add(task)
            task.add_done_callback(self._call_ended)
            try:
                # Shielded, so that a pause still stores an answer that is already paid for.
                return await asyncio.shield(task)
            except InterruptedCallError:
                raise asyncio.CancelledError from None

    async def _replayed(self, key: str, matches: Callable[[StoredCall], bool]) -> StoredCall | None:
        """This job's stored call under the key, if it still answers the same question."""
        stored = await self._history.calls.take(key)
        if not stored or matches(stored):
            return stored
        if KINDS[self._job.kind].replayed_exactly:
            raise OutdatedError
        await retry_through_outage(leases.supersede, self._job, key)
        return None

    async def _inherited(self, call: Call, matches: Callable[[StoredCall], bool]) -> StoredCall | None:
        """A matching call of a job that this one was forked from, which is then stored here too."""
        for calls in self._history.inherited:
            stored = await calls.take(call.key)
            if stored and matches(stored):
                _, call.outcome, call.reply, call.problem = stored
                await self._writer.store(call)
                return stored
        return None

    async def _run_tool(self, call: Call, tool: Tool) -> StoredCall:
        began = time.monotonic()
        try:
            call.reply = _storable(json.dumps(await tool.work(), ensure_ascii=False, indent=1))
            call.outcome = CallOutcome.DONE
        except ToolError as error:
            call.outcome, call.problem = CallOutcome.FAILED, _storable(str(error))
        call.attempts = 1
        call.seconds = time.monotonic() - began
        await self._writer.store(call)
        return StoredCall(call.digest, call.outcome, call.reply, call.problem)

    def _new_call(self, key: str, digest: str, spec: ModelSpec, prompt: Prompt, outcome: CallOutcome) -> Call:
        call = Call(job_id=self._job.pk, key=key, digest=digest, model=spec.name, outcome=outcome)
        call.system, call.shared, call.task = prompt.system, prompt.shared, prompt.task
        call.speaker, call.sources = prompt.speaker, prompt.sources
        return call

    def _call_ended(self, task: asyncio.Task[StoredCall]) -> None:
        self.in_flight.discard(task)
        if not task.cancelled():
            task.exception()  # nobody else looks once the job is halted

    async def _call(
        self, call: Call, spec: ModelSpec, connection: Connection, request: Request, model: type[ReplyModel]
    ) -> StoredCall:
        most = highest_cost(spec, request.prompt, _schema_text(model), request.reply_tokens, request.room)
        async with self._budget.spending(call, most):
            began = time.monotonic()
            reply, call.attempts = await connection.retrier.complete(request)
            call.seconds = time.monotonic() - began
            unread = cut_prompt(spec, request.prompt, reply, connection.served_window)
            if not reply.input_tokens and reply.text:  # some compatible servers count nothing
                reply = with_estimated_usage(reply, request.prompt)
                call.estimated = True
            tokens = reply.input_tokens, reply.output_tokens, reply.cached_tokens
            call.input_tokens, call.output_tokens, call.cached_tokens = tokens
            call.cost = spec.price.of(*tokens, reply.cache_write_tokens) if spec.price else 0
        call.reply = _storable(reply.text)
        if unread:
            # It was paid for, so it is kept, but under a key that leaves the question still to be asked.
            call.key = f"{call.key}/cut-prompt-{self._job.epoch}"
            call.outcome, call.problem = CallOutcome.UNREAD, str(unread)
            await self._writer.store(call)
            raise unread
        if reply.stop == "refused":
            call.outcome, call.problem = CallOutcome.REFUSED, _storable(reply.detail)
        else:
            try:
                losses = parse(Reply(call.reply, reply.stop, reply.detail), model, spec.window).losses
                call.outcome, call.problem = CallOutcome.ANSWERED, "; ".join(dict.fromkeys(losses))
            except MalformedError as error:
                call.problem = _storable(str(error))
        await self._writer.store(call)
        return StoredCall(call.digest, call.outcome, call.reply, call.problem)


def _still_answers(digest: str, reply: type[ReplyModel], spec: ModelSpec, stored: StoredCall) -> bool:
    """An upgrade may have changed the question, or the checks on its answer."""
    if stored.digest != digest:
        return False
    try:
        if stored.outcome == CallOutcome.ANSWERED:
            parse(Reply(stored.reply), reply, spec.window)
    except MalformedError:
        return False
    return True


def _storable(text: str) -> str:
    """Databases refuse NUL and lone surrogates."""
    return text.replace("\x00", "\ufffd").encode(errors="replace").decode()


@functools.lru_cache(maxsize=2048)
def _schema_text(reply: type[ReplyModel]) -> str:
    return json.dumps(schema_of(reply), sort_keys=True)


def _digest(spec: ModelSpec, prompt: Prompt, reply: type[ReplyModel]) -> str:
    parts = spec.name, prompt.system, prompt.shared, prompt.task, _schema_text(reply)
    return hashlib.sha256("\x00".join(parts).encode()).hexdigest()
