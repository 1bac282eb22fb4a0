"""One waiting row of every kind of background work, and a worker for them."""

from types import SimpleNamespace

from django.core.files.base import ContentFile
from django.utils.module_loading import import_string
from django_q.models import OrmQ

from apps.bills.actions import upload_bill
from apps.debate_quality.actions import measurement_of
from apps.evidence.actions import add_collection, add_documents
from apps.exports.actions import order_export
from apps.exports.kinds import ExportKind

TEXT = b"SEC. 1. FEES.\nThe fee for a licence shall be $40 each year."


def one_of_each_kind(office):
    """Their tasks are then the only ones in the queues."""
    analyst, workspace = office.analyst, office.workspace
    bill = office.bill(TEXT)
    finished = office.run(bill)
    OrmQ.objects.all().delete()
    notes = add_collection(analyst, workspace, "Notes")
    return SimpleNamespace(
        job=office.start(bill).job,
        print=upload_bill(analyst, workspace, ContentFile(b"Dogs need leads.", "a.txt")).bill.latest_print(),
        document=add_documents(analyst, notes, [ContentFile(b"Leads cost little.", "note.txt")], {})[0],
        export=order_export(analyst, finished, ExportKind.JSON),
        measurement=measurement_of(finished),
    )


def run_queued_tasks():
    for task in OrmQ.objects.order_by("pk"):
        import_string(task.func())(*task.args())
        task.delete()


def assert_all_done(rows):
    for row in vars(rows).values():
        row.refresh_from_db()
    assert rows.job.status == "finished"
    assert (rows.print.status, rows.document.status, rows.export.status) == ("ready", "ready", "ready")
    assert (rows.measurement.taken, rows.measurement.problem) == (True, "")
