"""What those who run a site rely on: its health, its logs, and plain words when the machine fails."""

import errno
import json
import logging
from datetime import timedelta
from unittest.mock import Mock

import pytest
import redis
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import OperationalError
from django.urls import reverse
from django.utils import timezone

from apps.accounts.models import AuditEntry, User
from apps.bills.actions import upload_bill
from apps.bills.models import Bill, Print
from apps.bills.tasks import read_print
from apps.journal import leases
from apps.operations.models import Process
from portal.logs import JsonLines
from rig.processes import plenum
from tests.needs import SAMPLE

SECRET = "Quillfeather"


def test_a_user_is_told_when_no_worker_is_running(office, standin, client):
    client.force_login(office.analyst)
    assert "No worker" not in client.get("/w/office/").text
    run = office.start()
    assert "No worker is running for runs on hosted models" in client.get(run.get_absolute_url()).text
    health = client.get("/healthz").json()
    assert (health["status"], health["queues"]["runs"]["waiting"]) == ("stalled", 1)

    Process.objects.create(id="1", role="runs", host="alpha", started=timezone.now(), seen=timezone.now())
    assert "No worker" not in client.get("/banner/?shown=1-0-").text
    assert client.get("/banner/?shown=0-0-").status_code == 204
    assert client.get("/healthz").json()["status"] == "ok"

    Process.objects.update(seen=timezone.now() - timedelta(minutes=1))
    client.force_login(User.objects.create(username="admin", is_superuser=True))
    page = client.get("/admin/desk/process/").text
    assert all(words in page for words in ("alpha", "No worker is running", "Runs on the local model"))


def test_a_document_that_is_being_read_counts_as_work_in_hand(office, client):
    notes = office.workspace.collections.create(name="Notes", slug="notes")
    notes.documents.create(title="Held", lease_until=timezone.now() + timedelta(minutes=1))
    notes.documents.create(title="Waiting")
    assert client.get("/healthz").json()["queues"]["reading"] == {"workers": 0, "working": 1, "waiting": 1}


def test_the_log_quotes_no_error_message_and_no_library(office, standin, monkeypatch, caplog, client):
    def broken(*_, **__):
        raise ValueError(SECRET)

    caplog.handler.setFormatter(JsonLines())
    run = office.start()
    monkeypatch.setattr("apps.journal.execution.History.of", broken)
    assert office.work(run).job.status == "paused"
    monkeypatch.setattr("apps.overview.views.retention.due", broken)
    client.force_login(office.analyst)
    client.raise_request_exception = False
    assert client.get(f"{run.print.bill.get_absolute_url()}?q={SECRET}").status_code == 500
    logging.getLogger("weasyprint").warning("No glyph in %s", SECRET)

    lines = [json.loads(line) for line in caplog.text.splitlines()]
    assert [line.get("error") for line in lines] == ["ValueError", "ValueError", None]
    assert "broken" in lines[0]["trace"]
    assert lines[1]["route"] == "bills/<uuid:bill_id>/"
    assert SECRET not in caplog.text


def test_an_upload_to_a_full_disk_is_refused_with_the_cause(office, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("django.core.files.storage.FileSystemStorage._save", full)
    with SAMPLE.open("rb") as file:
        response = office.api().post("/api/v1/bills/", {"file": file})
    assert (response.status_code, response.json()["detail"][:16]) == (507, "The disk is full")
    assert not Bill.objects.exists()


def test_a_page_works_and_is_logged_once_while_redis_is_away(office, client, monkeypatch):
    bill = office.bill(b"SEC. 1. FEES.\nThe fee is $5.")
    client.force_login(office.analyst)
    monkeypatch.setattr("apps.accounts.audit.cache", Mock(get=Mock(side_effect=redis.ConnectionError)))
    assert [client.get(bill.get_absolute_url()).status_code for _ in range(2)] == [200, 200]
    assert AuditEntry.objects.filter(action="open").count() == 1


@pytest.mark.parametrize(("faults", "ending"), [(2, ("ready", "")), (3, ("failed", "The file could not be"))])
def test_a_file_is_not_blamed_for_its_storage(office, settings, tmp_path, faults, ending):
    remote = {"BACKEND": "tests.storage.Remote", "OPTIONS": {"bucket": tmp_path}}
    settings.STORAGES = settings.STORAGES | {"default": remote}
    upload_bill(
        office.analyst, office.workspace, ContentFile(b"SEC. 1. FEES.\nIt is $5.", "a.txt"), queue=False
    )
    opened = [*[ConnectionResetError] * faults, default_storage.open(Print.objects.get().file.name)]
    default_storage._open = Mock(side_effect=opened)
    for _ in range(3):
        Print.objects.update(lease_until=timezone.now())
        read_print(str(Print.objects.get().pk))
    opened[-1].close()
    assert (Print.objects.get().status, Print.objects.get().error[:21]) == ending


def test_too_many_proxies_in_the_settings_is_named_as_the_cause(office, client, settings):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 2
    given = {"login": "analyst", "password": "wrong"}
    assert (
        "PLENUM_PROXIES"
        in client.post(reverse("login"), given, headers={"X-Forwarded-For": "127.0.0.1"}).text
    )


@pytest.mark.slow
def test_a_run_waits_out_the_database_and_asks_nothing_twice(office, standin, monkeypatch):
    write, tries = leases.write, []

    def flaky(batches):
        tries.append(batches)
        if len(tries) in (3, 4):
            raise OperationalError
        return write(batches)

    monkeypatch.setattr(leases, "write", flaky)
    job = office.run().job
    assert (job.status, job.sent) == ("finished", len(standin.calls))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", f"mysql://me:{SECRET}@127.0.0.1/x"),
        ("REDIS_URL", SECRET),
        ("PLENUM_STORAGE", SECRET),
        ("PLENUM_URL", SECRET),
        ("PLENUM_SECRET_KEY", SECRET),
    ],
)
def test_a_wrong_setting_is_named_and_not_quoted(tmp_path, name, value):
    said = plenum(tmp_path, "web", **{name: value}).stderr
    assert name in said
    assert SECRET not in said


@pytest.mark.full
def test_djangos_deployment_check_is_clean_behind_https(tmp_path):
    done = plenum(tmp_path, "check", "--deploy", PLENUM_URL="https://plenum.example.org")
    assert "no issues (0 silenced)" in done.stdout, done.stderr
