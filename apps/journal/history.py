"""What a job has stored so far, as a replay needs it."""

import asyncio
from dataclasses import dataclass
from typing import Any, NamedTuple

from asgiref.sync import sync_to_async

from apps.journal.models import SETTING, Job, Status

BLOCK = 2_000


class StoredCall(NamedTuple):
    """The part of a stored call that a replay needs."""

    digest: str
    outcome: str
    reply: str
    problem: str


class StoredCalls:
    """A job's stored calls, by key.

    They are loaded a block at a time and dropped once used, as a replay asks for them in much the order in
    which they were stored.
    """

    def __init__(self, job: Job) -> None:
        self._job = job
        self._blocks: dict[int, list[int]] = {}  # by each key's hash: its block's first and last row
        self._loading: dict[int, asyncio.Task[None]] = {}
        self._loaded: dict[str, StoredCall] = {}
        block: list[int] = []
        rows = job.calls.order_by("pk").values_list("pk", "key").iterator()
        for count, (pk, key) in enumerate(rows):
            if count % BLOCK == 0:
                block = [pk, pk]
            block[1] = pk
            self._blocks[hash(key)] = block

    async def take(self, key: str) -> StoredCall | None:
        if key not in self._loaded and (block := self._blocks.get(hash(key))):
            if block[0] not in self._loading:
                self._loading[block[0]] = asyncio.create_task(sync_to_async(self._load)(*block))
            await asyncio.shield(self._loading[block[0]])
        return self._loaded.pop(key, None)

    def _load(self, first: int, last: int) -> None:
        rows = self._job.calls.filter(pk__range=(first, last)).values_list("key", *StoredCall._fields)
        self._loaded.update({row[0]: StoredCall(*row[1:]) for row in rows})


@dataclass
class History:
    """Everything that a job had stored when a worker claimed it."""

    calls: StoredCalls
    event_keys: set[str]
    settings: dict[str, Any]
    inherited: list[
        StoredCalls
    ]  # of the job it was forked from, of those before that, and of its preparation

    @classmethod
    def of(cls, job: Job) -> "History":
        keys = job.events.values_list("key", flat=True)
        settings = job.events.filter(kind=SETTING).values_list("key", "data__value")
        inherited = []
        parent = job.forked_from
        while parent:
            inherited.append(StoredCalls(parent))
            # One that stopped early may not have taken over all that it could.
            parent = None if parent.status == Status.FINISHED else parent.forked_from
        if job.prepared_by:
            inherited.append(StoredCalls(job.prepared_by))
        return cls(StoredCalls(job), set(keys), dict(settings), inherited)
