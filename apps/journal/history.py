"""What a job has stored so far, as a replay needs it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from apps.journal.models import SETTING, Job


class Stored(NamedTuple):
    digest: str
    outcome: str
    reply: str
    problem: str


@dataclass
class History:
    calls: dict[str, Stored]
    event_keys: set[str]
    settings: dict[str, Any]
    inherited: dict[str, Stored]  # the calls of the job it was forked from

    @classmethod
    def of(cls, job: Job) -> "History":
        keys = job.events.values_list("key", flat=True)
        settings = job.events.filter(kind=SETTING).values_list("key", "data__value")
        inherited = _calls_of(job.forked_from) if job.forked_from else {}
        return cls(_calls_of(job), set(keys), dict(settings), inherited)


def _calls_of(job: Job) -> dict[str, Stored]:
    rows = job.calls.values_list("key", "digest", "outcome", "reply", "problem")
    return {row[0]: Stored(*row[1:]) for row in rows.iterator()}
