"""What goes when a bill is deleted, as one person is told it."""

import hashlib
from typing import NamedTuple

from django.db.models import QuerySet

from apps.accounts.models import User
from apps.bills.models import Bill
from apps.experiments.models import Ensemble, Experiment, Observation
from apps.journal.models import Call, Job
from apps.runs.models import Run


class Inventory(NamedTuple):
    """A list of what would be deleted with a bill, and a fingerprint of that list."""

    contents: list[str]  # such as "3 runs"
    listed: str  # changes whenever the things that it counts do


def inventory_of(bill: Bill, viewer: User | None) -> Inventory:
    """Prompts go with their run and do not change `listed`, or a busy bill could never be deleted."""
    jobs = Job.objects.filter(bill=bill.pk)
    runs = Run.objects.filter(print__bill=bill)
    things = {
        ("uploaded file", "uploaded files"): bill.prints.values_list("file").distinct(),
        ("letter", "letters"): bill.letters.filter(is_form=False).values_list("pk"),
        ("run", "runs"): runs.values_list("pk"),
        ("re-test, follow-up or draft", "re-tests, follow-ups and drafts"): (
            jobs.exclude(pk__in=runs.values("pk")).values_list("pk")
        ),
        ("amendment on the desk", "amendments on the desk"): bill.items.values_list("pk"),
        ("filed amendment", "filed amendments"): bill.filings.values_list("pk"),
        ("package", "packages"): bill.packages.values_list("pk"),
        ("member on the whip sheet", "members on the whip sheet"): bill.whipped_members.values_list("pk"),
        ("export", "exports"): bill.exports.values_list("pk"),
        ("ensemble", "ensembles"): Ensemble.objects.filter(print__bill=bill).values_list("pk"),
        ("experiment", "experiments"): experiments_to_delete(bill, viewer).values_list("pk"),
    }
    ids = {names: sorted(str(key) for (key,) in rows) for names, rows in things.items()}
    counts = {names: len(each) for names, each in ids.items()}
    counts["prompt and its reply", "prompts and their replies"] = Call.objects.filter(job__in=jobs).count()
    contents = [f"{count:,} {one if count == 1 else many}" for (one, many), count in counts.items() if count]
    return Inventory(contents, hashlib.sha256(repr(ids).encode()).hexdigest()[:32])


def experiments_with(bill: Bill) -> QuerySet[Experiment]:
    observations = Observation.objects.filter(run__print__bill=bill)
    return Experiment.objects.filter(pk__in=observations.values("experiment"))


def experiments_to_delete(bill: Bill, viewer: User | None) -> QuerySet[Experiment]:
    """The bill's experiments that go with it: those that the viewer can be shown.

    Retention has no viewer, and deletes none that has another bill.
    """
    if viewer:
        return experiments_with(bill).filter(pk__in=Experiment.visible_to(viewer))
    on_other_bills = Observation.objects.exclude(run__print__bill=bill)
    return experiments_with(bill).exclude(pk__in=on_other_bills.values("experiment"))
