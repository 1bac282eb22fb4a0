import asyncio
import csv
import io
import zlib

import pymupdf
import pytest
from django.urls import reverse

from apps.amendments.alteration import Alteration
from apps.amendments.amendment import Amendment
from apps.amendments.edits import edits_between, redline
from apps.experiments.models import Ensemble
from apps.experiments.recurrence import FinishedRun, places_of
from apps.journal.models import Job
from apps.journal.worker import JobHost
from tests import panel
from tests.exports.exporting import squeezed, text_of
from tests.pages import review_and_start, words_on
from tests.procedures import members

FARE = "The fare shall be $4 for each journey made after midnight on any day of the week."
CHOICES = {"procedure": "quick", "pool": "general", "model": "claude-haiku"}
POOLS = {"pool": ["general", "us-adults"]}
TYPED_SIDES = {"first": "A", "first_ideology": "Left.", "second": "B", "second_ideology": "Right."}


def changed(new, passage="s1.1", verdict="untested"):
    edits = edits_between(FARE, new)
    alteration = Alteration(kind="reword", section="s1", passage=passage, edits=edits)
    return Amendment.model_construct(alteration=alteration, redline=redline(FARE, edits), verdict=verdict)


def finding(*texts, draws=range(9)):
    (place,) = places_of(
        {str(n): FinishedRun(draws[n], [changed(text)] if text else []) for n, text in enumerate(texts)}
    )
    return place.finding


def test_a_change_recurs_only_in_half_the_runs_and_in_nearly_the_same_words():
    cheaper, dearer = FARE.replace("$4", "$2"), FARE.replace("$4", "$6")
    waiver = FARE[:-1] + ", but the board shall waive it for any rider under 18."
    assert finding(cheaper, cheaper, dearer, None) == "recurs"
    assert finding(waiver, waiver.replace("any rider", "every rider")) == "recurs"
    assert finding(cheaper, dearer, None, None) == "place_recurs"
    assert finding(waiver, waiver.replace("18", "65")) == "place_recurs"
    assert finding(waiver, waiver.replace("waive", "double")) == "place_recurs"
    assert finding(waiver, waiver.replace("shall waive", "shall not waive")) == "place_recurs"
    assert finding(cheaper, cheaper, None, None, None) == "sometimes"
    assert finding(cheaper, None) == "once"
    assert finding(cheaper, cheaper, None, None, draws="aabb") == "once"


@pytest.mark.parametrize(
    ("verdicts", "found"),
    [
        (["harmful"] * 4, "harmful"),
        (["harmful"] * 3 + ["confirmed"], "once"),
        (["harmful", "harmful", "confirmed", "unconfirmed"], "recurs"),
    ],
)
def test_a_run_that_found_a_change_harmful_does_not_count_towards_its_recurring(verdicts, found):
    cheaper = FARE.replace("$4", "$2")
    runs = {str(n): FinishedRun(n, [changed(cheaper, verdict=each)]) for n, each in enumerate(verdicts)}
    assert [place.finding for place in places_of(runs)] == [found]


def work_all():
    asyncio.run(JobHost().work(Job.objects.earliest("created").pk, adopt_from="runs"))


@pytest.mark.slow
def test_an_ensemble_pairs_its_arms_by_seed_and_tells_a_steady_change_from_luck(office, standin):
    def script(seen):
        reply, found = panel.amending(seen), panel.passages(seen.text)
        if panel.kind(seen) != "propose":
            return reply
        if "$4" in seen.text:
            tag = next(tag for tag, text in found.items() if "$4" in text)
            return reply | {"passage": tag, "new_text": found[tag].replace("$4", "$2")}
        return reply | {"new_text": f"{reply['new_text']} See {zlib.crc32(seen.text.encode())}."}

    standin.script, standin.latency = script, 0.2
    order = {"bill": office.bill().pk, "settings": {"provisions": 3, "max_rounds": 1}, "seed": 7, **CHOICES}
    order |= {"repeats": 3, "vary": {"lambda": [0, 1]}}
    one, six = (
        office.api().post(f"/api/v1/{each}/estimate/", order, format="json").json()
        for each in ("runs", "ensembles")
    )
    assert (six["runs"], six["calls"]["most"]) == (6, 6 * one["calls"]["most"])
    started = office.api().post("/api/v1/ensembles/", order, format="json").json()
    assert [(run["arm"], run["seed"]) for run in started["runs"]] == [
        (arm, seed) for arm in ("lambda 0.0", "lambda 1.0") for seed in (7, 8, 9)
    ]
    work_all()
    found = office.api().get(f"/api/v1/ensembles/{started['id']}/").json()
    steady, *others = found["places"]
    assert (found["finished"], steady["finding"], steady["changes"][0]["new_text"]) == (6, "recurs", "$2")
    assert steady["by_arm"] == {"lambda 0.0": 3, "lambda 1.0": 3}
    assert others
    assert all(each["finding"] != "recurs" for each in others)
    assert standin.peak > 16  # more than one run sends


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"repeats": 1}, "from 2 to 50"),
        ({"repeats": 30, "vary": {"lambda": [0, 1]}}, "this has 60"),
        ({"vary": {"lambda": [1, "1.0"]}}, "given twice"),
        ({"vary": {"lambda": [{}]}}, "cannot be"),
        ({"vary": {"lambda": 1}}, "lambda: Expected a list"),
        ({"vary": {"colour": [1]}}, "no setting"),
        ({"vary": {"pool": ["general", "nobody"]}}, "nobody"),
        ({"procedure": "council", "vary": POOLS}, "Nobody from the pool would sit"),
        ({"procedure": "jury", "vary": POOLS}, "Nobody from the pool would sit"),
        ({"procedure": "debate", "settings": TYPED_SIDES, "vary": POOLS}, "Nobody from the pool would sit"),
        ({"settings": {"rule": "worst_group"}, "vary": {"lambda": [0, 1]}}, "changes nothing"),
    ],
)
def test_an_ensemble_that_cannot_work_starts_nothing(office, standin, more, cause):
    refused = office.api().post("/api/v1/ensembles/", {"bill": office.bill().pk, **more}, format="json")
    assert cause in refused.json()["detail"]
    assert not Job.objects.exists()


@pytest.mark.slow
def test_the_pages_review_start_and_cancel_an_ensemble_with_the_brief_carried_over(office, standin, client):
    client.force_login(office.analyst)
    path = reverse("ensemble-review", args=[office.bill().pk])
    given = CHOICES | {"constraints": "No new tax"}
    assert "Start 5 runs" in client.post(path, given).text
    given |= {"vary-repeats": 1, "vary-pool": ["general", "us-adults"], "vary-lambda": "0, 2"}
    assert "Start 4 runs" in client.post(path, given).text
    assert not Job.objects.exists()
    review_and_start(client, path, given)
    ensemble = Ensemble.objects.get()
    assert {cell.run.stored_settings["constraints"] for cell in ensemble.cells.all()} == {"No new tax"}
    assert "0 of 4 runs have finished" in client.get(ensemble.get_absolute_url()).text
    client.post(reverse("ensemble-cancel", args=[ensemble.pk]))
    assert Job.objects.filter(status="cancelled").count() == 4


def test_a_plenarys_ensemble_is_offered_no_pools_to_compare(office, standin, client):
    client.force_login(office.analyst)
    page = client.post(
        reverse("ensemble-review", args=[office.bill().pk]), CHOICES | {"procedure": "council"}
    )
    assert ("Compare models" in page.text, "Compare pools" in page.text) == (True, False)


@pytest.mark.slow
def test_a_plenarys_ensemble_says_why_it_paused_goes_on_under_a_higher_cap_and_gives_its_verdicts(
    office, standin, client
):
    standin.script, api = members.debating, office.api()
    bill = office.bill(b"SEC. 1. FEES.\nThe fee for a permit shall be $4 a year.", title="=Fees")
    order = {"bill": bill.pk, "procedure": "council", "model": "openai:test", "repeats": 2}
    started = api.post("/api/v1/ensembles/", order | {"settings": {"max_calls": 3}}, format="json").json()
    page, route = reverse("ensemble", args=[started["id"]]), f"/api/v1/ensembles/{started['id']}/"
    runs = [cell.run for cell in Ensemble.objects.get().cells.all()]
    for run in runs:
        office.work(run)
    client.force_login(office.analyst)
    shown = words_on(client.get(page))
    assert ("2 runs have paused" in shown, shown.count("It has reached its cap of 3 calls.")) == (True, 3)
    assert "Raise the cap" in api.post(f"{route}resume/").json()["detail"]
    assert "once it has stopped, and has results" in client.get(f"{page}results.csv", follow=True).text

    client.post(f"{page}resume/", {"max_calls": 500})
    finding, _ = (office.work(run).outcome.finding for run in runs)
    found = api.get(route).json()
    ((decision, count),) = found["decisions"][""].items()
    assert (found["status"], decision in ("adopted", "rejected"), count) == ("finished", True, 2)
    shown = words_on(client.get(page))
    assert (f"{decision.capitalize()} in 2 runs" in shown, finding in shown) == (True, True)
    rows = list(csv.DictReader(io.StringIO(api.get(f"{route}file/").content.decode("utf-8-sig"))))
    assert [(row["bill"], row["decision"]) for row in rows] == [("'=Fees", decision)] * 2
    assert sum(int(row["calls"]) for row in rows) == len(standin.calls)
    assert squeezed(finding) in text_of(*pymupdf.open(stream=client.get(f"{page}results.pdf").content))


def test_an_ensembles_cap_on_cost_never_leaves_a_model_with_no_price_uncapped(office, standin):
    order = {"bill": office.bill().pk, **CHOICES, "repeats": 1}
    order["vary"] = {"model": ["claude-haiku", "openai:test"]}
    api = office.api()
    cap = f"/api/v1/ensembles/{api.post('/api/v1/ensembles/', order, format='json').json()['id']}/cap/"
    api.post(cap, {"settings": {"max_cost": 7, "max_calls": 90}}, format="json")
    refused = api.post(cap, {"settings": {"max_cost": 8, "max_calls": None}}, format="json")
    assert "No price is known" in refused.json()["detail"]
    assert set(Job.objects.values_list("max_cost", "max_calls")) == {(7, 90), (None, 90)}
