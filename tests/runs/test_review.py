"""What starts is what was shown."""

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse
from lxml import html

from apps.accounts.budgets import charge
from apps.accounts.models import Role, User
from apps.bills.prints import add_reprint
from apps.bills.tasks import read_print
from apps.experiments.models import Experiment
from apps.journal.actions import cancel_job
from apps.journal.models import Job
from apps.llm.models import ModelProfile
from apps.personas.models import Persona, Pool
from apps.procedures.models import Preset
from apps.runs.models import Run
from tests.amendments.test_packages import BILL
from tests.desk.desk import Desk
from tests.evidence import papers
from tests.pages import fields_on, press, words_on

CHOICES = {"procedure": "quick", "pool": "general", "model": "claude-haiku"}
OUTDATED = "Nothing was started"


@pytest.fixture
def owner(office, standin, client):
    user = office.member(Role.OWNER)
    User.objects.filter(pk=user.pk).update(is_superuser=True)
    client.force_login(user)
    return client


def review_of(kind, office, client):
    """A review page of that kind, and a field on it that could be typed over."""
    desk = Desk(office)
    bill, pool = desk.bill, Pool.objects.get(slug="general")
    brief = {"locked": "1", "max_calls": "50"}
    match kind:
        case "run":
            return client.get(reverse("review", args=[bill.pk]), CHOICES), brief
        case "ensemble":
            return client.post(reverse("ensemble-review", args=[bill.pk]), CHOICES), brief
        case "experiment":
            design = {"bills": bill.pk, "noise": "on", "repeats": 2}
            return client.post(reverse("experiment-new", args=["office"]), CHOICES | design), brief
        case "re-test":
            item = desk.write("s2.1", "strike")
            return client.post(reverse("item-retest", args=[item.pk]), CHOICES | {"size": 2}), {"size": "3"}
        case "casting":
            given = CHOICES | {"bill": bill.pk, "wanted": 2}
            return client.post(reverse("casting-new", args=[pool.pk]), given), {"wanted": "3"}
        case "check":
            path = reverse("check-new", args=[ModelProfile.objects.get(slug="claude-haiku").pk])
            return client.post(path, {"seed": 1}), {"max_calls": "50"}


EVERY_KIND = pytest.mark.parametrize("kind", ["run", "ensemble", "experiment", "re-test", "casting", "check"])


@EVERY_KIND
def test_fields_that_differ_from_the_review_are_reviewed_again_before_they_start(office, owner, kind):
    page, typed = review_of(kind, office, owner)
    again = press(owner, page, "Start", **typed)
    assert OUTDATED in again.text
    assert not Job.objects.exists()
    assert all(fields_on(again)[name] == [value] for name, value in typed.items())
    assert press(owner, again, "Start").status_code == 302
    if "locked" in typed:
        assert {run.settings.locked for run in Run.objects.all()} == {"1"}
    if "max_calls" in typed:
        assert (Experiment.objects.first() or Job.objects.first()).max_calls == 50


@EVERY_KIND
def test_nothing_starts_if_the_address_has_changed_since_the_review(office, owner, monkeypatch, kind):
    page, _ = review_of(kind, office, owner)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:9")
    again = press(owner, page, "Start")
    assert OUTDATED in again.text
    assert "127.0.0.1:9<" in again.text
    assert not Job.objects.exists()


@EVERY_KIND
def test_the_cap_is_the_top_of_the_estimate_that_was_shown(office, owner, kind):
    page, _ = review_of(kind, office, owner)
    assert press(owner, page, "Start").status_code == 302
    cap = f"${(Experiment.objects.first() or Job.objects.first()).max_cost:.2f}"
    assert f"pauses before it could pass {cap}" in words_on(page)
    assert kind == "ensemble" or f" to {cap}" in words_on(page)


@pytest.mark.parametrize("kind", ["run", "ensemble", "experiment", "re-test", "casting"])
def test_a_review_shows_what_is_left_of_the_months_budget(office, owner, kind):
    office.workspace.budget = 12
    office.workspace.save()
    charge({office.workspace.pk: 11.99})
    shown = words_on(review_of(kind, office, owner)[0])
    assert "$0.010 left of $12.00 This could cost more than is left" in shown


def reprint(office):
    bill = office.workspace.bills.get()
    read_print(
        str(
            add_reprint(office.analyst, bill, ContentFile(f"{BILL}\nMore.".encode(), "b.txt"), queue=False).pk
        )
    )


@pytest.mark.parametrize(
    "change",
    [
        reprint,
        lambda _: Persona.objects.filter(pool__slug="general").update(description="You are someone else."),
        lambda _: Preset.objects.filter(slug="quick").update(name="Another"),
        lambda _: ModelProfile.objects.filter(slug="claude-haiku").update(model="claude-other"),
        lambda _: ModelProfile.objects.filter(slug="claude-haiku").update(input_price=50, output_price=90),
    ],
)
def test_a_run_does_not_start_if_what_it_rests_on_has_changed_since_the_review(office, owner, change):
    page, _ = review_of("run", office, owner)
    change(office)
    assert OUTDATED in press(owner, page, "Start").text
    assert not Job.objects.exists()


@pytest.mark.parametrize("preset", ["consensus", "committee", "debate", "plenary"])
def test_an_untouched_review_starts_at_the_first_press(office, owner, preset):
    page = owner.get(reverse("review", args=[office.bill().pk]), CHOICES | {"procedure": preset})
    assert press(owner, page, "Start").url == Run.objects.get().get_absolute_url()


def test_an_audition_does_not_go_to_an_address_that_its_page_did_not_name(office, owner, monkeypatch):
    page = owner.get(reverse("audition-new", args=[Persona.objects.first().pk]))
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:9")
    assert OUTDATED in press(owner, page, "Ask", text="Buses are free.", model="claude-haiku").text
    assert not Job.objects.exists()


def test_the_brief_outlasts_a_model_that_is_withdrawn_and_a_slip_on_the_way_to_an_ensemble(office, owner):
    page, _ = review_of("run", office, owner)
    slip = press(owner, page, "Run it several times", constraints="No new tax", agents="x")
    assert ("No new tax" in slip.text, "Enter a whole number" in slip.text) == (True, True)
    ModelProfile.objects.filter(slug="claude-haiku").update(active=False)
    withdrawn = press(owner, page, "Start", constraints="No new tax")
    assert 'name="constraints" value="No new tax"' in withdrawn.text


@pytest.mark.slow
def test_another_run_starts_from_the_same_brief_which_no_address_holds(office, owner):
    brief = {"constraints": "No new tax\nNo new agency", "locked": "2", "max_calls": 90, "critique": True}
    brief["collections"] = papers.transport(office).slug
    run = office.start(model="claude-haiku", settings=brief)
    cancel_job(office.analyst, run.job)
    (link,) = html.fromstring(owner.get(run.get_absolute_url()).text).xpath(
        "//a[.='Start another run']/@href"
    )
    (form,) = html.fromstring(owner.get(link).text).xpath("//form[@class='choices']")
    fields = {name: value.strip() for name, value in form.form_values()}
    assert fields.items() >= (CHOICES | {"like": str(run.pk), "constraints": brief["constraints"]}).items()
    page = owner.post(form.action, fields, follow=True)
    assert "agency" not in page.redirect_chain[0][0]
    press(owner, page, "Start")
    assert Run.objects.exclude(pk=run.pk).get().stored_settings == run.stored_settings
    elsewhere = reverse("review", args=[office.bill(b"Another bill.").pk])
    assert [owner.get(elsewhere, {"like": each}).status_code for each in (run.pk, "x")] == [404, 404]


@pytest.mark.slow
def test_changing_an_experiments_procedure_keeps_its_cap_and_what_else_still_applies(office, owner):
    page, _ = review_of("experiment", office, owner)
    page = press(owner, page, "Review before", max_cost="7", context="It is winter.", locked="1", seed="4")
    forgot = press(owner, page, "Review before", bills=[])
    page = press(owner, forgot, "Review before", procedure="consensus", bills=fields_on(page)["bills"])
    assert (fields_on(page)["locked"], fields_on(page)["agents"]) == (["1"], ["5"])
    press(owner, press(owner, page, "Review before", procedure="council"), "Start")
    run = Run.objects.earliest("created")
    assert (Experiment.objects.get().max_cost, run.settings.context, run.job.seed) == (7, "It is winter.", 4)
