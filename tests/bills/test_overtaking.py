"""A long scan holds nobody up. A stand-in for the sandbox's process scans until the test lets it finish."""

import sys
import threading
from datetime import timedelta

import psutil
import pytest
from django.core.files.base import ContentFile
from django.db import connections
from django.urls import reverse
from django.utils import timezone
from django_q.conf import Conf

from apps.bills import file_reading, overtaking, tasks
from apps.bills.actions import upload_bill
from apps.bills.models import Print
from apps.deletion.actions import delete_bill
from apps.evidence.actions import add_collection, add_documents
from apps.evidence.models import Document
from apps.evidence.tasks import read_document
from apps.reader import sandbox
from rig.servers import eventually

# A file that starts "Scan of 30" has 30 pages that need OCR.
SCANNER = """
import io, json, os, sys, time
from apps.reader import sandbox_child
request = sys.stdin.read()
words = open(json.loads(request)["path"]).read().split()
if words[0] == "Scan":
    print(json.dumps({"progress": [0, int(words[2]), int(words[2])]}), flush=True)
    while not os.path.exists(sys.argv[1]):
        time.sleep(0.05)
sys.stdin = io.StringIO(request)
sandbox_child.main()
"""


class Worker:
    def __init__(self, office, finish):
        self.office, self._finish, self._threads = office, finish, []

    def bill(self, text):
        file = ContentFile(text.encode(), "bill.txt")
        return upload_bill(self.office.analyst, self.office.workspace, file).bill.latest_print()

    def document(self, text):
        notes = add_collection(self.office.analyst, self.office.workspace, text)
        return add_documents(self.office.analyst, notes, [ContentFile(text.encode(), "note.txt")], {})[0]

    def take(self, row):
        """As the queue would hand it over. Returns once its OCR has begun."""

        def work():
            (tasks.read_print if isinstance(row, Print) else read_document)(str(row.pk))
            connections.close_all()

        self._threads.append(threading.Thread(target=work))
        self._threads[-1].start()
        eventually(lambda: now(row).pages)
        return row

    def finish(self):
        self._finish.touch()
        for thread in self._threads:
            thread.join()

    def sandboxes(self):
        return [each for each in psutil.Process().children() if str(self._finish) in command_of(each)]


def command_of(process):
    try:
        return process.cmdline()
    except psutil.Error:
        return []


def now(row):
    return type(row).objects.get(pk=row.pk)


@pytest.fixture
def worker(office, tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "COMMAND", [sys.executable, "-c", SCANNER, str(tmp_path / "finish")])
    monkeypatch.setattr(Conf, "CLUSTER_NAME", "reading")
    monkeypatch.setattr(overtaking, "HEAD_START", 0.1)
    monkeypatch.setattr(file_reading, "RENEW_EVERY", 0.1)
    worker = Worker(office, tmp_path / "finish")
    yield worker
    worker.finish()


@pytest.mark.slow
def test_a_bill_and_a_document_are_read_while_a_scan_goes_on(worker):
    scan = worker.take(worker.bill("Scan of 30 pages."))
    (scanner,) = worker.sandboxes()
    small = [worker.bill("Dogs need leads."), worker.document("Leads cost little.")]
    eventually(lambda: all(now(each).status == "ready" for each in small))
    assert (now(scan).status, worker.sandboxes()) == ("reading", [scanner])
    worker.finish()
    assert (now(scan).status, now(scan).attempts) == ("ready", 1)


@pytest.mark.slow
def test_a_long_scan_waits_its_turn_and_two_scans_leave_room_for_text(worker):
    worker.take(worker.document("Scan of 30 pages."))
    long = worker.bill("Scan of 20 pages.")
    eventually(lambda: (now(long).pages, now(long).attempts) == (20, 0))
    short = worker.bill("Scan of 10 pages.")
    eventually(lambda: now(short).pages)
    third, text = worker.bill("Scan of 1 page."), worker.bill("Every dog in a park needs a lead.")
    eventually(lambda: now(text).status == "ready")
    assert [now(each).attempts for each in (long, short, third)] == [0, 1, 0]
    assert now(third).pages == 1  # it is the smaller file, so it was tried first


@pytest.mark.slow
def test_deleting_ends_a_scans_process_and_spares_the_scan_beside_it(worker, office):
    first = worker.take(worker.bill("Scan of 30 pages."))
    (scanner,) = worker.sandboxes()
    second = worker.document("Scan of 5 pages.")
    eventually(lambda: now(second).pages)
    delete_bill(office.analyst, first.bill)
    eventually(lambda: not scanner.is_running())
    small = worker.bill("Dogs need leads.")
    eventually(lambda: now(small).status == "ready")
    assert (now(second).attempts, len(worker.sandboxes())) == (1, 1)
    Document.objects.all().delete()
    eventually(lambda: not worker.sandboxes())


@pytest.mark.slow
def test_a_command_reads_only_its_own_file(worker, monkeypatch):
    monkeypatch.setattr(Conf, "CLUSTER_NAME", "plenum")
    other = worker.bill("Dogs need leads.")
    scan = worker.take(worker.bill("Scan of 30 pages."))
    later = now(scan).lease_until + timedelta(seconds=0.5)
    eventually(lambda: now(scan).lease_until > later)
    assert now(other).attempts == 0


def test_the_page_says_whether_it_waits_and_gives_a_time_only_once_it_has_seen_the_pace(worker, client):
    client.force_login(worker.office.analyst)
    bill = worker.bill("Scan of 300 pages.").bill
    assert "Waiting to be read" in client.get(bill.get_absolute_url()).text

    Print.objects.update(lease_until=timezone.now() + timedelta(seconds=40), pages=300, pages_read=280)
    address, minute_ago = reverse("reading-progress", args=[bill.pk]), int(timezone.now().timestamp()) - 60
    page = client.get(address).text
    assert ("280 of 300 pages read" in page, "read=280" in page, "to go" in page) == (True, True, False)
    assert "about 3 minutes to go" in client.get(address, {"since": minute_ago, "read": 272}).text
    for not_scans in ({"since": minute_ago, "read": 0}, {"since": "x", "read": 1}):
        assert "to go" not in client.get(address, not_scans).text
