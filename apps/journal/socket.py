import asyncio
import contextlib
import logging
import random
from urllib.parse import parse_qs

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer

from apps.accounts import audit
from apps.accounts.models import User
from apps.accounts.outages import outage_behind
from apps.journal.feed import follow
from apps.journal.models import Job

log = logging.getLogger(__name__)

RECHECK_ACCESS = 5.0
FORBIDDEN, TRY_AGAIN = 4403, 4503


class JobSocket(AsyncWebsocketConsumer):
    """Sends a job's events from `?after=SEQ` on, for as long as the user may see the job."""

    channel_layer_alias = "none"  # the feed listens once for all of a job's sockets
    tasks: tuple[asyncio.Task[None], ...] = ()

    def visible_job(self, user: User) -> Job | None:
        """Subclasses find the job through the permission layer. Without one, nobody sees anything."""
        return None

    async def connect(self) -> None:
        after = parse_qs(self.scope["query_string"].decode("latin-1")).get("after", ["0"])[0]
        job = await self._job()
        if job is None or not after.isdecimal() or len(after) > 18:
            await self.close()
            return
        await self.accept()
        self.tasks = (
            asyncio.create_task(self._relay(job, min(int(after), job.last_seq))),
            asyncio.create_task(self._guard()),
        )

    async def disconnect(self, code: int) -> None:
        for task in self.tasks:
            task.cancel()

    @database_sync_to_async
    def _job(self) -> Job | None:
        user = self.scope["identify"]()  # type: ignore[typeddict-item]
        job = self.visible_job(user) if user else None
        if job and job.bill:
            audit.opened(user, job.bill, job.workspace_id)
        return job

    async def _relay(self, job: Job, after: int) -> None:
        async with contextlib.aclosing(follow(job.pk, after)) as messages:
            async for message in messages:
                await self.send(message)

    async def _guard(self) -> None:
        """A socket whose access cannot be checked is closed too."""
        code = TRY_AGAIN
        try:
            await asyncio.sleep(RECHECK_ACCESS * random.random())  # so that sockets are not checked in a rush
            while await self._job():  # noqa: ASYNC110  Access is withdrawn in another process.
                await asyncio.sleep(RECHECK_ACCESS)
            code = FORBIDDEN
        except Exception as error:
            if not outage_behind(error):
                log.exception("A socket's access could not be checked.")
        self.tasks[0].cancel()
        await self.close(code)
