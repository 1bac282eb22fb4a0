"""Work that is paused when an upgrade changes its prompts keeps its answers, and goes on."""

import io
import json
from dataclasses import replace

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.urls import reverse

from apps.experiments.ab.actions import control_experiment
from apps.experiments.models import Ensemble, EnsembleRun
from apps.journal.actions import Caps, cap_job, resume_job
from apps.journal.kinds import KINDS
from apps.journal.models import Call, Job
from apps.llm.prompts import Prompts
from apps.runs.continuing import continue_run
from apps.runs.models import Run
from tests import panel
from tests.experiments import test_experiments as experiments
from tests.needs import SAMPLE
from tests.procedures import members
from tests.standin.replies import Fault


@pytest.fixture
def upgrade(monkeypatch):
    """Rewords one prompt."""
    render = Prompts.render

    def reword(changed):
        def reworded(self, name, **values):
            prompt = render(self, name, **values)
            return replace(prompt, task=f"{prompt.task} Think well.") if name == changed else prompt

        monkeypatch.setattr(Prompts, "render", reworded)

    return reword


def paused_midway(office, bill):
    """With its first reading and some proposals stored, and room to go on."""
    whole = office.run(bill, settings={"concurrency": 1})
    calls = [call.key for call in whole.job.calls.order_by("pk")]
    count = next(place for place, key in enumerate(calls, 1) if "propose" in key)
    run = office.run(bill, settings={"concurrency": 1, "max_calls": count})
    cap_job(office.analyst, run.job, Caps(max_calls=500))
    return run, count


@pytest.mark.slow
def test_a_run_keeps_its_answers_and_offers_a_fork_that_reuses_those_that_match(
    office, standin, client, upgrade
):
    run, stored = paused_midway(office, office.bill())
    EnsembleRun.objects.create(
        ensemble=Ensemble.objects.create(print=run.print, started_by=office.analyst), run=run
    )
    upgrade("propose")
    resume_job(office.analyst, run.job)
    run = office.work(run)
    assert (run.job.status, run.job.can_resume) == ("paused", False)
    with pytest.raises(ValidationError, match="Continue it as a new run"):
        resume_job(office.analyst, run.job)

    client.force_login(office.analyst)
    assert "Go on as a new run" in client.get(run.get_absolute_url()).text
    for page in "ab":  # pressed in two tabs
        client.post(reverse("continue", args=[run.pk]), {"csrfmiddlewaretoken": page})
    fork = office.work(Run.objects.get(job__forked_from=run.job))
    assert (fork.job.status, fork.job.max_calls + run.job.sent) == ("finished", 500)
    assert fork.job.calls.filter(attempts=0).count() >= stored - 1
    assert all("Think well." in call.task for call in fork.job.calls.filter(key__contains="propose"))
    assert Job.objects.get(pk=run.pk).calls.count() >= stored
    assert fork.get_absolute_url() in client.get(run.get_absolute_url()).text
    assert EnsembleRun.objects.get().run == fork


@pytest.mark.slow
def test_a_fork_that_is_outdated_before_it_has_taken_over_anything_loses_nothing(office, standin, upgrade):
    run, stored = paused_midway(office, office.bill())
    for _ in range(2):
        Job.objects.filter(pk=run.pk).update(status="paused", outdated=True)
        run = continue_run(office.analyst, Run.objects.get(pk=run.pk))
    assert office.work(run).job.calls.filter(attempts=0).count() == stored


@pytest.mark.slow
def test_a_job_with_no_live_page_asks_again_and_keeps_the_earlier_call(office, standin, upgrade, monkeypatch):
    monkeypatch.setitem(KINDS, "run", replace(KINDS["run"], replayed_exactly=False))
    run, _ = paused_midway(office, office.bill())
    upgrade("propose")
    resume_job(office.analyst, run.job)
    job = office.work(run).job
    assert job.status == "finished"
    assert job.calls.filter(key__contains="/before-upgrade-").count() == job.calls.count() - job.answered == 1


@pytest.mark.slow
def test_an_experiment_s_runs_go_on_as_forks_within_its_cap(office, standin, by_words):
    standin.script = lambda seen: Fault("bad_key") if len(standin.calls) > 12 else members.debating(seen)
    experiment = experiments.start(office)
    experiments.work(experiment)
    Call.objects.update(digest="of an older prompt")
    standin.script = members.debating
    control_experiment(office.analyst, experiment, "resume")
    assert "An upgrade" in experiments.work(experiment).reason
    control_experiment(office.analyst, experiment, "resume")
    progress = experiments.work(experiment)
    assert progress.status == "finished"
    assert experiment.observations.filter(replaced=False, run__job__status="finished").count() == 4
    assert progress.sent == Call.objects.filter(tool="", attempts__gt=0).count()


@pytest.mark.slow
def test_the_command_says_how_to_go_on(office, standin, upgrade):
    def deliberate(*arguments):
        out = io.StringIO()
        call_command("deliberate", *map(str, arguments), stdout=out, stderr=io.StringIO())
        return json.loads(out.getvalue())

    standin.script = lambda seen: Fault("bad_key") if panel.kind(seen) == "propose" else panel.amending(seen)
    with pytest.raises(CommandError):
        deliberate(SAMPLE, "--procedure", "quick", "--model", "openai:test")
    run, standin.script = Run.objects.get(), panel.amending
    upgrade("rate")
    with pytest.raises(CommandError, match=f"--resume {run.pk} --as-fork"):
        deliberate("--resume", run.pk)
    assert deliberate("--resume", run.pk, "--as-fork")["forked_from"] == str(run.pk)
