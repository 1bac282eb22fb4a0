"""Work that many callers need and that must be done once, since a journal takes each key once."""

import asyncio
import hashlib
from collections import defaultdict
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Once(Generic[T]):
    """Results by key. The first caller does the work, and the others wait for it."""

    def __init__(self) -> None:
        self.results: dict[str, T] = {}
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def get(self, key: str, work: Callable[[], Awaitable[T]]) -> T:
        if key not in self.results:
            async with self._locks[key]:
                if key not in self.results:
                    self.results[key] = await work()
            self._locks.pop(key, None)
        return self.results[key]


def digest(*texts: str) -> str:
    """A part of a key that stands for these texts, and so does not depend on who asked first."""
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:12]
