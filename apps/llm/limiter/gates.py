"""Gives each of a worker's jobs the gate for its account."""

import logging
import secrets
from functools import partial

from asgiref.sync import sync_to_async
from django.db import Error

from apps.llm.interface import ModelSpec
from apps.llm.limiter import ledger
from apps.llm.limiter.allowance import Grant, WorkerReport
from apps.llm.limiter.gate import Gate

log = logging.getLogger(__name__)


class Gates:
    """One worker's gates: one for each account, whichever of its jobs use it."""

    def __init__(self) -> None:
        self._worker = secrets.token_hex(8)
        self._gates: dict[str, Gate] = {}

    def to(self, spec: ModelSpec, key: str) -> Gate:
        account = ledger.account_of(spec, key)
        if account not in self._gates:
            self._gates[account] = Gate(partial(self._settle, account))
        return self._gates[account]

    async def close(self) -> None:
        for gate in self._gates.values():
            await gate.idle()

    async def _settle(self, account: str, report: WorkerReport) -> Grant | None:
        try:
            return await sync_to_async(ledger.settle)(account, self._worker, report)
        except Error:
            log.exception("Could not share an account's allowance, so the last grant stands.")
            return None
