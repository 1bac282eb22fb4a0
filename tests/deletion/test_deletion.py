from datetime import timedelta
from pathlib import Path

import pytest
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from apps.accounts.models import AuditEntry, Role, Workspace
from apps.bills.actions import set_access
from apps.bills.models import Bill
from apps.deletion import retention
from apps.desk.actions import bring_to_desk
from apps.experiments.ab import dispatch
from apps.experiments.ab.actions import start_experiment
from apps.experiments.ab.plan import plan_experiment
from apps.experiments.ab.progress import Progress
from apps.experiments.models import Experiment
from apps.exports.kinds import ExportKind
from apps.journal.models import Job
from apps.runs.plan import RunRequest
from apps.trace.follow_ups import ask_afterwards
from tests.api.calling import Script
from tests.experiments.test_experiments import start
from tests.exports.exporting import exported
from tests.needs import SAMPLE

SECRET = b"Quillfeather"


def on_disk(settings):
    database = Path(connection.settings_dict["NAME"])
    paths = [*database.parent.glob(f"{database.name}*"), *settings.MEDIA_ROOT.glob("*/*")]
    return {path.name for path in paths if SECRET in path.read_bytes()}


def listed_on_the_page(client, bill):
    return client.get(reverse("bill-delete", args=[bill.pk])).context["inventory"].listed


def press_delete(client, bill, listed):
    return client.post(reverse("bill-delete", args=[bill.pk]), {"sure": "", "listed": listed}, follow=True)


@pytest.mark.slow
def test_deleting_a_bill_leaves_no_word_of_it_on_the_disk(office, standin, client, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    text = SAMPLE.with_suffix(".txt").read_bytes().replace(b"shall", b"shall " + SECRET)
    bill, other = office.bill(text, title=SECRET.decode()), office.bill()
    run = office.run(bill)
    bring_to_desk(office.analyst, run)
    exported(office, run, ExportKind.JSON)
    ask_afterwards(office.analyst, run.job.calls.exclude(speaker="").first(), SECRET.decode())
    trying = plan_experiment([bill, other], RunRequest("quick", model="openai:test"), [], 1, noise=True)
    start_experiment(office.analyst, trying)
    assert len(on_disk(settings)) >= 2 + (connection.vendor == "sqlite")

    client.force_login(office.analyst)
    page = press_delete(client, bill, listed_on_the_page(client, bill)).text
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


@pytest.mark.slow
@pytest.mark.parametrize("way", ["page", "api"])
def test_an_experiment_that_is_hidden_from_the_deleter_goes_on_with_its_other_bill(
    office, standin, client, way
):
    experiment, owner = (
        start(office, count=2, procedure="quick", arms=(), noise=True),
        office.member(Role.OWNER),
    )
    Experiment.objects.update(max_calls=500)
    shown, hidden = Bill.objects.order_by("created")
    set_access(office.analyst, hidden, private=True, members=[])
    sent = office.work(shown.prints.get().runs.earliest("created")).job.sent
    client.force_login(owner)
    if way == "page":
        told = press_delete(client, shown, listed_on_the_page(client, shown)).text
    else:
        told = str(Script(office, owner).delete(f"bills/{shown.pk}/", 200))
    assert ("4 runs" in told, "1 experiment" in told, str(hidden.pk) in told) == (True, False, False)

    kept = Experiment.objects.get()
    assert (kept.name, kept.max_calls) == (f"{experiment.name} (without a deleted bill)", 500 - sent)
    assert sent > 0
    for cell in kept.observations.all():
        dispatch.advance(kept.pk)
        office.work(cell.run)
    assert Progress(kept).states == {"finished": 4}
    client.force_login(office.analyst)
    assert "without a deleted bill" in client.get(kept.get_absolute_url()).text


def test_an_idle_bill_takes_an_experiment_along_only_if_it_is_the_last_in_it(office, standin):
    start(office, count=2)
    Bill.objects.update(private=True)
    Experiment.objects.update(name=SECRET.decode())
    long_ago = timezone.now() - timedelta(days=9)
    Workspace.objects.update(keep_days=1)
    for bill, left in zip(Bill.objects.all(), (1, 0), strict=True):
        Bill.objects.filter(pk=bill.pk).update(created=long_ago)
        bill.prints.update(current_since=long_ago)
        Job.objects.filter(bill=bill.pk).update(status="cancelled", queued=long_ago, ended=long_ago)
        retention.expire()
        assert (Bill.objects.count(), Experiment.objects.count()) == (left, left)
        assert not Job.objects.filter(status="cancelled").exists()
        assert not Experiment.objects.filter(name__contains=SECRET.decode()).exists()


@pytest.mark.slow
def test_work_added_after_the_list_was_shown_stops_the_deletion(office, standin, client):
    bill, api = office.bill(), Script(office)
    client.force_login(office.analyst)
    on_the_page, by_api = listed_on_the_page(client, bill), api.get(f"bills/{bill.pk}/inventory/")["listed"]
    run = office.start(bill)
    page = press_delete(client, bill, on_the_page).text
    assert ("nothing was deleted" in page, "<li>1 run</li>" in page) == (True, True)
    assert "nothing was deleted" in api.delete(f"bills/{bill.pk}/?listed={by_api}", 409)["detail"]

    listed = api.get(f"bills/{bill.pk}/inventory/")["listed"]
    office.work(run)  # the answers of a listed run go with it
    assert "1 run" in api.delete(f"bills/{bill.pk}/?listed={listed}", 200)["contents"]
    assert not Bill.objects.exists()
