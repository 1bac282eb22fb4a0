"""Lets one worker's calls through to an account, within its grant and in fair turns."""

import asyncio
import contextlib
import itertools
import math
import time
from collections import Counter, deque
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field

from apps.llm.interface import InterruptedCallError, TransientError
from apps.llm.limiter.allowance import SETTLE_EVERY, Grant, WorkerReport

LONGEST_HOLD = 60.0


@dataclass(eq=False)
class Lane:
    """The queue of one job's calls to one model."""

    person: int
    ceiling: int | None
    waiting: deque[asyncio.Future[None]] = field(default_factory=deque)
    sending: int = 0
    peak: int = 0  # calls sent or waiting, since the last report
    served: int = 0
    closed: bool = False

    def close(self) -> None:
        self.closed = True
        while self.waiting:
            turn = self.waiting.popleft()
            if not turn.done():
                turn.set_exception(InterruptedCallError())


class Gate:
    """One worker's way into one account. It admits queued calls while its grant has room."""

    def __init__(self, settle: Callable[[WorkerReport], Awaitable[Grant | None]]) -> None:
        self._settle = settle
        self._lanes: list[Lane] = []
        self._grant = Grant(0, math.inf, 0)
        self._report = WorkerReport()
        self._hold_until = 0.0
        self._by_person: Counter[int] = Counter()
        self._sending = 0
        self._admitting = False
        self._last_was_throttled = False
        self._turns = itertools.count(1)
        self._urgent = asyncio.Event()
        self._settling: asyncio.Task[None] | None = None

    def join(self, person: int, ceiling: int | None) -> Lane:
        lane = Lane(person, ceiling)
        self._lanes.append(lane)
        if self._settling is None:
            self._settling = asyncio.create_task(self._keep_settling())
        return lane

    def leave(self, lane: Lane) -> None:
        lane.close()
        self._lanes.remove(lane)
        self._urgent.set()

    async def idle(self) -> None:
        """Once every lane has left, this returns when the worker's part has been handed back."""
        if self._settling:
            await self._settling

    def note(self, lane: Lane, model: str) -> str:
        if not lane.waiting:
            return ""
        if self._hold_until > time.time():
            return f"Waiting: {model} asked us to slow down."
        if self._sending >= self._grant.calls and self._grant.of < math.inf:
            return f"Calls are waiting their turn: the account for {model} takes {self._grant.of} at once."
        return ""

    @contextlib.asynccontextmanager
    async def turn(self, lane: Lane) -> AsyncIterator[None]:
        """Held for one attempt at one call."""
        await self._enter(lane)
        sent = time.time()
        try:
            yield
            self._report.answers += 1
            self._last_was_throttled = False
        except TransientError as error:
            if error.throttled:
                self._throttled(sent, error.retry_after or 0)
            raise
        finally:
            self._count(lane, -1)
            self._admit()

    async def _enter(self, lane: Lane) -> None:
        if lane.closed:
            raise InterruptedCallError
        turn = asyncio.get_running_loop().create_future()
        lane.waiting.append(turn)
        lane.peak = max(lane.peak, lane.sending + len(lane.waiting))
        self._admit()
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled() and not turn.exception():
                self._count(lane, -1)
            raise

    def _admit(self) -> None:
        """One call for each pass of the event loop: a convoy would wait on its own CPU every time round."""
        if not self._admitting:
            self._admitting = True
            asyncio.get_running_loop().call_soon(self._admit_one)

    def _admit_one(self) -> None:
        """A turn goes to the person with the fewest calls in flight, and then to their least busy job."""
        self._admitting = False
        lanes = [lane for lane in self._lanes if lane.waiting]
        if not lanes or self._sending >= self._grant.calls or self._hold_until > time.time():
            return
        lane = min(lanes, key=lambda each: (self._by_person[each.person], each.sending, each.served))
        turn = lane.waiting.popleft()
        if not turn.done():
            lane.served = next(self._turns)
            self._count(lane, 1)
            turn.set_result(None)
        self._admit()

    def _count(self, lane: Lane, change: int) -> None:
        lane.sending += change
        self._by_person[lane.person] += change
        self._sending += change
        self._report.peak = max(self._report.peak, self._sending)

    def _throttled(self, sent: float, wait: float) -> None:
        """A lone refusal delays only its own call, as some gateways send them at random."""
        self._report.throttled = True
        if self._last_was_throttled:
            until = time.time() + min(max(wait, SETTLE_EVERY), LONGEST_HOLD)
            if until > self._hold_until + SETTLE_EVERY / 2:
                self._urgent.set()
            self._hold_until = max(self._hold_until, until)
            self._report.refused_at = max(self._report.refused_at, sent)
        self._last_was_throttled = True

    async def _keep_settling(self) -> None:
        await asyncio.sleep(0)  # so that the first report has the first calls in it
        while True:
            self._urgent.clear()
            last = not self._lanes
            if grant := await self._settle(self._take_report()):
                self._grant = grant
                self._hold_until = max(self._hold_until, grant.hold_until)
            if last and not self._lanes:
                self._settling = None
                self._grant = Grant(0, math.inf, 0)
                return
            self._admit()
            held = self._hold_until - time.time()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._urgent.wait(), held if 0 < held < SETTLE_EVERY else SETTLE_EVERY)

    def _take_report(self) -> WorkerReport:
        report = self._report
        self._report = WorkerReport(peak=self._sending)
        wanted: Counter[int] = Counter()
        for lane in self._lanes:
            wanted[lane.person] += lane.peak
            lane.peak = lane.sending + len(lane.waiting)
        report.wanted = list(wanted.values())
        report.sending = self._sending
        report.hold_until = self._hold_until
        report.ceiling = min((lane.ceiling for lane in self._lanes if lane.ceiling), default=None)
        return report
