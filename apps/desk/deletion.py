"""Deletes a bill with all that holds its words, and says what that is."""

from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.models import Q

from apps.accounts import audit
from apps.accounts.models import User
from apps.bills.actions import may_set_access
from apps.bills.models import Bill
from apps.experiments.models import Experiment, Observation
from apps.journal.actions import end_job
from apps.journal.events import lock_all
from apps.journal.models import Call, Job
from apps.library.actions import let_go
from apps.library.models import FrozenHoldings
from apps.personas.models import FrozenPool
from apps.review.models import Retest
from apps.runs.models import Run


def inventory(bill: Bill, viewer: User | None) -> list[str]:
    experiments = Experiment.visible_to(viewer) if viewer else Experiment.objects.all()
    jobs, runs = Job.objects.filter(bill=bill.pk), Run.objects.filter(print__bill=bill).count()
    counts = {
        ("uploaded file", "uploaded files"): bill.prints.values("file").distinct().count(),
        ("run", "runs"): runs,
        ("re-test, follow-up or draft", "re-tests, follow-ups and drafts"): jobs.count() - runs,
        ("prompt and its reply", "prompts and their replies"): Call.objects.filter(job__in=jobs).count(),
        ("amendment on the desk", "amendments on the desk"): bill.items.count(),
        ("package", "packages"): bill.packages.count(),
        ("export", "exports"): bill.exports.count(),
        ("experiment", "experiments"): experiments.filter(pk__in=_experiments(bill)).count(),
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
    list(Experiment.objects.select_for_update().filter(pk__in=_experiments(bill)).order_by("pk"))
    bill.hold()
    experiments, jobs = list(_experiments(bill)), Job.objects.filter(bill=bill.pk)
    beside = Job.objects.filter(run__observation__experiment__in=experiments)
    lock_all(Job.objects.filter(Q(bill=bill.pk) | Q(pk__in=beside)))  # or a worker would store more meanwhile
    gone = inventory(bill, actor)
    files = {*bill.prints.values_list("file", flat=True), *bill.exports.values_list("file", flat=True)} - {""}
    seating = Run.objects.all(), Retest.objects.all()
    pools = {pk for rows in seating for pk in rows.filter(print__bill=bill).values_list("pool", flat=True)}
    evidence = set(Run.objects.filter(print__bill=bill).values_list("evidence", flat=True))
    audit.record(actor, "delete" if actor else "delete as idle", bill, bill.workspace_id, "; ".join(gone))

    # Without this bill's runs, an experiment would give other figures under the same name.
    for job in beside:
        if job.can_cancel:
            end_job(job, "Its experiment was deleted.")
    Experiment.objects.filter(pk__in=experiments).delete()
    Bill.objects.filter(pk=bill.pk).delete()
    jobs.delete()
    # A run's copy of its personas includes any that were written for this bill.
    used = {pk for rows in seating for pk in rows.filter(pool__in=pools).values_list("pool", flat=True)}
    FrozenPool.objects.filter(pk__in=pools - used).delete()
    let_go(FrozenHoldings.objects.filter(pk__in=evidence).exclude(pk__in=Run.objects.values("evidence")))
    transaction.on_commit(lambda: _wipe(files))
    return gone


def _experiments(bill: Bill) -> set[UUID]:
    return set(Observation.objects.filter(run__print__bill=bill).values_list("experiment", flat=True))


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
