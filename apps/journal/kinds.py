"""The kinds of job there are. Apps above the journal register theirs when they load."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from django.db.models import QuerySet

from apps.accounts import access
from apps.accounts.access import Ability
from apps.accounts.models import User
from apps.journal.interface import Work
from apps.journal.models import Job


class JobRecord(Protocol):
    """The row that says what a job is for, such as a run or a re-test. It has the job's id."""

    @property
    def job(self) -> Job: ...

    @classmethod
    def visible_to(cls, user: User) -> QuerySet[Any]: ...

    def get_absolute_url(self) -> str:
        """The page that shows the job, with its controls."""


def require_analyst(actor: User, workspace_id: int | None) -> None:
    """Refuses anyone who may not work in the workspace. The site's own jobs take a site admin."""
    access.require(actor, Ability.WORK, workspace_id)


@dataclass(frozen=True)
class JobKind:
    """All that workers, controls and notices need to know about one kind of job."""

    name: str  # as stored in `Job.kind`
    noun: str  # as people are told of it
    load: Callable[[Job], Work]  # reads what the job needs from the database, so that its work need not
    record: type[JobRecord]
    require_control: Callable[[User, int | None], None] = require_analyst
    # After an upgrade, a job asks again whatever question has changed. One whose page is drawn from its
    # events must be replayed exactly, and so pauses instead, to go on as a fork.
    replayed_exactly: bool = False


KINDS: dict[str, JobKind] = {}


def register_kind(kind: JobKind) -> None:
    KINDS[kind.name] = kind
