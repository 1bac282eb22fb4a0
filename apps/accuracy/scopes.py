"""Lets parts of a procedure run many times within one job, and counts their answers."""

from collections.abc import Hashable
from random import Random
from typing import Any, cast

from apps.accuracy.shares import Trial
from apps.journal.interface import Journal, Tool


class Scopes:
    """Hands out views of one journal, each with its own prefix on keys, and counts their answers."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self.usable: dict[str, Trial] = {}  # by key, as calls end in any order

    def within(self, prefix: str, cluster: Hashable) -> Journal:
        return cast(Journal, _Scope(self, prefix, cluster))

    @property
    def missing(self) -> int:
        return sum(not each.right for each in self.usable.values())


class _Scope:
    def __init__(self, scopes: Scopes, prefix: str, cluster: Hashable) -> None:
        self.concurrency = scopes.journal.concurrency
        self.two_step_tiers = scopes.journal.two_step_tiers
        self._scopes, self._prefix, self._cluster = scopes, prefix, cluster

    async def ask(self, key: str, *asking: Any, **options: Any) -> Any:
        key = f"{self._prefix}/{key}"
        reply = await self._scopes.journal.ask(key, *asking, **options)
        self._scopes.usable[key] = Trial(self._cluster, reply is not None)
        return reply

    async def use(self, key: str, tool: Tool) -> dict[str, Any]:
        return await self._scopes.journal.use(f"{self._prefix}/{key}", tool)

    async def adjusted(self, key: str, name: str) -> None:
        """Staff change nothing during a measurement."""

    def random(self, key: str) -> Random:
        return self._scopes.journal.random(f"{self._prefix}/{key}")

    def emit(self, key: str, kind: str, data: dict[str, Any]) -> None:
        """No page draws these."""
