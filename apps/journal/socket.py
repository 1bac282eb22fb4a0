"""The WebSocket on which a live page follows a job."""

import asyncio
import contextlib
import logging
import random
import time
from typing import ClassVar
from urllib.parse import parse_qs
from uuid import UUID

from channels.generic.websocket import AsyncWebsocketConsumer
from django.db.models import QuerySet

from apps.accounts import audit
from apps.accounts.models import User
from apps.accounts.outages import outage_behind
from apps.accounts.sockets import Caller, credentials
from apps.journal.feed import follow, in_database_thread
from apps.journal.models import Job

log = logging.getLogger(__name__)

RECHECK_ACCESS = 4.0
FORBIDDEN, TRY_AGAIN = 4403, 4503


class JobSocket(AsyncWebsocketConsumer):
    """A socket that sends a job's events from `?after=SEQ` on, while the user may see the job."""

    channel_layer_alias = "none"  # the feed listens once for all of a job's sockets
    tasks: tuple[asyncio.Task[None], ...] = ()
    user: User | None = None
    # Cached for a moment, and shared by all the sockets of this process.
    _shared_until = 0.0
    _credentials: ClassVar[set[str]] = set()
    _audiences: ClassVar[dict[UUID, set[tuple[int, str]]]] = {}

    @property
    def caller(self) -> Caller:
        return self.scope["caller"]  # type: ignore[typeddict-item,no-any-return]

    def visible_job(self, user: User) -> Job | None:
        """Subclasses find the job through the permission layer. Without one, nobody sees anything."""
        return None

    def audience(self, job: Job) -> QuerySet[User]:
        """Everyone who may see it, so that all its sockets can be checked with one query."""
        return User.objects.none()

    async def connect(self) -> None:
        after = parse_qs(self.scope["query_string"].decode("latin-1")).get("after", ["0"])[0]
        job = await self._job()
        if job is None or not after.isdecimal() or len(after) > 18:
            await self.close()
            return
        await self.accept()
        self.tasks = (
            asyncio.create_task(self._relay(job, min(int(after), job.last_seq))),
            asyncio.create_task(self._guard(job)),
        )

    async def disconnect(self, code: int) -> None:
        for task in self.tasks:
            task.cancel()

    @in_database_thread
    def _job(self, known: Job | None = None) -> Job | None:
        if known is None or not self._unchanged(known):
            self.user = self.caller.user()
            known = self.visible_job(self.user) if self.user else None
        if self.user and known and known.bill:
            audit.opened(self.user, known.bill, known.workspace_id)
        return known

    def _unchanged(self, job: Job) -> bool:
        if time.monotonic() > JobSocket._shared_until:
            JobSocket._credentials, JobSocket._audiences = credentials(), {}
            JobSocket._shared_until = time.monotonic() + RECHECK_ACCESS / 4
        if job.pk not in self._audiences:
            self._audiences[job.pk] = set(self.audience(job).values_list("pk", "password"))
        same_user = self.user and (self.user.pk, self.user.password) in self._audiences[job.pk]
        return bool(same_user) and self.caller.credential in self._credentials

    async def _relay(self, job: Job, after: int) -> None:
        async with contextlib.aclosing(follow(job.pk, after)) as messages:
            async for message in messages:
                await self.send(message)

    async def _guard(self, job: Job) -> None:
        """A socket whose access cannot be checked is closed too."""
        code = TRY_AGAIN
        try:
            await asyncio.sleep(RECHECK_ACCESS * random.random())  # so that sockets are not checked in a rush
            while await self._job(job):  # noqa: ASYNC110  Access is withdrawn in another process.
                await asyncio.sleep(RECHECK_ACCESS)
            code = FORBIDDEN
        except Exception as error:
            if not outage_behind(error):
                log.exception("A socket's access could not be checked.")
        self.tasks[0].cancel()
        await self.close(code)
