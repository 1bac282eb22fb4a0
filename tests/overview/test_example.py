import gzip
import json
import re

import pymupdf
import pytest

from apps.exports.models import Export
from apps.exports.tasks import make_export
from apps.overview import example
from apps.runs.models import Run
from apps.runs.results import RECORDED, result_json
from tests.exports.exporting import squeezed, text_of


@pytest.mark.slow
def test_the_shipped_example_opens_labelled_with_its_trace_and_its_pdf(office, client):
    recording = json.loads(gzip.decompress(example.shipped().read_bytes()))
    client.force_login(office.analyst)
    for _ in range(2):
        page = client.post("/w/office/example/", follow=True)
    run = Run.objects.get()
    assert RECORDED in page.text
    assert (run.print.sha256, run.job.status) == (recording["sha256"], "finished")
    assert [spec.is_local for spec in run.job.specs.values()] == [True, True]
    assert run.job.calls.count() == len(recording["calls"])
    assert run.job.calls.filter(tool="").count() == run.job.sent
    assert client.get(re.search(r'href="(/[^"]*/calls/[^"]+)"', page.text)[1]).status_code == 200

    # If this fails, the reader has changed, and the example must be recorded again.
    passages = {each.id: each.text for section in run.print.read_sections() for each in section.passages}
    assert run.outcome.amendments
    assert all(each.old_text in passages[each.alteration.passage] for each in run.outcome.amendments)

    make_export(str(Export.objects.get().pk))
    with Export.objects.get().file.open() as memo:
        assert squeezed(RECORDED) in text_of(pymupdf.open(stream=memo.read())[0])


def test_a_recording_keeps_a_run_as_it_was(office, standin, tmp_path, monkeypatch):
    run = office.run()
    monkeypatch.setattr(example, "shipped", lambda: tmp_path / "example.json.gz")
    example.record(run, example.shipped())
    again = example.open_example(office.analyst, office.workspace)
    was, now = result_json(run), result_json(again)
    assert {key for key in was if was[key] != now[key]} == {"id", "recorded", "notices"}
    calls = [list(each.job.calls.order_by("pk").values_list("key", "task", "reply")) for each in (run, again)]
    assert calls[0] == calls[1]
