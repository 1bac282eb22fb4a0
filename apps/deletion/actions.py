"""Deletes a bill with all that holds its words."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.models import Q

from apps.accounts import audit
from apps.accounts.models import User
from apps.bills.actions import may_set_access
from apps.bills.models import Bill
from apps.deletion.inventory import experiments_to_delete, experiments_with, inventory_of
from apps.desk.models import Retest
from apps.evidence.actions import delete_unused_holdings
from apps.evidence.models import FrozenHoldings
from apps.experiments.models import Experiment
from apps.journal.actions import LEAST_COST, end_job
from apps.journal.events import lock_all
from apps.journal.models import Job, Status
from apps.personas.models import FrozenPool
from apps.runs.models import Run
from apps.text.shortening import shortened

INCOMPLETE = " (without a deleted bill)"
LONGEST_NAME = 150  # of an experiment


class InventoryChangedError(ValidationError):
    """A refusal to delete, as the work on the bill has changed since the user was shown it."""

    status_code = 409  # in the API


def require_may_delete(actor: User, bill: Bill) -> None:
    if not may_set_access(actor, bill):
        raise PermissionDenied("Only whoever added this bill, or an owner, can delete it.")


def delete_bill(actor: User, bill: Bill, listed: str | None = None) -> list[str]:
    """Deletes the bill. Given an inventory's `listed`, it deletes exactly those things or nothing."""
    require_may_delete(actor, bill)
    return erase(bill, actor, listed)


@transaction.atomic
def remove_failed_upload(actor: User, bill: Bill) -> None:
    """Deletes it unasked, so only if its unreadable file is all that there is to lose."""
    require_may_delete(actor, bill)
    lock(bill)
    unreadable = Bill.objects.filter(Bill.unreadable(), pk=bill.pk).exists()
    if not unreadable or len(inventory_of(bill, actor).contents) > 1:
        raise ValidationError("This bill holds more than a failed upload, so it was not removed.")
    erase(bill, actor)


def lock(bill: Bill) -> None:
    """Locks the bill's experiments and then the bill, in the order that `Bill.hold` states."""
    list(experiments_with(bill).select_for_update().order_by("pk"))
    bill.hold()


@transaction.atomic
def erase(bill: Bill, actor: User | None, listed: str | None = None) -> list[str]:
    """Deletes the bill, and returns what went with it. With no actor, it is the retention rule that acts."""
    lock(bill)
    experiments = list(experiments_to_delete(bill, actor).values_list("pk", flat=True))
    jobs = Job.objects.filter(bill=bill.pk)
    experiment_jobs = Job.objects.filter(run__observation__experiment__in=experiments)
    # Or a worker would store more meanwhile.
    lock_all(Job.objects.filter(Q(bill=bill.pk) | Q(pk__in=experiment_jobs)))
    gone, now_listed = inventory_of(bill, actor)
    if listed is not None and listed != now_listed:
        raise InventoryChangedError(
            "Work on this bill has changed since it was listed, so nothing was deleted."
        )
    for job in jobs.filter(status=Status.RUNNING):
        end_job(job, "Its bill was deleted.")  # so that the budget counts its calls in flight
    files = {*bill.prints.values_list("file", flat=True), *bill.exports.values_list("file", flat=True)} - {""}
    files.update(bill.letters.exclude(file="").values_list("file", flat=True))
    pools = _pools_used(print__bill=bill)
    evidence = set(Run.objects.filter(print__bill=bill).values_list("evidence", flat=True))
    audit.record(actor, "delete" if actor else "delete as idle", bill, bill.workspace_id, "; ".join(gone))

    for job in experiment_jobs:
        if job.can_cancel:
            end_job(job, "Its experiment was deleted.")
    Experiment.objects.filter(pk__in=experiments).delete()
    for experiment in experiments_with(bill):
        _carry_on_without(bill, experiment)
    Bill.objects.filter(pk=bill.pk).delete()
    jobs.delete()
    # A run's copy of its personas includes any that were written for this bill.
    FrozenPool.objects.filter(pk__in=pools - _pools_used(pool__in=pools)).delete()
    delete_unused_holdings(
        FrozenHoldings.objects.filter(pk__in=evidence).exclude(pk__in=Run.objects.values("evidence"))
    )
    transaction.on_commit(lambda: _remove_files_and_log(files))
    return gone


def _pools_used(**which: object) -> set[str]:
    """The ids of the frozen pools of the runs and re-tests that match."""
    of_runs = Run.objects.filter(**which).values_list("pool", flat=True)
    of_retests = Retest.objects.filter(**which).values_list("pool", flat=True)
    return {*of_runs, *of_retests}


def _carry_on_without(bill: Bill, experiment: Experiment) -> None:
    """Keeps an experiment that has other bills. Its figures change, so its name says so.

    What the bill's runs spent is not given back to its caps.
    """
    jobs = Job.objects.filter(bill=bill.pk, run__observation__experiment=experiment)
    # Neither may reach 0, which would read as no cap.
    if experiment.max_cost:
        experiment.max_cost = max(experiment.max_cost - sum(job.spent for job in jobs), LEAST_COST)
    if experiment.max_calls:
        experiment.max_calls = max(experiment.max_calls - sum(job.sent for job in jobs), 1)
    if bill.private:  # more people may now see the experiment, and its name may speak of this bill
        experiment.name = f"Experiment {str(experiment.pk)[:8]}"
    if not experiment.name.endswith(INCOMPLETE):
        experiment.name = shortened(experiment.name, LONGEST_NAME - len(INCOMPLETE)) + INCOMPLETE
    experiment.save(update_fields=["name", "max_cost", "max_calls"])


def _remove_files_and_log(files: set[str]) -> None:
    for name in files:
        default_storage.delete(name)
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            # The log still holds the old pages. Not for long, since waiting for a backup would block writers.
            cursor.execute("PRAGMA busy_timeout")
            (usual,) = cursor.fetchone()
            cursor.execute("PRAGMA busy_timeout = 1000")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            cursor.execute(f"PRAGMA busy_timeout = {usual}")
