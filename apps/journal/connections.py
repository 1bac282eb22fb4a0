"""A job's providers, each opened when it is first needed. Only the journal calls them."""

import asyncio
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from asgiref.sync import sync_to_async
from django.conf import settings

from apps.journal.models import Job
from apps.journal.outages import retry_through_outage
from apps.llm.approval import unapproved
from apps.llm.credentials import key_for
from apps.llm.interface import BlockedError, ModelSpec, Provider, TransientError
from apps.llm.limiter.gates import Gates
from apps.llm.providers import open_provider
from apps.llm.registry import PROVIDERS
from apps.llm.retry import Retrier


class Connection(NamedTuple):
    """One model, ready to be called, and the context window that its server says it has."""

    retrier: Retrier
    served_window: int | None


class Connections:
    """The connections of one job, one for each model that it calls."""

    def __init__(self, gates: Gates, job: Job) -> None:
        self._gates = gates
        self._job = job
        self._opening: dict[ModelSpec, asyncio.Task[Connection]] = {}
        self._providers: list[Provider] = []
        self._retriers: list[Retrier] = []
        self._preparing = ""

    def note(self) -> str:
        """Why nothing seems to be happening, if there is a reason."""
        return self._preparing or next(filter(None, (retrier.note() for retrier in self._retriers)), "")

    def halt(self) -> None:
        for retrier in self._retriers:
            retrier.halt()

    async def to(self, spec: ModelSpec) -> Connection:
        same = replace(spec, window=0)  # a window that has been fitted needs no second connection
        if same not in self._opening:
            self._opening[same] = asyncio.create_task(self._open(spec))
        return await asyncio.shield(self._opening[same])

    async def served_window(self, spec: ModelSpec) -> int | None:
        """The context window that the server says it has.

        Only a server of the user's own will say, so no other is opened to ask.
        """
        if PROVIDERS[spec.provider].self_hostable and spec.base_url:
            return (await self.to(spec)).served_window
        return None

    async def close(self) -> None:
        for task in self._opening.values():
            task.cancel()
        await asyncio.gather(*self._opening.values(), return_exceptions=True)
        for retrier in self._retriers:
            retrier.close()
        for provider in self._providers:
            await provider.close()

    async def _open(self, spec: ModelSpec) -> Connection:
        key = await sync_to_async(key_for)(spec)
        # In a thread, as importing an SDK takes seconds and the loop is shared with other jobs.
        provider = await asyncio.to_thread(open_provider, spec, key=key, home=settings.PLENUM_HOME)
        self._providers.append(provider)
        try:
            await provider.prepare(lambda words: setattr(self, "_preparing", words))
        except TransientError as error:
            raise BlockedError(str(error)) from error
        finally:
            self._preparing = ""
        window = await provider.served_window()
        permit = partial(_require_approval, spec) if self._job.confidential else None
        gate = self._gates.to(spec, key)
        person = self._job.started_by_id
        self._retriers.append(Retrier(spec, provider, settings.OUTAGE_SECONDS, gate, person, permit))
        return Connection(self._retriers[-1], window)


async def _require_approval(spec: ModelSpec) -> None:
    if problem := await retry_through_outage(unapproved, [spec]):
        raise BlockedError(problem)
