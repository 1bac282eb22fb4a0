import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.bills.models import Print
from apps.bills.tasks import read_print
from apps.journal.models import Job
from apps.runs.models import Run
from tests.needs import SAMPLE


def upload(api, content, name="bill.pdf"):
    bill = api.post("/api/v1/bills/", {"file": SimpleUploadedFile(name, content)}).json()
    assert bill["status"] == "reading"
    read_print(str(Print.objects.get(bill=bill["id"]).pk))
    return api.get(f"/api/v1/bills/{bill['id']}/").json()


@pytest.mark.slow
def test_a_script_goes_from_a_file_to_a_report(office, standin):
    api = office.api()
    bill = upload(api, SAMPLE.read_bytes())
    assert (bill["status"], bill["title"], bill["pages"]) == ("ready", "Night Buses and Parking Bill", 2)
    order = {
        "bill": bill["id"],
        "model": "gemini:test",
        "settings": {"agents": 3, "max_rounds": 1},
        "seed": 4,
    }
    run = api.post("/api/v1/runs/", order, format="json").json()
    path = f"/api/v1/runs/{run['id']}/"
    assert run["status"] == "queued"
    assert "Only a finished run" in api.get(f"{path}report.pdf").json()["detail"]
    assert api.post(f"{path}pause/").json()["status"] == "paused"
    assert api.post(f"{path}resume/").json()["status"] == "queued"

    office.work(Run.objects.get())
    result = api.get(f"{path}result/").json()
    assert (result["status"], result["calls"]) == ("finished", {"answered": len(standin.calls), "failed": 0})
    assert {amendment["section"] for amendment in result["amendments"]} == {"1", "2", "3"}
    report = api.get(f"{path}report.pdf", headers={"Accept": "application/pdf"})
    assert report.getvalue().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        ({"procedure": "lottery"}, "There are: consensus, compact, quick"),
        ({"pool": "martians"}, "no pool called"),
        ({"model": "oracle:1"}, "no provider"),
        ({"model": "local:/etc"}, "not among this site's local models"),
        ({"settings": {"agnets": 3}}, "no setting “agnets”"),
        ({"settings": {"agents": 2.5}}, "whole number"),
        ({"settings": {"agents": True}}, "whole number"),
        ({"settings": {"lambda": "nan"}}, "Enter a number"),
        ({"pool": "general", "settings": {"agents": 500}}, "this pool has only"),
        ({"settings": [1]}, "dictionary"),
        ({"seed": -1}, "seed must be"),
        ({"bill": "7"}, "UUID"),
    ],
)
def test_a_bad_order_names_its_fault_and_starts_nothing(office, standin, order, cause):
    response = office.api().post("/api/v1/runs/", {"bill": office.bill().pk} | order, format="json")
    assert response.status_code == 400
    assert cause in response.json()["detail"]
    assert not Job.objects.exists()


def test_a_file_that_could_not_be_read_starts_nothing(office):
    api = office.api()
    bill = upload(api, b"%PDF-1.7 and then nothing")
    assert bill["status"] == "failed"
    assert bill["error"] in api.post("/api/v1/runs/", {"bill": bill["id"]}).json()["detail"]
    assert not Job.objects.exists()


def test_with_no_key_the_default_is_the_local_trial_model_on_compact(office):
    api, bill = office.api(), office.bill()
    run = api.post("/api/v1/runs/", {"bill": bill.pk}).json()
    assert (run["preset"], run["trial_model"]) == ("compact", True)
    assert run["models"]["cheap"] == "local:HuggingFaceTB/SmolLM3-3B"
    refused = api.post("/api/v1/runs/", {"bill": bill.pk, "model": "anthropic:any"})
    assert "Set ANTHROPIC_API_KEY" in refused.json()["detail"]


@pytest.mark.parametrize(
    "body", ["[" * 100_000, '{"bill": "%s", "settings": {"agents": "\\ud800"}}'], ids=len
)
def test_json_that_is_hard_to_hold_is_refused_cleanly(office, body):
    body = body.replace("%s", str(office.bill().pk))
    assert office.api().post("/api/v1/runs/", body, content_type="application/json").status_code == 400
