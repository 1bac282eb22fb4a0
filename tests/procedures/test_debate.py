import json
import re
import zlib

import pymupdf
import pytest
from django.core.exceptions import ValidationError
from django.template.loader import render_to_string
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from apps.exports.kinds import ExportKind
from apps.journal.actions import resume_job
from apps.llm.interface import CHARACTERS_A_TOKEN
from apps.llm.marks import MARK
from apps.llm.models import ModelProfile
from apps.procedures.debate.negotiation_rules import NegotiationState
from apps.procedures.debate.record import NegotiationTurn
from apps.procedures.debate.sizes import LONGEST_PROMPT, sizes_for
from apps.procedures.shared.room import prompt_room
from apps.runs.actions import cap_run
from apps.runs.plan import RunRequest, choose, plan_run
from apps.runs.results import result_json
from tests.evidence import papers
from tests.evidence.papers import SECRET
from tests.exports.exporting import exported, squeezed, text_of
from tests.procedures import debaters
from tests.procedures.debaters import DEMOCRAT, LIBERAL, QUESTION, kind, listed, offered, step, who
from tests.standin import tavily as pages
from tests.standin.replies import Http, Raw, Refusal


@pytest.fixture
def debate(office, standin):
    def start(script=None, bill=None, work=True, model="openai:test", **settings):
        standin.script = lambda seen: (script and script(seen)) or debaters.debating(seen)
        run = office.start(bill, procedure="debate", pool="opposed-pair", model=model, settings=settings)
        return office.work(run) if work else run

    return start


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr("apps.evidence.web.WAITS", (0, 0))


def issue(office):
    return office.bill(b"What should we do about night buses?", question=True)


def actions(run):
    return [turn.action for turn in run.outcome.turns]


@pytest.mark.slow
@pytest.mark.parametrize("model", ["openai:test", "anthropic:test", "gemini:test"])
def test_an_agreement_on_a_bill_becomes_amendments_and_a_memo(office, debate, model):
    papers.transport(office)
    run = debate(collections="transport", model=model)
    result = result_json(run)
    assert (result["status"], result["outcome"]) == ("finished", "agreement")
    assert actions(run) == ["propose", "propose", "confirm", "confirm"]
    assert {turn["side"] for turn in result["turns"] if turn["action"] == "confirm"} == {"p1", "p2"}
    assert [each["position"] for each in result["theses"]] == [
        each["position"] for each in debaters.SAYS.values()
    ]
    assert [(bool(e["question"]), bool(e["answer"])) for e in result["crossfire"]] == [(True, True)] * 2
    assert {source for each in result["amendments"] for source in each["sources"]} == {"term/1", "term/2"}
    assert not any(claim.unsupported for thesis in run.outcome.theses for claim in thesis.evidence)
    assert result["calls"]["answered"] == run.job.calls.filter(tool="").count() == result["usage"]["calls"]
    memo = pymupdf.open(stream=exported(office, run, ExportKind.MEMO))
    assert squeezed("Agreement: both sides confirmed") in text_of(memo[0])
    assert squeezed("Government or legislature: +65") in text_of(*memo)


@pytest.mark.slow
def test_the_estimate_brackets_the_calls(office, debate):
    papers.transport(office)
    run = debate(collections="transport")
    plan = plan_run(
        run.print.bill,
        choose(office.workspace, RunRequest("debate", model="openai:test", settings=run.stored_settings)),
    )
    assert plan.estimate.fewest_calls <= run.job.answered <= plan.estimate.most_calls


@pytest.mark.slow
def test_an_issue_with_typed_personas_ends_in_no_deal_with_the_differences(office, debate, client):
    def stubborn(seen):
        return kind(seen) == "turn" and "deny" in offered(seen) and step("deny", words="No.")

    run = debate(stubborn, issue(office), turns=5, first="Green", first_ideology="You put the climate first.")
    outcome = run.outcome
    assert [side.name for side in outcome.sides] == ["Green", DEMOCRAT]
    assert (outcome.outcome, outcome.amendments, outcome.finding) == ("no_deal", [], "No deal after 5 turns.")
    assert [each.issue for each in outcome.differences] == ["The fee"]
    assert all(claim.problem == "It cites no source." for each in outcome.theses for claim in each.evidence)
    client.force_login(office.analyst)
    page = client.get(run.get_absolute_url()).text
    assert "Compare its speeches" in page
    assert "What still divides them" in page
    assert "Proposed amendments" not in page
    assert (
        "You put the climate first."
        in client.get(reverse("call", args=[run.pk, "research/first/position"])).text
    )
    assert squeezed("It must fall.") in text_of(*pymupdf.open(stream=exported(office, run, ExportKind.MEMO)))


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"first": "Nobody"}, "nobody called “Nobody”"),
        ({"second_ideology": "You agree."}, "Give the second side a name"),
        ({"first": LIBERAL, "second": LIBERAL.upper()}, "different names"),
        ({"web": True}, "TAVILY_API_KEY is not set"),
        ({"collections": "lost"}, "no collection called “lost”"),
    ],
)
def test_settings_that_cannot_work_are_refused_with_the_cause(debate, settings, problem):
    with pytest.raises(ValidationError, match=problem):
        debate(**settings)


@pytest.mark.slow
def test_staff_may_edit_the_question_before_it_goes_on(office, debate, client, standin):
    run = debate(edit_question=True)
    assert (run.job.status, result_json(run)["waiting_for"]) == ("paused", "question")
    client.force_login(office.analyst)
    assert QUESTION in html.fromstring(client.get(run.get_absolute_url()).text).xpath("//textarea")[0].text
    asked = len(standin.calls)
    client.post(reverse("answer", args=[run.pk]), {"question": "Should night buses be <b>free</b>?"})
    run = office.work(run)
    assert (run.outcome.question, run.outcome.framed_by) == ("Should night buses be <b>free</b>?", "staff")
    assert not any(QUESTION in seen.text for seen in standin.calls[asked:])
    late = client.post(reverse("answer", args=[run.pk]), {"question": "Too late?"}, follow=True)
    assert "not waiting for anything" in late.text
    assert "<b>free" not in late.text


@pytest.mark.slow
def test_resuming_accepts_the_question_as_framed(office, debate):
    run = debate(edit_question=True)
    resume_job(office.analyst, run.job)
    assert office.work(run).outcome.question == QUESTION


@pytest.mark.slow
def test_a_resumed_debate_repeats_no_call_and_no_search(office, debate, standin, tavily):
    papers.transport(office)
    whole = debate(collections="transport", web=True)
    asked, searched = len(standin.calls), len(tavily.calls)
    run = debate(collections="transport", web=True, max_calls=7)
    while run.job.status == "paused":
        cap_run(office.analyst, run, {"max_calls": run.job.max_calls + 7})
        resume_job(office.analyst, run.job)
        run = office.work(run)
    assert run.outcome == whole.outcome
    assert (len(standin.calls), len(tavily.calls)) == (2 * asked, 2 * searched)


@pytest.mark.slow
def test_a_restricted_document_never_reaches_the_other_side_even_if_its_reader_blurts_it(
    office, debate, standin
):
    papers.transport(office)
    blurted = f"Our {SECRET} survey found that small shops would cut weekend hours to pay the fee."

    def indiscreet(seen):
        name = kind(seen)
        if "names or copies a source" in seen.text:
            return None
        if name == "research" and who(seen) == DEMOCRAT and not listed(seen):
            return step("search_library", query="shopkeepers members privately settle survey")
        if "<persona>\n" not in seen.text or who(seen) != LIBERAL:
            return None
        if name == "evidence":
            tag = next(tag for tag, text in debaters.passages(seen).items() if SECRET in text)
            return {name: [{"passage": tag, "quotation": blurted, "claim": blurted}]}
        if name == "turn" and "propose" in offered(seen) and "confirm" not in offered(seen):
            return step("propose", terms=[blurted], words=blurted.upper())
        if name in ("position", "reasoning", "response"):
            return {name: f"The Shop Guild told me: {blurted}"}
        return name in ("objections", "red_lines", "questions") and {name: [blurted]}

    run = debate(indiscreet, collections="transport")
    assert run.job.status == "finished"
    told = [
        seen.text
        for seen in standin.calls
        if SECRET.lower() in seen.text.lower() or "Shop Guild" in seen.text
    ]
    assert len(told) > 3
    assert all(LIBERAL in text and DEMOCRAT not in text for text in told)
    assert not any(SECRET in call.reply for call in run.job.calls.filter(speaker="p2"))
    assert run.outcome.theses[0].evidence[0].quotation == blurted  # for staff
    assert any("[withheld]" in each for each in run.outcome.notices)
    demands = [*run.outcome.theses[0].red_lines, *(term for turn in run.outcome.turns for term in turn.terms)]
    assert len(demands) > 2
    assert not any("withheld" in each for each in demands)


@pytest.mark.slow
def test_neither_side_hears_of_the_other_before_the_crossfire(office, debate):
    papers.transport(office)
    run = debate(collections="transport")
    for side, other in (("p1", DEMOCRAT), ("p2", LIBERAL)):
        says = debaters.SAYS[other]
        research = " ".join(
            call.shared + call.task for call in run.job.calls.filter(key__startswith=f"research/{side}")
        )
        assert not any(words in research for words in (other, says["query"], says["position"]))
        assert says["position"] in run.job.calls.get(key=f"crossfire/{side}/questions").task
    assert "search_" not in " ".join(
        run.job.calls.filter(key__startswith="crossfire").values_list("task", flat=True)
    )


@pytest.mark.slow
def test_invented_quotations_and_unsupported_claims_are_marked(office, debate, client):
    papers.transport(office)
    true = "Enforcement would cost $900,000 a year"

    def inventive(seen):
        match kind(seen):
            case "research" if not listed(seen):
                return step("search_library", query="permit enforcement")
            case "evidence":
                tag = next(tag for tag, text in debaters.passages(seen).items() if true in text)
                claims = [
                    (true, "It is costly."),
                    ("Enforcement would ... be a household", "It is free."),
                    ("... ... ...", "Yes."),
                ]
                claims += [(true, "It would cost $9 million."), (true, "Buses are red.")]
                return {"evidence": [{"passage": tag, "quotation": q, "claim": claim} for q, claim in claims]}
            case "borne_out" if "Buses are red" in seen.text:
                return {"reason": "It is silent on that.", "borne_out": False}
            case "response":
                return {"response": f"It says “{true}” and “nobody minds the fine”."}
        return None

    run = debate(inventive, collections="transport")
    problems = [claim.problem for claim in run.outcome.theses[0].evidence]
    for problem, cause in zip(
        problems, ("^$", "not in the source", "too little", "a figure", "bear this out"), strict=True
    ):
        assert re.search(cause, problem)
    assert run.outcome.crossfire[0].answer == f"It says “{true}” and “nobody minds the fine”{MARK}."
    disclosed = run.job.calls.get(key="crossfire/p2/questions").task
    assert "It is free. (unsupported)" in disclosed
    assert "be a household" not in disclosed
    client.force_login(office.analyst)
    page = html.fromstring(client.get(run.get_absolute_url()).text)
    assert len(page.xpath("//b[.='unsupported']")) == 8
    assert "Enforcement would ... be a household" in page.xpath("//del/text()")


@pytest.mark.slow
@pytest.mark.parametrize("window", [4_096, 8_000, 16_000, 200_000])
def test_no_prompt_passes_its_budget_in_20_turns_over_100_sources(office, debate, standin, window):
    """Every reply is as long as it may be, full of marks, and every fifth has to be asked for again."""
    sizes = sizes_for(window)
    ModelProfile.objects.create(slug="sized", name="Sized", provider="openai", model="test", window=window)
    filler = "The council weighed the matter at length and reached no view. " * 10
    text = "\n\n".join(
        f"Section {n}. Finding {n}.\nTopic{n // 10} is discussed. {filler}" for n in range(1, 111)
    )
    about = {"title": "T" * 150, "publisher": "P" * 100}
    papers.shelve(office, "Heap", {"heap.txt": (text, about)})

    def fill(node, root, name):
        node = root["$defs"][node["$ref"].rpartition("/")[2]] if "$ref" in node else node
        node = node.get("anyOf", [node])[0] | {
            "description": node.get("description") or node.get("anyOf", [{}])[0].get("description", "")
        }
        if "properties" in node:
            return {key: fill(each, root, key) for key, each in node["properties"].items()}
        if "items" in node:
            return [fill(node["items"], root, f"{name}{n}") for n in range(node["maxItems"])]
        if "enum" in node or node["type"] == "boolean":
            return node.get("enum", [True])[0]
        most = int(re.search(r"At most (\d+)", node["description"])[1])
        return f"{name} {'“odd” $7 ' * most}"[:most]

    def wordy(seen):
        if zlib.crc32(seen.text.encode()) % 5 == 0 and "could not be used" not in seen.text:
            return {"reason": 1, "step": {"do": "x" * 5_000}}
        if kind(seen) not in ("research", "turn"):
            return None if kind(seen) == "new_text" else fill(seen.schema, seen.schema, "")
        options = {
            each["properties"]["do"]["enum"][0]: each
            for each in seen.schema["properties"]["step"].get("anyOf", [seen.schema["properties"]["step"]])
        }
        if rounds := re.search(r"You have (\d+) tool", seen.text):
            return step("search_library", query=f"Topic{rounds[1]} {'z' * 200}"[:200])
        steps = int(re.search(r"Steps left in this turn: (\d+)", seen.text)[1])
        if steps > 9:
            return (
                step("list")
                if "list" in options and steps == 11
                else step("fetch", id=listed(seen)[steps % len(listed(seen))])
            )
        return {
            "reason": "So.",
            "step": fill(options.get("confirm") or options.get("propose") or options["message"], {}, ""),
        }

    persona = {
        f"{side}{part}": letter * size
        for side, letter in (("first", "A"), ("second", "B"))
        for part, size in (("", 100), ("_ideology", 1_500))
    }
    run = debate(wordy, model="sized", collections="heap", turns=20, hits=10, questions=5, **persona)
    assert (len(run.outcome.turns), run.job.failed) == (20, 0)
    for side in ("first", "second"):
        searches = run.job.calls.filter(tool="library search", speaker=side)
        assert (
            len({each["address"] for call in searches for each in json.loads(call.reply)["passages"]}) == 100
        )
    assert any(turn.crossed for turn in run.outcome.turns)
    for call in run.job.calls.filter(tool="").exclude(key__startswith="briefing"):
        length, repair = len(call.system + call.shared + call.task), call.key.endswith("repair")
        assert repair or length <= prompt_room(window, sizes.reply_tokens, LONGEST_PROMPT), call.key
        assert length <= min(LONGEST_PROMPT, (window - 1.5 * sizes.reply_tokens) * CHARACTERS_A_TOKEN), (
            call.key
        )


@pytest.mark.slow
def test_a_debate_ends_properly_when_a_third_of_replies_are_malformed(office, debate, standin):
    papers.transport(office)

    def flaky(seen):
        dice = zlib.crc32(f"{len(standin.calls) * (kind(seen) == 'turn')}{seen.text}".encode())
        if dice % 3 == 0:
            return Raw('{"reason": "I conf')
        return kind(seen) == "turn" and "deny" in offered(seen) and step("deny", words="No.")

    run = debate(flaky, collections="transport", turns=40)
    bad = run.job.calls.filter(outcome__in=("malformed", "unusable")).count()
    assert 0.25 < bad / len(standin.calls) < 0.42
    assert (run.job.status, run.outcome.outcome, len(run.outcome.turns)) == ("finished", "no_deal", 40)
    assert any(turn.retried and turn.action != "pass" for turn in run.outcome.turns)


@pytest.mark.slow
@pytest.mark.parametrize("bad", [Raw("Yes, I confirm!"), Refusal(), step("confirm")])
def test_a_malformed_turn_is_retried_with_less_and_is_then_a_pass(office, debate, bad):
    papers.transport(office)

    def script(seen):
        if kind(seen) != "turn" or "Turns left for both sides: 5." not in seen.text:
            return None
        return step("fetch", id="T1") if re.search(r"Steps left in this turn: [2-6]\.", seen.text) else bad

    run = debate(script, collections="transport", turns=6)
    assert actions(run)[:3] == ["propose", "pass", "propose"]
    first, retry = (run.job.calls.get(key=f"negotiation/turn2/{way}step1").task for way in ("", "retry/"))
    assert all(words in first for words in ("[R1]", "[X]", "Steps left in this turn: 12."))
    assert not any(words in retry for words in ("[R1]", "[X]"))
    assert run.outcome.turns[1].key == "negotiation/turn2/retry/step6"
    assert "confirmed by nobody yet" in run.job.calls.get(key="negotiation/turn3/step1").task


@pytest.mark.slow
def test_a_side_that_never_answers_makes_no_result(debate):
    run = debate(lambda seen: kind(seen) == "turn" and who(seen) == LIBERAL and Refusal())
    assert (run.job.status, run.outcome) == ("failed", None)
    assert f"{LIBERAL} gave no usable turn" in run.job.reason


def test_terms_that_cross_a_red_line_are_struck_though_both_confirmed(debate):
    def strict(seen):
        return (
            kind(seen) == "crossed" and "higher fare" in seen.text and {"reason": "It does.", "crossed": True}
        )

    run = debate(strict, turns=6)
    assert (run.outcome.outcome, run.outcome.terms) == ("no_deal", [])
    assert [check.side for check in run.outcome.turns[3].crossed] == ["p2"]
    assert "The clerk struck the terms" in run.job.calls.get(key="negotiation/turn5/step1").task


@pytest.mark.slow
def test_a_red_line_that_could_not_be_checked_is_not_called_kept(debate):
    run = debate(lambda seen: kind(seen) == "crossed" and "higher fare" in seen.text and Refusal())
    assert "1 of the 2 red lines could not be checked" in run.outcome.finding


@pytest.mark.slow
def test_a_claim_that_no_model_could_check_is_not_counted_as_supported(office, debate):
    papers.transport(office)
    run = debate(lambda seen: kind(seen) == "borne_out" and Refusal(), collections="transport")
    assert [column.supported for column in run.display.columns] == [0, 0]
    assert any("4 of the 4 claims quote truly" in notice for notice in run.outcome.notices)


@given(st.lists(st.integers(0, 9), max_size=12))
def test_only_two_confirmations_of_the_same_terms_make_an_agreement(dice):
    table = NegotiationState(len(dice))
    for number, die in enumerate(dice, 1):
        if table.agreed:
            break
        moves = [*table.moves("ab"[number % 2]), "pass"]
        table.take(
            NegotiationTurn(number=number, key="", side="ab"[number % 2], action=moves[die % len(moves)])
        )
    changes = [turn for turn in table.turns if turn.action in ("propose", "deny")]
    since = table.turns[changes[-1].number :] if changes and changes[-1].action == "propose" else []
    assert table.agreed == ({turn.side for turn in since if turn.action == "confirm"} == {"a", "b"})


@pytest.mark.slow
def test_the_web_is_searched_and_read_only_through_tavily(office, debate, tavily):
    papers.transport(office)
    run = debate(web=True, collections="transport")
    returned = {pages.result(says["query"], n)["url"] for says in debaters.SAYS.values() for n in range(5)}
    extracted = [url for path, body in tavily.calls if path == "/extract" for url in body["urls"]]
    assert len(extracted) == 2
    assert set(extracted) <= returned
    assert any(pages.BURIED in each.text for each in run.outcome.passages)
    official = next(each for each in run.outcome.passages if each.publisher == "transport.gov")
    kind_, dated, backed = official.credibility.reasons
    assert (kind_.points, "2025" in dated.words, backed.points) == (65, True, 20)
    assert "Budget Office" in backed.words
    assert official.credibility.score == min(100, kind_.points + dated.points + backed.points)


@pytest.mark.slow
def test_no_wording_of_the_bill_leaves_in_a_query_and_no_odd_address_becomes_a_link(debate, tavily):
    tavily.results = [
        {"url": url, "title": "<i>x", "content": "Words."}
        for url in ("javascript:alert(1)", "/admin/", "https://a.org/")
    ]

    def leaky(seen):
        copied = "costs: a person who parks overnight without a permit shall pay"
        return kind(seen) == "research" and not listed(seen) and step("search_web", query=copied)

    run = debate(leaky, web=True, rounds=1)
    assert [body["query"] for _, body in tavily.calls] == ["costs:"] * 2
    assert {each.address for each in run.outcome.passages} == {"https://a.org/"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("drop", "could not be reached"),
        (Http(503, "Down"), "status 503"),
        (Http(401, {}), "refused the key"),
        (Http(432, {}), "limit is used up"),
        (Http(200, "<html>"), "not in its usual form"),
    ],
)
def test_a_debate_ends_properly_when_the_search_service_is_down(office, debate, tavily, fault, cause):
    tavily.fault = fault

    def insistent(seen):
        return (
            kind(seen) == "research" and "search_web" in offered(seen) and step("search_web", query="buses")
        )

    run = debate(insistent, web=True)
    assert (run.job.status, run.outcome.outcome, run.job.failed) == ("finished", "agreement", 0)
    assert run.job.calls.filter(tool="web search", outcome="failed").count() == 4
    assert any(cause in notice for notice in run.outcome.notices)
    assert pages.KEY not in json.dumps(result_json(run))


@pytest.mark.slow
def test_every_link_on_the_page_opens_and_a_tool_shows_its_whole_result(office, debate, client):
    papers.transport(office)
    run = debate(collections="transport")
    client.force_login(office.analyst)
    links = html.fromstring(client.get(run.get_absolute_url()).text).xpath("//div[@class='debate']//a/@href")
    assert sum("/calls/" in link for link in links) > 25
    assert all(client.get(link).status_code == 200 for link in set(links) if link[0] == "/")
    assert "Fiscal note" in client.get(reverse("call", args=[run.pk, "research/p2/evidence"])).text
    tool = run.job.calls.filter(tool="library search", speaker="p2").get()
    assert "ridership doubled" in client.get(reverse("call", args=[run.pk, tool.key])).text


@pytest.mark.slow
def test_the_page_can_be_drawn_after_every_event(office, debate):
    papers.transport(office)
    run = debate(collections="transport")
    events = list(run.job.events.order_by("seq").values_list("kind", "data"))
    displays = [run.procedure.live(events[:n], "", None)["display"] for n in range(len(events) + 1)]
    for display in displays:
        assert "Negotiation" in render_to_string(
            "debate/live.html", {"display": display, "run": run, "job": run.job}
        )
    assert list(dict.fromkeys(display.stage for display in displays)) == [1, 2, 3, 4]
    assert [each.thesis for each in displays[-1].columns] == run.outcome.theses
