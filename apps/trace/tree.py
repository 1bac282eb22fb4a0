"""A job's calls as a tree, in which each slash in a key is a branch."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from apps.journal.models import Call, CallOutcome, Job

MISSING = (CallOutcome.REFUSED, CallOutcome.UNUSABLE, CallOutcome.FAILED)


@dataclass
class Branch:
    """One step of a key, with totals for all the calls at or below it."""

    name: str
    key: str
    calls: int = 0  # with all below it
    missing: int = 0
    cost: float = 0
    own: int | None = None  # the row of the call that has this very key


def under(job: Job, prefix: str) -> QuerySet[Call]:
    return job.calls.filter(key__startswith=prefix).order_by("pk")


def branches(job: Job, prefix: str) -> list[Branch]:
    """In the order in which each was first answered."""
    found: dict[str, Branch] = {}
    for pk, key, outcome, cost in under(job, prefix).values_list("pk", "key", "outcome", "cost").iterator():
        name, deeper, _ = key[len(prefix) :].partition("/")
        if name not in found:
            found[name] = Branch(name, prefix + name)
        branch = found[name]
        branch.calls += 1
        branch.cost += cost
        if outcome in MISSING:
            branch.missing += 1
        if not deeper:
            branch.own = pk
    return list(found.values())


def containing(found: QuerySet[Call], words: str) -> QuerySet[Call]:
    """The calls that hold every word. Their shared opening is not searched, as all would match."""
    for word in words.split():
        found = found.filter(Q(key__icontains=word) | Q(task__icontains=word) | Q(reply__icontains=word))
    return found


def ancestors(key: str) -> list[tuple[str, str]]:
    """The name and prefix of each branch above."""
    names = key.split("/")[:-1]
    return [(name, "/".join(names[:depth]) + "/") for depth, name in enumerate(names, 1)]
