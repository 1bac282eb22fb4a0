import asyncio
import csv
import datetime
import io
from collections import Counter

import pymupdf
import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils import timezone
from lxml import html

from apps.accounts.models import Role
from apps.debate_quality.models import QualityMeasurement
from apps.debate_quality.tasks import measure_waiting
from apps.experiments.ab import dispatch
from apps.experiments.ab.actions import cap_experiment, control_experiment, start_experiment
from apps.experiments.ab.analysis import Analysis
from apps.experiments.ab.plan import plan_experiment
from apps.experiments.ab.progress import Progress
from apps.experiments.ab.size import fewest_pairs
from apps.experiments.ab.statistics import effects
from apps.experiments.models import Arm, Experiment
from apps.journal import leases
from apps.journal.models import Job
from apps.journal.worker import JobHost
from apps.llm.catalogue import usable_profiles
from apps.runs.actions import cap_run
from apps.runs.models import Run
from apps.runs.plan import RunRequest
from tests import panel
from tests.exports.exporting import squeezed, text_of
from tests.pages import press, words_on
from tests.procedures import chair, members
from tests.standin.replies import Fault, Refusal


@pytest.fixture(autouse=True)
def parliament(standin, by_words):
    standin.script = members.debating


def bills(office, count):
    text = "SEC. 1. FEES.\n(a) The fee for a permit shall be ${} a year.\n(b) The board shall publish it.\n"
    return [office.bill(text.format(n).encode(), title=f"=Bill {n}") for n in range(1, count + 1)]


def start(
    office,
    count=1,
    arms=("no-cameras",),
    repeats=2,
    noise=False,
    procedure="council",
    model="openai:test",
    **settings,
):
    order = RunRequest(procedure, model=model, settings=settings, seed=1)
    chosen = [Arm.objects.get(slug=slug) for slug in arms]
    return start_experiment(
        office.analyst, plan_experiment(bills(office, count), order, chosen, repeats, noise=noise)
    )


def released():
    return list(
        Job.objects.filter(status="queued", lease_until__lte=timezone.now()).values_list("pk", flat=True)
    )


def work(experiment):
    """As the supervisor and the workers would."""

    async def together(jobs):
        await asyncio.gather(*(JobHost().work(job) for job in jobs))

    while dispatch.advance_all() or (jobs := released()):
        asyncio.run(together(jobs))
    while QualityMeasurement.objects.filter(taken=False).exists():
        measure_waiting()
    return Progress(Experiment.objects.get(pk=experiment.pk))


@pytest.mark.slow
def test_a_planted_effect_is_found_and_reported_from_the_pages_to_the_exports(office, client):
    client.force_login(office.analyst)
    design = {
        "bills": [each.pk for each in bills(office, 3)],
        "arms": ["no-cameras"],
        "noise": "on",
        "repeats": 4,
    }
    design |= {
        "procedure": "council",
        "pool": "",
        "model": next(iter(usable_profiles(office.workspace))).slug,
    }
    address = reverse("experiment-new", args=["office"])
    review = client.post(address, design)
    assert "Changes only what agents are told" in review.text
    assert not Job.objects.exists()
    address = press(client, review, "Start 36 runs").url
    assert (Job.objects.count(), len(released())) == (36, 24)
    assert "appear when it ends" in client.get(address).text

    progress = work(Experiment.objects.get())
    (found,) = Analysis(progress).findings
    assert (found.arm.name, found.measure.key, found.effect.pairs, found.effect.low > 0) == (
        "No cameras",
        "motions",
        12,
        True,
    )
    page = html.fromstring(client.get(address).text)
    assert len(page.xpath("//a[@class='cell finished']")) == 36
    assert "No detectable difference" in page.text_content()
    assert all(client.get(source).status_code == 200 for source in page.xpath("//img/@src"))
    rows = list(csv.DictReader(io.StringIO(client.get(f"{address}results.csv").content.decode("utf-8-sig"))))
    assert set(Counter((row["bill"], row["seed"]) for row in rows).values()) == {3}
    assert (len({row["seed"] for row in rows}), rows[0]["bill"][:2]) == (12, "'=")
    report = pymupdf.open(stream=client.get(f"{address}results.pdf").content)
    assert squeezed(f"No cameras: motions accepted {found.difference}") in text_of(report[0])


def test_one_too_small_to_find_anything_says_so_first_with_the_size_that_would_do(office, client):
    client.force_login(office.analyst)
    design = {"bills": [each.pk for each in bills(office, 2)], "arms": ["no-cameras"], "repeats": 3}
    design |= {"procedure": "council", "pool": "", "model": "claude-haiku"}
    review = client.post(reverse("experiment-new", args=["office"]), design)
    assert "It has 6 pairs of runs for each arm, and with 5 comparisons it needs at least 8." in words_on(
        review
    )
    enough = words_on(press(client, review, "Review it with 4 repeats"))
    assert ("too small" in enough, "Start 16 runs" in enough, Job.objects.exists()) == (False, True, False)
    design |= {"procedure": "quick", "arms": [], "noise": True}
    estimate = office.api().post("/api/v1/experiments/estimate/", design, format="json").json()
    assert (estimate["enough_repeats"], "nothing to measure" in estimate["problem"]) == (None, True)


@pytest.mark.parametrize("comparisons", [1, 5, 13, 50])
def test_the_fewest_pairs_can_show_an_effect_and_one_fewer_cannot(comparisons):
    def found(pairs):
        return effects({each: {"bill": [1.0] * pairs} for each in range(comparisons)})[0].found

    assert (found(fewest_pairs(comparisons)), found(fewest_pairs(comparisons) - 1)) == (True, False)


@pytest.mark.slow
def test_arms_change_only_what_they_say_and_a_second_baseline_only_the_models_draws(office, standin):
    progress = work(start(office, arms=("no-senate", "threshold"), noise=True, context="It is winter."))
    assert [arm.nature for arm in progress.arms] == [
        "Changes nothing",
        "Changes only what agents are told",
        "Changes the mechanics",
        "Changes nothing",
    ]
    base, told, changed, again = (cell.observation.run for cell in progress.cells[:4])
    assert {key for key, value in told.stored_settings.items() if base.stored_settings[key] != value} == {
        "context"
    }
    assert (changed.stored_settings["threshold"], again.stored_settings) == (5, base.stored_settings)
    assert all(
        "It is winter. The Senate has been" in call.shared for call in told.job.calls.exclude(speaker="")
    )
    assert not any("Senate" in call.shared + call.task for call in told.job.calls.filter(speaker=""))
    opening = base.job.calls.filter(key__endswith="speech").earliest("pk")
    assert again.job.calls.get(key=opening.key).task == opening.task
    assert (base.job.seed, base.job.take, again.job.take) == (again.job.seed, 0, 1)
    assert Analysis(progress).too_few


@pytest.mark.slow
def test_an_experiment_can_be_run_on_any_procedure(office, standin):
    standin.script = chair.deliberating
    Arm.objects.create(slug="wave", name="Two waves", settings="waves = 2")
    analysis = Analysis(work(start(office, arms=["wave"], procedure="jury")))
    assert [measure.key for measure in analysis.measures] == ["throughput", "responsiveness", "bill"]
    run = Run.objects.first()
    assert run.procedure.measures(run.settings) == {measure.key for measure in analysis.measures}
    assert analysis.summaries[1].calls == analysis.summaries[0].calls + 7
    with pytest.raises(ValidationError, match=r"With the arm “Threshold of 5%”: There is no setting"):
        start(office, arms=["threshold"], procedure="jury")


@pytest.mark.slow
@pytest.mark.parametrize(("cap", "low", "spent"), [("max_calls", 90, "sent"), ("max_cost", 0.012, "spent")])
def test_the_cap_holds_for_the_whole_and_raising_it_finishes_without_repeating_a_call(
    office, standin, cap, low, spent
):
    experiment = start(office, repeats=3, model="anthropic:claude-haiku-5-5", **{cap: low})
    progress = work(experiment)
    assert progress.status == "capped"
    assert 0 < getattr(progress, spent) <= low
    assert progress.states["finished"] >= 1
    assert progress.sent == len(standin.calls)
    cap_experiment(office.analyst, progress.experiment, {cap: None})
    progress = work(experiment)
    assert progress.experiment.extended
    assert (progress.status, progress.states, progress.sent) == (
        "finished",
        {"finished": 6},
        len(standin.calls),
    )


@pytest.mark.slow
def test_a_cap_that_is_set_later_holds_too_and_no_run_can_escape_it(office, standin):
    experiment = start(office, repeats=3)
    cap_experiment(office.analyst, experiment, {"max_calls": 100})
    progress = work(experiment)
    assert (progress.status, progress.sent <= 100) == ("capped", True)
    with pytest.raises(ValidationError, match="a share of its experiment"):
        cap_run(office.analyst, progress.cells[-1].observation.run, {"max_calls": None})


@pytest.mark.slow
def test_a_failed_cell_is_rerun_once_by_itself_and_again_on_request(office, standin):
    standin.script = lambda seen: Refusal() if "no cameras" in seen.text else members.debating(seen)
    progress = work(experiment := start(office))
    assert (progress.states, progress.reruns) == ({"finished": 2, "failed": 2}, 2)
    assert Analysis(progress).no_comparison.headline == "Too few runs finished to compare the arms"
    standin.script = members.debating
    control_experiment(office.analyst, experiment, "rerun")
    progress = work(experiment)
    assert (progress.states, progress.reruns, progress.sent) == ({"finished": 4}, 4, len(standin.calls))


@pytest.mark.slow
def test_a_bad_key_stops_it_without_using_up_the_runs_and_it_can_be_paused_and_cancelled(
    office, standin, monkeypatch
):
    monkeypatch.setattr(dispatch, "AT_ONCE", 2)
    standin.script = lambda seen: Fault("bad_key")
    progress = work(experiment := start(office, repeats=3))
    assert (progress.status, progress.states, "key" in progress.reason) == (
        "paused",
        {"paused": 2, "waiting": 4},
        True,
    )
    standin.script = members.debating
    for verb, status in (
        ("resume", None),
        ("pause", "paused"),
        ("cancel", "cancelled"),
        ("rerun", "finished"),
    ):
        control_experiment(office.analyst, experiment, verb)
        assert not status or work(experiment).status == status


def test_workers_share_the_waiting_runs_and_take_up_those_of_one_that_died(office):
    start(office, repeats=15)
    jobs = released()
    Job.objects.filter(pk__in=jobs).update(lease_until=timezone.now() - datetime.timedelta(seconds=1))
    for worker in ("one", "two", "three"):
        leases.claim(jobs.pop(), worker)
    for worker in ("one", "two", "three"):
        for job in leases.adoptable("runs", worker):
            leases.claim(job, worker)
    assert Counter(Job.objects.values_list("worker", flat=True)) == {"one": 8, "two": 8, "three": 8, "": 6}
    Job.objects.filter(worker="two").update(lease_until=timezone.now() - datetime.timedelta(seconds=1))
    assert len(leases.adoptable("runs", "one")) == 4


def test_it_is_hidden_from_anyone_who_may_not_see_one_of_its_bills(office, client):
    experiment = start(office, count=2)
    client.force_login(office.member(Role.OWNER))
    assert client.get(experiment.get_absolute_url()).status_code == 200
    office.workspace.bills.filter(title="=Bill 2").update(private=True)
    assert client.get(experiment.get_absolute_url()).status_code == 404
    assert experiment.name not in client.get(reverse("experiments", args=["office"])).text


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ("", "must change"),
        ("threshold 5", "like “threshold = 5”"),
        ("threshold = 99", "cannot be “99”"),
        ("colour = red", "No one procedure"),
        ("max_cost = 1", "cannot change"),
    ],
)
def test_a_faulty_arm_is_refused_in_the_admin(office, client, settings, problem):
    client.force_login(office.member(Role.CURATOR))
    given = {"name": "Mine", "slug": "mine", "workspace": office.workspace.pk, "settings": settings}
    assert problem in client.post(reverse("admin:experiments_arm_add"), given).text


@pytest.mark.slow
def test_an_experiment_with_nothing_to_measure_says_so(office, standin, client):
    standin.script = panel.amending
    progress = work(start(office, procedure="quick", noise=True))
    client.force_login(office.analyst)
    page = client.get(progress.experiment.get_absolute_url()).text
    assert "6 of 6 runs finished" in page
    assert ("These runs had nothing to measure" in page, "Too few" in page) == (True, False)
    notices = office.api().get(f"/api/v1/experiments/{progress.experiment.pk}/").json()["notices"]
    assert "nothing to measure" in notices[-1]


@pytest.mark.slow
@pytest.mark.parametrize(("model", "cap"), [("claude-haiku", "max_cost"), ("openai:test", "max_calls")])
def test_an_experiment_is_capped_at_the_top_of_its_estimate_and_finishes_within_it(office, model, cap):
    chosen = [*bills(office, 1), office.bill()]
    plan = plan_experiment(chosen, RunRequest("council", model=model), [], 1, noise=True)
    experiment = start_experiment(office.analyst, plan)
    top = plan.forecast.cost[1] if cap == "max_cost" else plan.forecast.calls[1]
    assert getattr(experiment, cap) == pytest.approx(top)
    assert work(experiment).states == {"finished": 4}


@pytest.mark.slow
def test_runs_that_another_embedding_model_measured_are_left_out_of_responsiveness(office, client):
    experiment = start(office, repeats=3)
    old = work(experiment).cells[0].measured
    old.embedded_by, old.values["responsiveness"] = "an older model", 99
    old.save()
    analysis = Analysis(Progress(experiment))
    pairs = {panel.measure.key: panel.rows[0].effect.pairs for panel in analysis.panels}
    assert (pairs["throughput"], pairs["responsiveness"]) == (3, 2)
    assert all(float(each.means[1]) <= 1 for each in analysis.summaries)
    client.force_login(office.analyst)
    assert "Responsiveness leaves out the 1 run" in words_on(client.get(experiment.get_absolute_url()))
