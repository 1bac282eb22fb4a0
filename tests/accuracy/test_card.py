from dataclasses import replace

import pymupdf
import pytest
from django.core.files.base import ContentFile
from django.urls import reverse

from apps.accounts.models import User
from apps.accuracy.card import TrackRecord
from apps.accuracy.models import Benchmark, Measurement
from apps.desk.actions import bring_to_desk
from apps.exports.kinds import ExportKind
from apps.llm.models import ModelProfile
from apps.runs.models import Run
from apps.runs.results import result_json
from tests import panel
from tests.accuracy import measuring, models
from tests.exports.exporting import exported, squeezed, text_of
from tests.pages import review_and_start
from tests.standin.replies import Refusal

FAILED = "openai:test failed the short fitness check, so its ratings and votes cannot be relied on."


@pytest.fixture
def profile(office, standin):
    return ModelProfile.objects.create(name="Test", slug="test", provider="openai", model="test")


def measured(standin, script, benchmark=None):
    standin.script = script
    found = measuring.measure(benchmark, short=not benchmark)
    standin.script = panel.amending
    return found


def memo(office, run):
    return pymupdf.open(stream=exported(office, run, ExportKind.MEMO))


@pytest.mark.slow
def test_the_card_follows_a_run_from_its_start_page_to_its_report(office, standin, profile, client):
    standin.script = lambda seen: Refusal() if len(standin.calls) == 2 else panel.amending(seen)
    run = office.run(settings={"concurrency": 1})
    client.force_login(office.analyst)
    start = f"{reverse('review', args=[run.print.bill_id])}?procedure=quick&model=test"
    missing = f"Missing answers: 1 of {run.job.answered + 1}."
    assert all("not checked" in client.get(path).text for path in (start, run.get_absolute_url()))
    assert missing in client.get(run.get_absolute_url()).text
    assert squeezed(f"obvious answers or against real people. {missing}") in text_of(memo(office, run)[0])

    check = measured(standin, models.agreeable)
    measured(standin, models.partisan, measuring.survey())
    bring_to_desk(office.analyst, run)
    desk, item = reverse("desk", args=[run.print.bill_id]), run.items.first()
    assert FAILED in client.get(reverse("compare", args=[office.workspace.slug]), {"one": run.pk}).text
    assert FAILED in client.get(desk).text
    for path in (start, run.get_absolute_url(), item.get_absolute_url()):
        page = client.get(path).text
        assert FAILED in page
        assert "right on 90% (95% interval" in page
        assert check.get_absolute_url() in page
    report = memo(office, run)
    assert squeezed("failed its fitness check, so its ratings and votes cannot be relied on") in text_of(
        report[0]
    )
    assert squeezed("Recommendation None is given") in text_of(report[0])
    assert squeezed("90% right on poll (80 answers), where a simple rule gets 90%") in text_of(report[0])
    assert squeezed("Before you act") in text_of(report[0])
    assert squeezed("It fell short on: right sign") in text_of(*report)
    result = result_json(run)
    assert FAILED in result["notices"]
    assert result["accuracy"][0]["check"]["measures"]["sign"] == 0.5


@pytest.mark.slow
def test_a_trial_model_gives_no_recommendation_until_it_has_passed(office, standin):
    run = office.run()
    run.job.tiers = {tier: spec | {"trial": True} for tier, spec in run.job.tiers.items()}
    run.job.save(update_fields=["tiers"])
    run = Run.objects.get(pk=run.pk)
    assert squeezed("None is given, since these results are from a trial") in text_of(memo(office, run)[0])
    measured(standin, models.competent)
    assert squeezed("None is given") not in text_of(memo(office, run)[0])


@pytest.mark.slow
def test_the_latest_check_of_that_very_model_stands_and_older_prompts_are_marked(
    office, standin, monkeypatch
):
    measured(standin, models.agreeable)
    spec = measured(standin, models.competent).spec
    standing = TrackRecord(spec)
    assert (standing.verdict, standing.failed_before) == ("passed the short fitness check", 1)
    for other in ({"model": "other"}, {"base_url": "http://127.0.0.1:1/v1"}, {"temperature": 1.0}):
        assert TrackRecord(replace(spec, **other)).verdict == "not checked"
    monkeypatch.setattr("apps.accuracy.models.current_prompts", lambda: "newer")
    assert TrackRecord(spec).verdict == "passed the short fitness check with older prompts"


@pytest.mark.slow
def test_a_lucky_short_check_does_not_undo_a_failed_full_one(office, standin):
    standin.script = models.agreeable
    measuring.measure()
    assert TrackRecord(measured(standin, models.competent).spec).verdict == "failed the fitness check"


def test_an_admin_imports_reviews_starts_and_reads_a_backtest(office, standin, profile, client):
    client.force_login(User.objects.create(username="admin", is_superuser=True))
    check = reverse("check-new", args=[profile.pk])
    assert check in client.get(reverse("admin:llm_modelprofile_changelist")).text

    def upload(people):
        files = {
            "questions": ContentFile(measuring.QUESTIONS, "q.csv"),
            "tables": ContentFile(people, "p.csv"),
        }
        return client.post(reverse("benchmark-survey"), {"name": "<b>Poll</b>", **files}, follow=True).text

    assert "p.csv, row 2: “Maybe” under q2 is no answer" in upload(
        measuring.respondents().replace("Support", "Maybe", 1)
    )
    assert not Benchmark.objects.exists()
    assert "Imported 40 respondents on 2 questions." in upload(measuring.respondents())
    path = reverse("backtest-new", args=[profile.pk, Benchmark.objects.get().slug])
    given = {"items": 2, "voters": 10, "seed": 1, "max_calls": 5}
    assert "It pauses after 5 calls." in client.post(path, given).text
    assert not Measurement.objects.exists()
    review_and_start(client, path, given)
    standin.script, found = models.partisan, Measurement.objects.get()
    assert measuring.work(found).job.capped
    client.post(reverse("job-resume", args=[found.pk]), {"max_calls": 22})
    assert measuring.work(found).backtest.asked == 20
    page = client.get(found.get_absolute_url()).text
    assert "Logistic regression on the traits" in page
    assert "<b>Poll" not in page
    assert "Respondent 00" not in page
    assert "Respondent 00" in client.get(reverse("measurement-calls", args=[found.pk])).text
