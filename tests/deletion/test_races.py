"""What two people, or a person and a worker, do at the same moment."""

import asyncio
import datetime
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage
from django.db import connections
from django.utils import timezone

from apps.accounts.actions import create_first_admin
from apps.accounts.models import AuditEntry, Role, User, Workspace
from apps.bills.actions import set_access, upload_bill
from apps.bills.models import Bill
from apps.bills.prints import add_reprint, read_again
from apps.deletion import actions, retention
from apps.evidence.actions import add_collection, add_documents
from apps.experiments.ab.actions import control_experiment
from apps.exports import tasks
from apps.exports.actions import order_export
from apps.exports.kinds import ExportKind
from apps.exports.models import Export
from apps.journal import leases
from apps.journal.models import SHELVED, Call, Job
from apps.journal.worker import JobHost
from apps.runs.actions import start_run
from apps.runs.plan import RunRequest, choose, plan_run
from rig.servers import eventually
from tests.experiments.test_experiments import start

TEXT = b"SEC. 1. FEES.\n(a) The fee for a permit shall be $5 a year.\n(b) The board shall publish it.\n"


def together(*acts):
    """Each one's result, or its refusal. Any other error fails the test."""
    gate = threading.Barrier(len(acts))

    def act(each):
        try:
            connections["default"].ensure_connection()
            gate.wait()
            return each()
        except ValidationError as refusal:
            return refusal
        finally:
            connections.close_all()

    with ThreadPoolExecutor(len(acts)) as threads:
        return list(threads.map(act, acts))


def test_a_bill_made_confidential_after_the_plan_is_not_sent(office, standin):
    bill = office.bill(TEXT)
    plan = plan_run(bill, choose(office.workspace, RunRequest("quick", "general", "openai:test")))
    set_access(office.analyst, Bill.objects.get(), private=False, members=[], confidential=True)
    with pytest.raises(ValidationError, match="confidential"):
        start_run(office.analyst, plan)
    assert not Job.objects.exists()


def test_a_bill_is_deleted_whole_while_its_run_is_storing_calls(office, standin):
    bill = office.bill(
        b"".join(b"SEC. %d. FEES.\n(a) Permit %d shall cost $5.\n" % (n, n) for n in range(1, 12))
    )
    run = office.start(bill, procedure="consensus")

    def delete():
        eventually(lambda: Job.objects.get().answered > 30)
        return actions.delete_bill(office.analyst, bill)

    assert "1 run" in together(lambda: asyncio.run(JobHost().work(run.pk)), delete)[1]
    assert [model.objects.count() for model in (Bill, Job, Call)] == [0, 0, 0]


def test_pausing_an_experiment_does_not_deadlock_with_its_worker(office, standin):
    experiment = start(office, repeats=4)
    jobs = [leases.claim(job.pk) for job in Job.objects.exclude(lease_until=SHELVED)]
    order = random.Random(1)

    def commit():
        for _ in range(40):
            leases.write([leases.PendingWrites(job, [], [], "") for job in order.sample(jobs, len(jobs))])

    def pause():
        for _ in range(8):
            Job.objects.filter(pk=order.choice(jobs).pk).update(pausing=False)
            control_experiment(office.analyst, experiment, "pause")

    together(commit, pause)
    assert Job.objects.filter(pausing=True).count() == len(jobs) > 1


def test_what_is_asked_twice_at_once_is_done_once(office, standin):
    bill = office.bill(TEXT)
    run = office.run(bill)
    together(*[lambda: order_export(office.analyst, run, ExportKind.JSON, queue=False)] * 2)
    together(*[lambda: read_again(office.analyst, bill, "", queue=False)] * 2)
    together(*[lambda: add_collection(office.analyst, office.workspace, "Notes")] * 2)
    together(*(lambda name=name: create_first_admin(User(username=name), "Office") for name in "ab"))
    made = [Export.objects, office.workspace.collections, User.objects.filter(is_superuser=True)]
    assert ([each.count() for each in made], bill.prints.count()) == ([1, 1, 1], 2)


@pytest.fixture
def slow_storage(settings, tmp_path, monkeypatch):
    """No file is stored until four are about to be, by when each sender has looked for a twin."""
    settings.MEDIA_ROOT, gate, save = tmp_path, threading.Barrier(4), FileSystemStorage._save

    def waiting(*given):
        if threading.current_thread() is not threading.main_thread():
            gate.wait(30)
        return save(*given)

    monkeypatch.setattr(FileSystemStorage, "_save", waiting)
    return lambda: len(list(tmp_path.glob("*/*")))


@pytest.mark.parametrize("queue", [True, False], ids=["on the site", "by command"])
def test_four_uploads_of_one_file_make_one_bill(office, slow_storage, queue):
    def upload():
        return upload_bill(office.analyst, office.workspace, ContentFile(TEXT, "fees.txt"), queue=queue)

    uploads = together(*[upload] * 4)
    assert {each.bill for each in uploads} == {Bill.objects.get()}
    assert (sum(each.new for each in uploads), slow_storage()) == (1, 1)


def test_a_private_upload_is_never_the_twin_of_someone_elses(office, slow_storage):
    def upload(user):
        return upload_bill(user, office.workspace, ContentFile(TEXT, "fees.txt"), private=True)

    users = [office.analyst, office.member(Role.OWNER)] * 2
    uploads = together(*(lambda user=user: upload(user) for user in users))
    assert [each.bill.added_by for each in uploads] == users
    assert (sum(each.new for each in uploads), Bill.objects.count()) == (2, 2)


def test_four_uploads_of_one_reprint_make_one_print(office, slow_storage):
    bill = office.bill(TEXT)
    together(*[lambda: add_reprint(office.analyst, bill, ContentFile(TEXT + b"(c) More.", "new.txt"))] * 4)
    assert (bill.prints.count(), slow_storage()) == (2, 2)


def test_four_uploads_of_one_document_add_it_once(office, slow_storage):
    notes = add_collection(office.analyst, office.workspace, "Notes")
    together(*[lambda: add_documents(office.analyst, notes, [ContentFile(TEXT, "note.txt")], {})] * 4)
    assert (notes.documents.count(), slow_storage()) == (1, 1)


def test_two_hosts_delete_an_idle_bill_once(office):
    bill, long_ago = office.bill(TEXT), timezone.now() - datetime.timedelta(days=9)
    Bill.objects.update(created=long_ago)
    bill.prints.update(current_since=long_ago)
    Workspace.objects.update(keep_days=1)
    assert together(retention.expire, retention.expire) == [None, None]
    assert AuditEntry.objects.filter(action="delete as idle").count() == 1


def test_an_export_made_twice_keeps_its_file_on_a_storage_that_overwrites(
    office, standin, settings, tmp_path, monkeypatch
):
    export, make = (
        order_export(office.analyst, office.run(office.bill(TEXT)), ExportKind.JSON, queue=False),
        tasks.make,
    )
    options = {"location": tmp_path, "allow_overwrite": True}
    storage = {"BACKEND": "django.core.files.storage.FileSystemStorage", "OPTIONS": options}
    settings.STORAGES = settings.STORAGES | {"default": storage}

    def overtaken(*given):
        monkeypatch.setattr(tasks, "make", make)
        Export.objects.update(lease_until=timezone.now())
        tasks.make_export(str(export.pk))
        return make(*given)

    monkeypatch.setattr(tasks, "make", overtaken)
    tasks.make_export(str(export.pk))
    assert [str(each.relative_to(tmp_path)) for each in tmp_path.glob("exports/*")] == [
        Export.objects.get().file.name
    ]
