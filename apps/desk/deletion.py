"""Deletes a bill with all that holds its words, and says what that is."""

from django.core.exceptions import PermissionDenied
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.models import QuerySet

from apps.accounts import audit
from apps.accounts.models import User
from apps.bills.actions import may_set_access
from apps.bills.models import Bill
from apps.experiments.models import Experiment
from apps.journal.actions import end_job
from apps.journal.models import Call, Job
from apps.personas.models import FrozenPool
from apps.review.models import Retest
from apps.runs.models import Run


def inventory(bill: Bill) -> list[str]:
    jobs, runs = Job.objects.filter(bill=bill.pk), Run.objects.filter(print__bill=bill).count()
    counts = {
        ("uploaded file", "uploaded files"): bill.prints.values("file").distinct().count(),
        ("run", "runs"): runs,
        ("re-test, follow-up or draft", "re-tests, follow-ups and drafts"): jobs.count() - runs,
        ("prompt and its reply", "prompts and their replies"): Call.objects.filter(job__in=jobs).count(),
        ("amendment on the desk", "amendments on the desk"): bill.items.count(),
        ("package", "packages"): bill.packages.count(),
        ("export", "exports"): bill.exports.count(),
        ("experiment", "experiments"): _experiments(bill).count(),
    }
    return [f"{count:,} {names[count > 1]}" for names, count in counts.items() if count]


def require_keeper(actor: User, bill: Bill) -> None:
    if not may_set_access(actor, bill):
        raise PermissionDenied("Only whoever added this bill, or an owner, can delete it.")


def delete_bill(actor: User, bill: Bill) -> list[str]:
    require_keeper(actor, bill)
    return erase(bill, actor)


@transaction.atomic
def erase(bill: Bill, actor: User | None) -> list[str]:
    """No actor is the workspace's rule on retention."""
    Bill.objects.select_for_update().filter(pk=bill.pk).first()
    gone, jobs = inventory(bill), Job.objects.filter(bill=bill.pk)
    files = {*bill.prints.values_list("file", flat=True), *bill.exports.values_list("file", flat=True)} - {""}
    seating = Run.objects.all(), Retest.objects.all()
    pools = {pk for rows in seating for pk in rows.filter(print__bill=bill).values_list("pool", flat=True)}
    audit.record(actor, "delete" if actor else "delete as idle", bill, bill.workspace_id, "; ".join(gone))

    # Without this bill's runs, an experiment would give other figures under the same name.
    experiments = list(_experiments(bill))
    for job in Job.objects.select_for_update().filter(run__observation__experiment__in=experiments):
        if job.can_cancel:
            end_job(job, "Its experiment was deleted.")
    Experiment.objects.filter(pk__in=[each.pk for each in experiments]).delete()
    Bill.objects.filter(pk=bill.pk).delete()
    jobs.delete()
    # A run's copy of its personas includes any that were written for this bill.
    used = {pk for rows in seating for pk in rows.filter(pool__in=pools).values_list("pool", flat=True)}
    FrozenPool.objects.filter(pk__in=pools - used).delete()
    transaction.on_commit(lambda: _wipe(files))
    return gone


def _experiments(bill: Bill) -> QuerySet[Experiment]:
    return Experiment.objects.filter(observations__run__print__bill=bill).distinct()


def _wipe(files: set[str]) -> None:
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
