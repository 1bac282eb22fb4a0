import pymupdf
import pytest

from apps.exports.kinds import ExportKind
from apps.procedures.registry import PROCEDURES
from portal.prepare import load_shipped_data
from tests.exports.exporting import exported, squeezed, text_of
from tests.procedures.straw.procedure import Straw

FINDING = "2 of 2 raised a hand."


@pytest.mark.slow
def test_one_folder_and_one_registration_give_pages_a_trace_an_api_and_exports(
    office, standin, client, monkeypatch
):
    monkeypatch.setitem(PROCEDURES, "straw", Straw())
    load_shipped_data()
    standin.script = lambda seen: {"raised": True}
    client.force_login(office.analyst)
    bill = office.bill()
    assert "Straw poll" in client.get(bill.get_absolute_url()).text
    run = office.start(bill, procedure="straw", pool="")
    assert "Waiting for a worker" in client.get(run.get_absolute_url()).text
    run = office.work(run)
    for path in (run.get_absolute_url(), bill.get_absolute_url()):
        assert FINDING in client.get(path).text
    assert len(office.api().get(f"/api/v1/runs/{run.pk}/result/").json()["hands"]) == 2
    assert office.api().get(f"/api/v1/jobs/{run.pk}/calls/").json()["count"] == 2
    files = {kind: exported(office, run, kind) for kind in ExportKind}
    assert squeezed(FINDING) in text_of(pymupdf.open(stream=files[ExportKind.MEMO])[0])
