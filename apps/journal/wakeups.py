"""With Redis, a worker tells the web processes that a job has new events. Losing that only delays them."""

import asyncio
import contextlib
import logging
from uuid import UUID

from channels.layers import get_channel_layer
from django.conf import settings

log = logging.getLogger(__name__)

SEND_TIMEOUT = 2.0
_sending: dict[UUID, asyncio.Task[None]] = {}


def in_use() -> bool:
    return bool(settings.CHANNEL_LAYERS)


def send(job_id: UUID) -> None:
    """Returns at once, as no run should wait for Redis."""
    if in_use() and job_id not in _sending:
        _sending[job_id] = asyncio.create_task(_send(job_id))
        _sending[job_id].add_done_callback(lambda _: _sending.pop(job_id))


async def close() -> None:
    await asyncio.gather(*_sending.values())


async def listen(job_id: UUID, woken: asyncio.Event) -> None:
    """Sets `woken` at each wake-up for the job, until it is cancelled."""
    while layer := get_channel_layer():
        try:
            channel = await layer.new_channel()
            await layer.group_add(job_id.hex, channel)
            try:
                while await layer.receive(channel):
                    woken.set()
            finally:
                await layer.group_discard(job_id.hex, channel)
        except Exception:
            log.warning("Redis sends no wake-ups, so live pages lag a little.")
        if (task := asyncio.current_task()) and task.cancelling():
            return
        await asyncio.sleep(30)


async def _send(job_id: UUID) -> None:
    if layer := get_channel_layer():
        with contextlib.suppress(Exception):
            await asyncio.wait_for(layer.group_send(job_id.hex, {"type": "wake"}), SEND_TIMEOUT)
