"""Runs, and the other work that asks a model."""

import csv
import io

import pytest

from apps.accounts.models import User
from apps.accuracy.models import Measurement
from apps.debate_quality.tasks import measure_waiting
from apps.experiments.ab import dispatch
from apps.journal.models import Job
from apps.personas.models import Pool
from apps.pool_building.models import Audition, Casting
from apps.runs.models import Run
from apps.trace.models import FollowUp
from tests.accuracy import measuring
from tests.api.calling import MODEL, upload
from tests.procedures import chair

QUICK = {"procedure": "quick", "pool": "general", "model": MODEL}


@pytest.mark.slow
def test_a_runs_events_and_calls_can_be_read_and_a_persona_asked_why(office, api, bill, standin):
    run = office.work(Run.objects.get(pk=api.twice("runs/", bill=bill.pk, **QUICK)["id"]))
    events = api.rows(f"runs/{run.pk}/events/", after=2, page_size=500)
    assert [each["seq"] for each in events] == list(range(3, run.job.last_seq + 1))
    calls = f"jobs/{run.pk}/calls/"
    assert api.get(calls)["count"] == len(standin.calls)
    spoken = api.rows(calls, q="I weigh the COST", outcome="answered")[-1]
    assert api.get(f"{calls}{spoken['id']}/")["task"] in "".join(each.text for each in standin.calls)

    standin.script = lambda seen: {"answer": "It costs too much."}
    asked = api.twice(f"jobs/{run.pk}/follow-ups/", call=spoken["key"], question="Why?")
    assert asked["result"] is None
    office.work(FollowUp.objects.get())
    assert api.rows(f"jobs/{run.pk}/follow-ups/")[0]["result"] == {"answer": "It costs too much."}
    assert "call" in api.post(f"jobs/{run.pk}/follow-ups/", 400, call="none", question="Why?")["errors"]


def test_an_ensemble_is_controlled_as_one(api, bill):
    path = f"ensembles/{api.twice('ensembles/', bill=bill.pk, repeats=2, **QUICK)['id']}/"
    for verb, status in (("pause", "paused"), ("resume", "queued"), ("cancel", "cancelled")):
        assert [run["status"] for run in api.post(f"{path}{verb}/")["runs"]] == [status] * 2
    assert Job.objects.count() == 2


@pytest.mark.slow
def test_an_experiment_shows_its_effects_only_once_it_has_ended(office, api, bill, by_words):
    design = {"bills": [bill.pk], "repeats": 2, "settings": {"confirmers": 4, "max_rounds": 1}, **QUICK}
    assert api.post("experiments/estimate/", **design)["runs"] == 4
    assert "arms" in api.post("experiments/", 400, arms=["none"], **design)["errors"]
    started = api.twice("experiments/", **design)
    path = f"experiments/{started['id']}/"
    assert (started["effects"], Job.objects.count()) == (None, 4)
    assert "once it has stopped" in api.get(f"{path}file/", 400)["detail"]
    assert api.post(f"{path}cap/", settings={"max_calls": 9_000})["max_calls"] == 9_000
    api.post(f"{path}cap/", 400, settings={"context": "Not a cap."})
    while Job.objects.exclude(status="finished").exists():
        dispatch.advance(started["id"])
        office.work(next(run for run in Run.objects.all() if run.job.active and not run.job.shelved))
    dispatch.advance(started["id"])
    measure_waiting()
    ended = api.get(path)
    assert (ended["status"], ended["states"]) == ("finished", {"finished": 4})
    assert {(each["arm"], each["pairs"]) for each in ended["effects"]} == {("Second baseline", 2)}
    table = csv.DictReader(io.StringIO(api.get(f"{path}file/").decode("utf-8-sig")))
    assert {row["run"] for row in table} == {row["run"] for row in api.rows(f"{path}runs/")}


def test_a_transcript_is_measured_and_deleted(api, by_words):
    file = upload("monday.txt", "Chair: Order, order.\nMember: Buses should be free.\nChair: So noted.")
    path = f"transcripts/{api.post_files('transcripts/', 201, file=file)['id']}/"
    assert [row["speaker"] for row in api.rows(f"{path}said/")] == ["Chair", "Member", "Chair"]
    assert not api.get(f"{path}measures/")["taken"]
    measure_waiting()
    assert api.get(f"{path}measures/")["values"]["throughput"] == 1000 * 3 / 8
    api.delete(path)
    assert api.rows("transcripts/") == []


def test_a_persona_auditions_and_a_drafted_one_waits_for_approval(office, owner, bill, standin):
    standin.script = chair.deliberating
    pool = Pool.objects.get(slug="chicago-residents").copy_to(office.workspace)
    heard = owner.twice("auditions/", persona=pool.personas.first().pk, text="No fees.", model=MODEL)
    office.work(Audition.objects.get())
    assert -1 <= owner.get(f"auditions/{heard['id']}/")["result"]["rating"] <= 1

    order, before = {"pool": pool.pk, "bill": bill.pk, "wanted": 2, "model": MODEL}, pool.personas.count()
    assert owner.post("castings/estimate/", **order)["calls"]["most"] > 1
    path = f"castings/{owner.twice('castings/', **order)['id']}/"
    office.work(Casting.objects.get())
    owner.post(f"{path}decide/", number=0, approve=True, name="Night porter")
    assert owner.post(f"{path}decide/", number=1, approve=False)["decisions"] == {"0": True, "1": False}
    owner.post(f"{path}decide/", 400, number=2, approve=True)
    assert (pool.personas.count(), pool.personas.last().name) == (before + 1, "Night porter")


def test_a_site_admin_imports_a_benchmark_and_starts_a_backtest(api, owner):
    User.objects.filter(username="owner").update(is_superuser=True)
    files = {
        "questions": upload("q.csv", measuring.QUESTIONS),
        "tables": upload("p.csv", measuring.respondents()),
    }
    assert owner.post_files("benchmarks/import/survey/", 201, name="Poll", **files)["kind"] == "survey"
    profile = next(each["id"] for each in owner.rows("workspaces/office/models/") if each["slug"] == MODEL)
    order = {"profile": profile, "benchmark": "poll", "voters": 5, "seed": 0}
    assert owner.post("measurements/estimate/", **order)["calls"]["fewest"] == 10
    started = owner.twice("measurements/", **order)
    assert (started["benchmark"], started["seed"], Measurement.objects.count()) == ("poll", 0, 1)
    assert api.get(f"measurements/{started['id']}/") == started
    api.post("measurements/", 403, **order)


@pytest.mark.slow
def test_every_preset_of_the_catalogue_takes_the_settings_that_it_lists(api, bill):
    presets = api.rows("workspaces/office/procedures/")
    assert {each["procedure"] for each in presets} == {"consensus", "committee", "debate", "plenary"}
    for preset in presets:
        order = {"bill": bill.pk, "procedure": preset["slug"], "model": MODEL, "seed": 1}
        usual = {name: each["default"] for name, each in preset["settings"].items()}
        assert api.post("runs/estimate/", settings=usual, **order) == api.post("runs/estimate/", **order)
    assert api.get("workspaces/office/accuracy/", model=MODEL)["verdict"] == "not checked"
