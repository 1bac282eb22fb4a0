from datetime import timedelta
from pathlib import Path

from django.db import connection
from django.urls import reverse
from django.utils import timezone

from apps.accounts.models import AuditEntry, Workspace
from apps.bills.models import Bill
from apps.desk import retention
from apps.experiments.ab.actions import start_experiment
from apps.experiments.ab.plan import plan_experiment
from apps.journal.models import Job
from apps.reports.models import Kind
from apps.review.actions import bring_to_desk
from apps.runs.plan import Order
from apps.trace.follow_ups import ask_afterwards
from tests.needs import SAMPLE
from tests.reports.exporting import exported

SECRET = b"Quillfeather"


def on_disk(settings):
    database = Path(connection.settings_dict["NAME"])
    paths = [*database.parent.glob(f"{database.name}*"), *settings.MEDIA_ROOT.glob("*/*")]
    return {path.name for path in paths if SECRET in path.read_bytes()}


def test_deleting_a_bill_leaves_no_word_of_it_on_the_disk(office, standin, client, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    text = SAMPLE.with_suffix(".txt").read_bytes().replace(b"shall", b"shall " + SECRET)
    bill, other = office.bill(text, title=SECRET.decode()), office.bill()
    run = office.run(bill)
    bring_to_desk(office.analyst, run)
    exported(office, run, Kind.JSON)
    ask_afterwards(office.analyst, run.job.calls.exclude(speaker="").first(), SECRET.decode())
    trying = plan_experiment([bill, other], Order("quick", model="openai:test"), [], 1, noise=True)
    start_experiment(office.analyst, trying)
    assert len(on_disk(settings)) >= 2 + (connection.vendor == "sqlite")

    client.force_login(office.analyst)
    page = client.post(reverse("bill-delete", args=[bill.pk]), {"sure": ""}, follow=True).text
    assert "1 uploaded file; 3 runs; 1 re-test, follow-up or draft" in page
    assert f"{run.job.sent} prompts and their replies" in AuditEntry.objects.get(action="delete").detail
    assert not on_disk(settings)
    assert list(Job.objects.values_list("bill", "status")) == [(other.pk, "cancelled")] * 2
    assert client.get(Job.objects.first().run.get_absolute_url()).status_code == 200
    assert other.latest_print().file.size


def test_only_idle_bills_expire_and_only_where_a_workspace_says_so(office, standin, monkeypatch, settings):
    idle, busy = office.bill(), office.bill(SAMPLE.with_suffix(".txt").read_bytes())
    office.start(busy)
    later = timezone.now() + timedelta(days=31)
    monkeypatch.setattr(timezone, "now", lambda: later)
    for days, kept in ((None, {idle, busy}), (32, {idle, busy}), (30, {busy})):
        Workspace.objects.update(keep_days=days)
        retention.expire()
        assert set(Bill.objects.all()) == kept
    settings.AUDIT_DAYS = 30
    retention.expire()
    assert [entry.action for entry in AuditEntry.objects.all()] == ["delete as idle"]
