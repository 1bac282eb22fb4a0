"""A job's providers, each opened when it is first needed. Only the journal calls them."""

import asyncio

from asgiref.sync import sync_to_async
from django.conf import settings

from apps.llm.credentials import key_for
from apps.llm.interface import BlockedError, ModelSpec, Provider, TransientError
from apps.llm.limiter.gates import Gates
from apps.llm.providers import open_provider
from apps.llm.retry import Retrier


class Connections:
    def __init__(self, gates: Gates, person: int) -> None:
        self._gates, self._person = gates, person
        self._opening: dict[ModelSpec, asyncio.Task[Retrier]] = {}
        self._providers: list[Provider] = []
        self._retriers: list[Retrier] = []
        self._preparing = ""

    def note(self) -> str:
        """Why nothing seems to be happening, if there is a reason."""
        return self._preparing or next(filter(None, (retrier.note() for retrier in self._retriers)), "")

    def halt(self) -> None:
        for retrier in self._retriers:
            retrier.halt()

    async def to(self, spec: ModelSpec) -> Retrier:
        if spec not in self._opening:
            self._opening[spec] = asyncio.create_task(self._open(spec))
        return await asyncio.shield(self._opening[spec])

    async def close(self) -> None:
        for task in self._opening.values():
            task.cancel()
        await asyncio.gather(*self._opening.values(), return_exceptions=True)
        for retrier in self._retriers:
            retrier.close()
        for provider in self._providers:
            await provider.close()

    async def _open(self, spec: ModelSpec) -> Retrier:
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
        gate = self._gates.to(spec, key)
        self._retriers.append(Retrier(spec, provider, settings.OUTAGE_SECONDS, gate, self._person))
        return self._retriers[-1]
