"""Whole runs against providers that behave as the real ones are reported to."""

import json

import pytest

from apps.journal.actions import resume_job
from apps.llm.caching import shortest_cached
from apps.llm.interface import ModelSpec
from apps.llm.models import ModelProfile
from apps.runs.continuing import continue_run
from apps.runs.plan import RunRequest, choose, plan_run
from apps.trace.follow_ups import ask_afterwards
from tests import panel
from tests.procedures import members
from tests.standin.replies import Cut, Fault, Raw
from tests.standin.schemas import blindly

SENTENCE = "The operator of a night bus shall publish its timetable and its fares before each quarter begins"


def bill_of(office, lengths):
    """With a section for each length, which is its number of passages."""
    sections = (
        f"SEC. {number}. DUTIES.\n"
        + "".join(f"({n}) {SENTENCE} in district {number}-{n}.\n" for n in range(1, length + 1))
        for number, length in enumerate(lengths, 1)
    )
    return office.bill("\n".join(sections).encode())


def schemas(standin):
    return {json.dumps(seen.body["output_config"]["format"]) for seen in standin.calls}


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_a_debate_on_a_long_bill_sends_anthropic_fewer_than_its_20_schemas(office, standin, tavily, seed):
    standin.script = blindly
    bill = bill_of(office, range(5, 45))
    run = office.run(bill, procedure="debate", model="claude-haiku", seed=seed, settings={"web": True})
    assert run.job.status == "finished"
    assert run.job.calls.filter(key__startswith="briefing/0/", outcome="answered").count() > 1
    assert not run.job.calls.filter(key__startswith="briefing/").exclude(outcome="answered").exists()
    assert len(schemas(standin)) < 20


@pytest.mark.slow
def test_sections_of_every_length_are_read_in_one_schema(office, standin):
    standin.script = blindly
    job = office.run(bill_of(office, range(1, 31)), model="claude-haiku").job
    assert (job.status, job.failed) == ("finished", 0)
    assert len(schemas(standin)) <= 8


@pytest.mark.slow
@pytest.mark.parametrize("model", ["gemini-flash", "claude-haiku"])
def test_a_committee_s_schemas_are_accepted(office, standin, model):
    standin.script = blindly
    run = office.run(bill_of(office, [20] * 7), procedure="committee", pool="", model=model)
    assert (run.job.status, run.job.failed, run.outcome.synthesis.written) == ("finished", 0, True)


def test_long_reasons_shouted_votes_and_thinking_aloud_lose_no_vote(office, standin):
    reason = "It costs too much. " * 16

    def script(seen):
        if "item1" not in seen.schema["properties"]:
            return members.debating(seen)
        ballot = {name: {"reason": reason, "vote": "AGAINST"} for name in seen.schema["properties"]}
        return Raw(f"<think>Let me see.</think>{json.dumps(ballot)}")

    standin.script = script
    run = office.run(procedure="plenary", settings={"chamber": "sample-council"})
    assert not run.job.calls.exclude(outcome="answered").exists()
    for vote in run.outcome.votes:
        assert set(vote.parties.values()) == {"against"}
        assert set(vote.reasons.values()) == {reason.strip()}


@pytest.mark.slow
def test_summaries_far_longer_than_asked_still_come_down_to_one(office, standin):
    long = {"summary": "It changes things. " * 1_500}
    standin.script = lambda seen: long if panel.kind(seen) == "summarise" else panel.amending(seen)
    ModelProfile.objects.update(window=200_000)
    run = office.run(
        bill_of(office, [40] * 20),
        procedure="consensus",
        settings={"agents": 3, "readers": 1, "provisions": 1},
    )
    assert run.outcome.summary == long["summary"].strip()


def test_markup_reaches_no_result_and_the_reader_is_told(office, standin):
    def script(seen):
        markup = '</parameter>\n<parameter name="x">1</parameter></invoke>'
        texts = ("reason", "new_text", "summary")
        return {key: each + markup if key in texts else each for key, each in panel.amending(seen).items()}

    standin.script = script
    run = office.run()
    assert run.outcome.amendments
    assert "parameter" not in json.dumps(run.whole_result())
    marked_up = sum("reason" in seen.schema["properties"] for seen in standin.calls)
    assert f"{marked_up} of the replies had too much" in run.outcome.notices[-1]


@pytest.mark.parametrize("model", ["gemini-flash", "claude-haiku"])
def test_a_rewrite_that_is_blocked_as_recitation_is_asked_for_as_its_changed_words(office, standin, model):
    def script(seen):
        if panel.kind(seen) != "propose":
            return panel.amending(seen)
        if "REPLACE «" not in seen.text:
            return Fault("recitation")
        change = "REPLACE «each quarter» WITH «each month, subject to public notice,»"
        return {"reason": "Sooner.", "passage": "P1", "action": "rewrite", "new_text": change}

    standin.script = script
    run = office.run(bill_of(office, [1]), model=model)
    [amendment] = run.outcome.amendments
    assert (amendment.old_text, amendment.new_text) == ("quarter", "month, subject to public notice,")


@pytest.mark.slow
def test_ratings_think_little_and_a_cut_off_reply_gets_real_room(office, standin):
    standin.script = lambda seen: Cut("") if len(standin.calls) == 2 else panel.amending(seen)
    order = {"procedure": "consensus", "settings": {"concurrency": 1, "agents": 3, "readers": 1}}
    ModelProfile.objects.update(window=200_000)
    job = office.run(**order).job
    assert (job.status, job.failed) == ("finished", 0)
    efforts = {panel.kind(seen): seen.body["reasoning_effort"] for seen in standin.calls}
    assert (efforts["rate"], efforts["summarise"]) == ("low", "medium")
    [again] = [seen for seen in standin.calls if "was cut off" in seen.text]
    assert again.body["max_tokens"] > 3 * standin.calls[1].body["max_tokens"]


def test_the_estimate_counts_thinking(office, standin):
    bill, costs = office.bill(), []
    for thinking in ("none", "low", "high"):
        ModelProfile.objects.update(thinking=thinking, input_price=1, output_price=5)
        costs.append(plan_run(bill, choose(office.workspace, RunRequest(model="claude-haiku"))).forecast.cost)
    assert costs[0][0] == costs[1][0] < costs[2][0]
    assert costs[0][1] < costs[1][1] < costs[2][1]


def test_each_provider_has_its_own_shortest_cached_opening():
    models = [
        "anthropic:claude-haiku-5-5",
        "openai:gpt-5.4",
        "gemini:gemini-3.8-flash",
        "anthropic:claude-haiku-4-5",
    ]
    assert [shortest_cached(ModelSpec(*name.split(":"))) // 4 for name in models] == [
        512,
        1_024,
        4_096,
        4_096,
    ]


LONG = {"procedure": "consensus", "settings": {"agents": 3, "readers": 1, "provisions": 1, "concurrency": 1}}


@pytest.mark.slow
def test_an_answer_to_a_prompt_that_the_server_cut_is_no_answer(office, standin):
    standin.keeps = 2_050
    run = office.run(bill_of(office, [40] * 5), **LONG)
    assert (run.job.status, run.job.answered) == ("paused", 0)
    assert "cut a prompt short: it read 2,050 tokens" in run.job.reason
    assert run.job.input_tokens == 2_050

    standin.keeps = None
    resume_job(office.analyst, run.job)
    assert office.work(run).job.status == "finished"


@pytest.mark.slow
@pytest.mark.parametrize("says_why", [False, True])
def test_a_run_whose_prompts_do_not_fit_can_go_on_with_shorter_ones(office, standin, says_why):
    if says_why:
        standin.script = lambda seen: (
            Fault("too_long") if len(seen.text) > 4 * 8_192 else panel.amending(seen)
        )
    else:
        standin.keeps = 2_050
    run = office.run(bill_of(office, [40] * 10), **LONG)
    assert (run.job.status, run.job.failed) == ("paused", 0)
    assert "context window" in run.job.reason
    fork = office.work(continue_run(office.analyst, run))
    assert (fork.job.status, fork.job.failed) == ("finished", 0)
    assert fork.job.specs["cheap"].window == (8_192 if says_why else 2_050)
    assert fork.outcome.coverage.examined == 10


def ollama(standin):
    loaded = []
    standin.pages["/api/ps"] = lambda _: {
        "models": [{"name": name, "context_length": 4_096} for name in loaded]
    }
    standin.pages["/api/generate"] = lambda body: loaded.append(body["model"]) or {"done": True}


def vllm(standin):
    standin.pages["/v1/models"] = {
        "data": [{"id": "other", "max_model_len": 99}, {"id": "test", "max_model_len": 4_096}]
    }


def llama_cpp(standin):
    standin.pages["/v1/models"] = {"data": [{"id": "test"}]}
    standin.pages["/props"] = {"default_generation_settings": {"n_ctx": 4_096}}


@pytest.mark.slow
@pytest.mark.parametrize("server", [ollama, vllm, llama_cpp])
def test_prompts_are_sized_to_the_window_that_the_server_says_it_has(office, standin, server):
    server(standin)
    standin.keeps = 4_096
    run = office.run(bill_of(office, [40] * 5), **LONG)
    assert (run.job.status, run.job.specs["strong"].window) == ("finished", 4_096)
    assert all(len(seen.text) // 4 + seen.body["max_tokens"] <= 4_096 for seen in standin.calls)


def test_a_question_that_does_not_fit_fails_and_holds_nothing_up(office, standin):
    call = office.run().job.calls.exclude(speaker="").first()
    standin.script = lambda seen: Fault("too_long")
    job = office.work(ask_afterwards(office.analyst, call, "Why?")).job
    assert (job.status, "context window" in job.reason) == ("failed", True)


def test_a_free_model_beside_a_paid_one_is_capped_at_what_the_notes_may_cost(office, standin):
    job = office.start(model="local", strong_model="claude-haiku").job
    assert 0 < job.max_cost < 0.1
