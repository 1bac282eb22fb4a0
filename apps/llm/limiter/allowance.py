"""How many calls an account may have in flight, and each worker's part of that."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pydantic import BaseModel

CUT = 0.8
GROWTH = 0.05  # for each round of answers with no throttling, and at least one call
SETTLE_EVERY = 0.5
SILENT_WORKER = 5.0  # seconds, after which its part goes to the others
FORGET_AFTER = 600.0  # idle seconds, after which what was learned is too old to trust


class WorkerReport(BaseModel):
    """What one worker has seen since it last reported. Times are seconds since the epoch."""

    wanted: list[int] = []  # calls sent or waiting, for each person
    sending: int = 0
    peak: int = 0
    answers: int = 0
    throttled: bool = False
    refused_at: float = 0  # when the latest call in a run of throttled ones was sent
    hold_until: float = 0
    ceiling: int | None = None


class WorkerClaim(BaseModel):
    """One worker's demand on an account, as last reported."""

    wanted: list[int]
    peak: int
    ceiling: int | None
    seen: float
    held: int = 0  # what it may send, or is still sending


class Grant(NamedTuple):
    """One worker's share of an account's allowance."""

    calls: float  # infinite while no limit is known
    of: float  # the whole account's allowance
    hold_until: float


class Allowance(BaseModel):
    """An account's learned limit on calls at once, and every worker's claim on it."""

    calls: float | None = None  # None until the provider first pushes back
    cut_at: float = 0
    hold_until: float = 0
    settled: float = 0
    claims: dict[str, WorkerClaim] = {}

    def settle(self, worker: str, report: WorkerReport, now: float) -> Grant:
        """Takes in a worker's report, and returns its new share."""
        if now - self.settled > FORGET_AFTER:
            self.calls = None
        self.settled = now
        self.hold_until = max(self.hold_until, report.hold_until)
        self.claims = {name: each for name, each in self.claims.items() if now - each.seen < SILENT_WORKER}
        own = WorkerClaim(wanted=report.wanted, peak=report.peak, ceiling=report.ceiling, seen=now)
        self.claims[worker] = own
        self._adapt(report, now)

        limits = [self.calls, *(claim.ceiling for claim in self.claims.values())]
        total = min((math.floor(limit) for limit in limits if limit), default=math.inf)
        granted = self._share_of(own, total) if total < math.inf else math.inf
        own.held = max(report.sending, int(granted) if granted < math.inf else report.peak)
        if not report.wanted and not report.sending:
            del self.claims[worker]
        return Grant(granted, total, self.hold_until)

    def _adapt(self, report: WorkerReport, now: float) -> None:
        claims = self.claims.values()
        # Calls sent before every worker knew of the last cut say nothing about the new allowance.
        if report.refused_at > self.cut_at + SETTLE_EVERY:
            load = sum(claim.peak for claim in claims)
            self.calls = max(CUT * min(load, self.calls or load), 1)
            self.cut_at = now
        elif self.calls and not report.throttled and sum(sum(c.wanted) for c in claims) > self.calls:
            self.calls += max(GROWTH * self.calls, 1) * min(report.answers / self.calls, 1)

    def _share_of(self, own: WorkerClaim, total: float) -> int:
        """Never what another worker still holds, and never nothing."""
        wants = [want for claim in self.claims.values() for want in claim.wanted]
        level = _fair_share(wants, total)
        spare = max(total - sum(wants), 0)
        fair = sum(min(want, level) for want in own.wanted) + spare / len(self.claims)
        return max(int(min(fair + 1e-9, total - sum(claim.held for claim in self.claims.values()))), 1)


def _fair_share(wants: Sequence[int], total: float) -> float:
    """The fair share: whoever wants less than this gets it all, and the rest get this much each."""
    for served, want in enumerate(sorted(wants)):
        if want * (len(wants) - served) > total:
            return total / (len(wants) - served)
        total -= want
    return math.inf
