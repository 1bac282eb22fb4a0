"""Work that many callers need and that must be done once, since a journal takes each key once."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Once(Generic[T]):
    """Results by key. The first caller does the work, and the others wait for it."""

    def __init__(self) -> None:
        self.results: dict[str, T] = {}
        self._under_way: dict[str, asyncio.Future[T]] = {}

    async def get(self, key: str, work: Callable[[], Awaitable[T]]) -> T:
        if key in self.results:
            return self.results[key]
        if key in self._under_way:
            return await asyncio.shield(self._under_way[key])
        awaited = self._under_way[key] = asyncio.get_running_loop().create_future()
        try:
            self.results[key] = await work()
        except BaseException:
            awaited.cancel()  # the job is stopping, and nobody may ask under this key again
            raise
        self._under_way.pop(key).set_result(self.results[key])
        return self.results[key]


def digest(*texts: str) -> str:
    """A part of a key that stands for these texts, and so does not depend on who asked first."""
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:12]
