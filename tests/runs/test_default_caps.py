"""Every paid job has a cap, an ordinary one finishes within it, and one that does not can go on."""

import asyncio
import string
import zlib
from random import Random

import pytest
from django.urls import reverse
from lxml import html

from apps.accounts.models import Role
from apps.chambers.models import Party
from apps.journal.actions import NO_CAPS, caps_of, create_job
from apps.journal.models import Job
from apps.llm.catalogue import choose_model
from apps.llm.models import ModelProfile
from apps.personas.models import Pool
from apps.pool_building.auditions import start_audition
from apps.pool_building.models import Casting
from apps.pool_building.stakeholders import start_casting
from apps.runs.actions import cap_run, fork_run
from apps.runs.work import setup_for
from apps.trace.follow_ups import ask_afterwards
from tests import panel
from tests.desk.desk import Desk
from tests.procedures import chair, debaters, members
from tests.procedures.offline import Offline, at_random
from tests.standin.replies import Raw

PRICED, UNPRICED = "claude-haiku", "openai:test"
SCRIPTS = {
    "quick": panel.amending,
    "consensus": panel.amending,
    "jury": chair.deliberating,
    "committee": chair.deliberating,
    "short-debate": debaters.debating,
    "debate": debaters.debating,
    "council": members.debating,
    "plenary": members.debating,
}
SMALL = ["quick", "jury", "short-debate", "council"]
LONG_BILL = "".join(
    f"SEC. {n}. FEE {n}.\n(a) {f'The board shall set fee {n} for each late-night bus in the city. ' * 30}\n"
    for n in range(1, 31)
).encode()


@pytest.fixture(autouse=True)
def dear(office):
    """So that rounding a cap up to a cent leaves no room to speak of."""
    ModelProfile.objects.filter(slug=PRICED).update(input_price=15, output_price=75)


def garbling(script):
    """A tenth of its replies are malformed."""
    return lambda seen: script(seen) if zlib.crc32(seen.text.encode()) % 10 else Raw("Let me think.")


@pytest.mark.slow
@pytest.mark.parametrize("model", [PRICED, UNPRICED])
@pytest.mark.parametrize("preset", SCRIPTS)
def test_an_ordinary_run_finishes_within_its_default_cap(office, standin, preset, model):
    standin.script = garbling(SCRIPTS[preset])
    bill = office.bill() if preset in SMALL else office.bill(LONG_BILL)
    order = {"bill": bill.pk, "procedure": preset, "model": model, "seed": 1}
    if preset == "consensus":
        order["settings"] = {"max_rounds": 2, "provisions": 2}
    shown = office.api().post("/api/v1/runs/estimate/", order, format="json").json()
    started = office.api().post("/api/v1/runs/", order, format="json").json()
    if model == PRICED:
        assert started["caps"] == {"max_cost": shown["cost"]["most"], "max_calls": None}
    else:
        assert started["caps"] == {"max_cost": None, "max_calls": shown["calls"]["most"]}
    job = office.work(Job.objects.get())
    assert (job.status, job.reason) == ("finished", "")
    assert job.sent <= shown["calls"]["most"]


class Unadjusted(Offline):
    async def adjusted(self, key, name):
        return None

    async def keep(self, key, json):
        pass


def adding(rng):
    """Each round's winner adds a passage, so a provision gets more amendments than it had passages."""

    def script(key, prompt, schema):
        if "new_text" in schema["properties"]:
            tag = schema["properties"]["passage"].get("enum", ["P1"])[0]
            action = "rewrite" if "/round1/" in key else "add_after"
            return {"reason": "So.", "passage": tag, "action": action, "new_text": f"Rule {rng.random()}."}
        return {"reason": "So.", "rating": 0.1 if panel.proposal(prompt.task) else -1.0}

    return script


def failing(rng):
    """Each thing is answered only at its last asking."""

    def script(key, prompt, schema):
        if "/retry/" in key:
            return {"reason": "So.", "step": {"do": "message", "words": "No."}}
        return at_random(rng)(key, prompt, schema) if key.endswith("/once-more") else None

    return script


def tying(rng):
    """With the third party absent, the other two tie on everything. All move as much as they may."""
    rng.randint = max

    def script(key, prompt, schema):
        reply = at_random(rng)(key, prompt, schema)
        if key.startswith("votes/"):
            vote = {"p1": "for", "p2": "against"}.get(prompt.speaker)
            return vote and {item: {"reason": "So.", "vote": vote} for item in reply}
        return reply

    return script


def long_winded(rng):
    return at_random(rng, lambda most: rng.choice(string.ascii_lowercase) * most)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("preset", "settings", "script"),
    [
        ("quick", {"agents": 2, "max_rounds": 2, "confirmers": 12, "provisions": 2}, adding),
        ("short-debate", {"steps": 1, "rounds": 0, "turns": 40}, failing),
        ("council", {"interruptions": 0}, tying),
        ("jury", {}, long_winded),
    ],
)
def test_even_an_unlucky_run_asks_no_more_than_its_most_calls(office, standin, preset, settings, script):
    ModelProfile.objects.filter(slug=PRICED).update(window=8_000)
    Party.objects.filter(chamber__slug="sample-council").update(seats=5)
    text = LONG_BILL if script is long_winded else b"SEC. 1. A.\nFares rise.\nSEC. 2. B.\nFees fall."
    run = office.start(office.bill(text), procedure=preset, model=PRICED, settings=settings)
    setup = setup_for(run)
    estimate = run.procedure.estimate(setup)
    for seed in range(4):
        journal = Unadjusted(script(Random(seed)), seed)
        asyncio.run(run.procedure.run(journal, setup))
        assert len(journal.prompts) <= estimate.most_calls


def test_a_paid_job_cannot_be_made_with_no_cap_and_a_free_one_needs_none(office, standin):
    for model in (PRICED, UNPRICED):
        specs = {"cheap": choose_model(office.workspace, model)}
        with pytest.raises(ValueError, match="no cap"):
            create_job(
                office.analyst, office.workspace, "run", specs=specs, seed=1, concurrency=1, caps=NO_CAPS
            )
    assert caps_of(office.start(model="local").job) == NO_CAPS


def test_a_fork_of_a_run_with_no_cap_has_the_usual_one(office, standin):
    run = office.start(model=PRICED)
    usual = caps_of(run.job)
    cap_run(office.analyst, run, {"max_cost": None})
    run = office.work(run)
    fork = fork_run(office.analyst, run, run.outcome.rounds[0].source, {"lambda": 2})
    assert (caps_of(run.job), caps_of(fork.job)) == (NO_CAPS, usual)


def small_job(kind, office, standin, model):
    """Who started it, the job, its page and its place in the API."""
    spec, pool = (
        choose_model(office.workspace, model),
        Pool.objects.get(slug="general").copy_to(office.workspace),
    )
    curator = office.member(Role.CURATOR)
    if kind == "follow-up":
        call = office.run(model=model).job.calls.exclude(speaker="").first()
        standin.script = lambda seen: {"answer": "Because."}
        job = ask_afterwards(office.analyst, call, "Why?").job
        page = reverse("call", args=[call.job_id, call.key])
        return office.analyst, job, page, f"jobs/{call.job_id}/follow-ups"
    if kind == "audition":
        pool_job = start_audition(curator, office.workspace, pool.personas.first(), "Buses are free.", spec)
    else:
        standin.script = chair.deliberating
        casting = Casting(pool=pool, text="Buses are free.", title="A law", wanted=2)
        pool_job = start_casting(curator, office.workspace, casting, spec)
    return curator, pool_job.job, pool_job.get_absolute_url(), f"{kind}s"


SMALL_JOBS = pytest.mark.parametrize("kind", ["audition", "casting", "follow-up"])


@SMALL_JOBS
@pytest.mark.parametrize("model", [PRICED, UNPRICED])
def test_a_small_job_is_capped_with_room_for_every_reply_to_be_repaired(office, standin, kind, model):
    _, job, _, _ = small_job(kind, office, standin, model)
    script = standin.script
    standin.script = lambda seen: script(seen) if "could not be used" in seen.text else Raw("Hm.")
    assert job.max_cost if model == PRICED else job.max_calls
    assert office.work(job).status == "finished"


def resume_on(client, path, **typed):
    (form,) = html.fromstring(client.get(path).text).xpath("//form[@class='caps']")
    return client.post(form.action, dict(form.form_values()) | typed, follow=True)


@pytest.mark.slow
@SMALL_JOBS
def test_a_small_job_at_its_cap_goes_on_from_its_page_and_from_the_api(office, standin, client, kind):
    user, job, page, route = small_job(kind, office, standin, PRICED)
    Job.objects.filter(pk=job.pk).update(max_cost=0.001)
    assert office.work(job).capped
    client.force_login(user)
    assert "cannot be" in resume_on(client, page, max_cost="-1").text
    resume_on(client, page, max_cost="0.002")
    assert (office.work(job).capped, office.work(job).max_cost) == (True, 0.002)
    raised = office.api(user).post(
        f"/api/v1/{route}/{job.pk}/resume/", {"settings": {"max_cost": 9}}, format="json"
    )
    assert raised.json()["caps"] == {"max_cost": 9, "max_calls": None}
    assert office.work(job).status == "finished"


@pytest.mark.slow
def test_a_retest_at_its_cap_goes_on_under_a_higher_one(office, standin):
    desk = Desk(office)
    item = desk.write("s2.1", "strike")
    retest = desk.retest(item, max_calls=5)
    assert retest.job.capped
    resume_on(desk.client, item.get_absolute_url(), max_calls="52")
    job = office.work(retest).job
    assert (job.status, job.max_calls, job.max_cost) == ("finished", 52, retest.job.max_cost)
