"""What members have told staff stays on the whip sheet."""

import io
import zipfile
from datetime import timedelta

import pymupdf
import pytest
from django.db import connection
from django.utils import timezone

from apps.accounts.models import AuditEntry, Workspace
from apps.bills.models import Bill
from apps.deletion import retention
from apps.deletion.actions import delete_bill
from apps.exports.kinds import ExportKind
from apps.whip.models import SheetChange, WhippedMember
from tests.api.calling import upload
from tests.exports.exporting import exported
from tests.procedures import members
from tests.whip.sheets import SHEET

SECRETS = ("Quillfeather", "Zanzibar", "Eklund", "Farrow")


def leaked(text):
    return [each for each in SECRETS if each in text]


def words_in(data):
    if data.startswith(b"%PDF"):
        return "".join(page.get_text() for page in pymupdf.open(stream=data))
    if data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        data = b"".join(archive.read(name) for name in archive.namelist())
    return data.decode(errors="replace")


def tables_with_secrets():
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            if leaked(repr(cursor.fetchall())):
                found.add(table)
    return found


@pytest.fixture
def package(whip):
    """The one that the count chose."""
    whip.load()
    whip.api.post(f"{whip.path}package/")
    assert leaked(words_in(whip.client.get(whip.url("whip-file")).content)) == list(SECRETS)
    return whip.bill.packages.get()


@pytest.mark.slow
def test_no_model_and_no_other_table_gets_any_of_it(whip, package, office, standin):
    assert whip.desk.retest(package).job.status == "finished"
    assert office.run(whip.bill).job.status == "finished"
    standin.script = members.debating
    assert office.run(whip.bill, procedure="council").job.status == "finished"
    assert leaked("".join(seen.text for seen in standin.calls)) == []
    # So no other procedure can have it either, since none may import this app.
    assert tables_with_secrets() == {WhippedMember._meta.db_table, SheetChange._meta.db_table}
    logged = AuditEntry.objects.filter(action__endswith="whip sheet").values_list("action", "detail")
    assert set(logged) == {("change whip sheet", "7 members"), ("download whip sheet", "")}


@pytest.mark.slow
def test_no_export_gets_any_of_it(package, office):
    for kind in ExportKind:
        words = words_in(exported(office, package, kind))
        # The search below must be of the export's real words. This bill amends no law to compare.
        assert "15" in words or kind in (
            ExportKind.RATINGS,
            ExportKind.COMPARISON,
            ExportKind.WORD_COMPARISON,
        )
        assert leaked(words) == [], kind


def test_it_keeps_its_bill_from_being_idle_and_goes_with_it(whip, office, monkeypatch):
    Workspace.objects.update(keep_days=30)
    later = timezone.now() + timedelta(days=31)
    monkeypatch.setattr(timezone, "now", lambda: later)
    whip.api.post_files(f"{whip.path}import/", file=upload("sheet.csv", SHEET))
    whip.api.put(whip.path, needed=5)
    retention.expire()
    assert "7 members on the whip sheet" in delete_bill(office.analyst, Bill.objects.get())
    assert tables_with_secrets() == set()
