import json
import re

import pymupdf
import pytest
from django.core.exceptions import ValidationError

from apps.amendments.quotations import QuotationChecker
from apps.journal.actions import resume_job
from apps.llm.models import ModelProfile
from apps.personas.models import Pool
from apps.procedures.committee.counting import contradiction, count
from apps.procedures.committee.record import Ballot
from apps.runs.actions import cap_run
from apps.runs.plan import RunRequest, choose, plan_run
from apps.runs.results import result_json
from tests import panel
from tests.exports.exporting import exported
from tests.needs import real_bill
from tests.procedures import chair
from tests.standin.replies import Cut, Raw, Refusal

CRITERIA = ["Impact", "Fiscal Responsibility", "Sustainability"]
FILLER = "The board shall publish its reasons, and hear anyone who objects, before the fee applies. " * 8
LONG = "".join(
    f"SEC. {n}. LICENCE {n}.\n(a) {FILLER}\n(b) {'Ferrets need a permit.' if n == 57 else 'It is small.'}\n"
    for n in range(1, 121)
).encode()


@pytest.fixture
def sit(office, standin):
    standin.script = chair.deliberating

    def sit(bill=None, procedure="chicago-committee", **order):
        return office.run(bill, procedure=procedure, **{"pool": ""} | order)

    return sit


def sent(standin, kind, who=""):
    return [
        s.text for s in standin.calls if chair.kind(s) == kind and (not who or panel.persona(s.text) == who)
    ]


def but(kind, change, who=""):
    """The usual script, with some of its replies changed."""

    def script(seen):
        reply = chair.deliberating(seen)
        return (
            change(reply)
            if chair.kind(seen) == kind and (not who or panel.persona(seen.text) == who)
            else reply
        )

    return script


def small_model(office):
    limits = {"window": 4096, "max_output": 0}
    ModelProfile.objects.create(name="Small", slug="small", provider="openai", model="small", **limits)
    return "small"


@pytest.mark.slow
@pytest.mark.parametrize("provider", ["anthropic", "gemini", "openai"])
def test_fifteen_members_score_twice_and_their_conditions_become_amendments(sit, standin, provider):
    result = result_json(sit(model=f"{provider}:cheap", strong_model=f"{provider}:strong"))
    assert [each["bench"] for each in result["members"]] == ["expert"] * 7 + ["resident"] * 8
    assert [each["round"] for each in result["ballots"]] == [1] * 15 + [3] * 15
    assert all(list(each["scores"]) == CRITERIA for each in result["ballots"])
    assert [each["wave"] for each in result["speeches"]] == [1] * 15 + [2] * 15
    assert [each["sources"] for each in result["amendments"]] == [["condition/1"], ["condition/2"]]
    assert "names no provision" in result["synthesis"]["conditions"][2]["problem"]
    assert result["coverage"]["examined"] == result["coverage"]["sections"]
    strong = {chair.kind(seen) for seen in standin.calls if seen.model == "strong"}
    assert strong == {"briefing", "synthesis", None}
    assert sum(seen.model == "cheap" and bool(chair.kind(seen)) for seen in standin.calls) == 60


@pytest.mark.slow
def test_code_supplies_each_citation_and_marks_what_is_not_in_the_text(sit, standin):
    def inventing(reply):
        reply["scores"]["impact"]["reason"] = "It says “all parking is free for ever”."
        return reply

    standin.script = but("first", inventing)
    run = sit()
    passages = {each.id: each.text for section in run.print.read_sections() for each in section.passages}
    marks = [mark for ballot in run.outcome.ballots for mark in ballot.marks]
    assert all(passages[mark.cites.passage] == mark.cites.text for mark in marks)
    assert marks[0].reason.endswith("[quotation not found in the text].")


@pytest.mark.slow
def test_a_figure_in_the_summary_must_be_in_the_provision_it_names(office, sit, standin):
    points = [{"provision": tag, "point": "The fee is $1,500."} for tag in ("S1", "S2")]
    standin.script = but("briefing", lambda reply: reply | {"money": points})
    run = sit(office.bill(b"SEC. 1. FEE.\nThe fee is $1500.00 a year.\nSEC. 2. FINE.\nThe fine is $20.\n"))
    assert [each.text for each in run.outcome.briefing.money] == [
        "The fee is $1,500.",
        "The fee is $1,500 [figure not found in the text].",
    ]


@pytest.mark.slow
def test_round_one_is_alone_round_two_has_no_names_and_round_three_is_private(sit, standin):
    run = sit()
    names = [seat.name for seat in run.outcome.members]
    assert not any("Member " in text or "<remarks>\n" in text for text in sent(standin, "first"))
    for kind in ("speech", "reply", "final"):
        for text in sent(standin, kind):
            assert len(re.findall(r"^Member \d+: \d+, \d+, \d+$", text, re.M)) == 15
            assert [name for name in names if name in text] == [panel.persona(text)]
            assert "That is where I end" not in text
    assert [seat.number for seat in run.outcome.members] != list(range(1, 16))


@pytest.mark.slow
def test_members_argue_the_widest_disagreement_answer_others_and_remember_themselves(sit, standin):
    outcome = sit().outcome
    assert outcome.disagreements[0].criterion == "Fiscal Responsibility"
    first = {each.key: each for each in outcome.speeches if each.wave == 1}
    assert {each.criterion for each in first.values()} <= {each.criterion for each in outcome.disagreements}
    assert all(first[each.answers].member != each.member for each in outcome.speeches if each.wave == 2)
    own = next(seat.id for seat in outcome.members if seat.name == chair.MOVER)
    persona = sent(standin, "final", chair.MOVER)[0].partition("<persona>\n")[2]
    assert [each.member for each in outcome.speeches if each.text in persona] == [own, own]
    assert "You gave Impact 3, citing" in persona


@pytest.mark.slow
def test_the_page_and_the_memo_show_scores_sides_and_who_moved(office, sit, client):
    run = sit()
    client.force_login(office.analyst)
    page = client.get(run.get_absolute_url()).text
    pages = [
        " ".join(each.get_text().split()) for each in pymupdf.open(stream=exported(office, run, "memo.pdf"))
    ]
    for shown in (page, " ".join(pages)):
        assert "1 of 15 members changed a score" in shown
        assert "Impact 3 → 5" in shown
        assert "Most persuaded by" in shown
        assert "Experts, mean" in shown
        assert "Hold a referendum" in shown
    assert run.outcome.finding in pages[0]
    assert "Not reviewed by staff" in pages[0]
    ratings = exported(office, run, "ratings.csv").decode()
    assert ratings.count("Round 3,Impact") == 15


@pytest.mark.slow
def test_the_live_page_shows_a_meeting_part_way_and_it_resumes_without_asking_again(
    office, sit, standin, client
):
    run = sit(settings={"max_calls": 36, "confirmers": 0})
    client.force_login(office.analyst)
    page = client.get(run.get_absolute_url()).text
    assert (run.job.status, "The argument" in page, "Synthesis" in page) == ("paused", True, False)
    cap_run(office.analyst, run, {"max_calls": None})
    resume_job(office.analyst, run.job)
    assert office.work(run).job.status == "finished"
    assert len({seen.text for seen in standin.calls}) == len(standin.calls) == 71


@pytest.mark.slow
def test_a_long_bill_is_summarised_whole_and_members_look_it_up_in_every_round(office, sit, standin):
    standin.script = but("look-up", lambda reply: {"provisions": [], "search": "ferret permits"})
    run = sit(office.bill(LONG), model=small_model(office))
    summarised = " ".join(sent(standin, "briefing"))
    assert all(f"LICENCE {n}" in summarised for n in range(1, 121))
    assert (run.outcome.coverage.examined, run.outcome.coverage.sections) == (120, 120)
    assert all(turn.read == ["Section 57"] for turn in (*run.outcome.ballots, *run.outcome.speeches))
    assert all("Ferrets need a permit" in text for text in sent(standin, "final"))
    assert "looked up 1 of the 120 provisions" in run.outcome.notices[0]


@pytest.mark.slow
def test_no_prompt_outgrows_a_small_window_and_what_is_left_out_is_said(office, sit, standin):
    def wordy(seen):
        reply = chair.deliberating(seen)
        return reply | {"argument": "word " * 95 + reply["argument"][-12:]} if "argument" in reply else reply

    standin.script = wordy
    run = sit(office.bill(LONG), model=small_model(office), pool="general", settings={"residents": 20})
    assert max(len(seen.text) for seen in standin.calls) < 3.3 * 4096
    assert any("no room for all the others' remarks" in notice for notice in run.outcome.notices)


@pytest.mark.slow
def test_a_part_that_could_not_be_summarised_is_not_counted_as_examined(office, sit, standin):
    standin.script = lambda s: (
        Refusal() if "LICENCE 57" in s.text and chair.kind(s) == "briefing" else chair.deliberating(s)
    )
    coverage = sit(office.bill(LONG), model=small_model(office)).outcome.coverage
    assert all("in summary, but for" in text for text in sent(standin, "first"))
    assert any("Section 57" in title for title in coverage.not_examined)
    assert coverage.examined == 120 - len(coverage.not_examined)


@pytest.mark.slow
@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: Cut(text[:-30]),
        lambda text: Raw(text[:-2]),
        lambda text: Raw(text.replace('"score": 3', '"score": 3, "score": 9')),
        lambda text: Raw(f"{text} On reflection, make that a 9."),
        lambda text: Raw(text.replace('"score": 3', '"score": "3 or 4"')),
        lambda text: Raw(text.replace('"score": 3', '"score": 11')),
        lambda text: Raw(f"{text} Correction: Impact should be two."),
        lambda text: Raw(f"I cannot score this. Example format: {text}"),
        lambda text: Raw("I would give it about 5."),
    ],
)
def test_a_doubtful_reply_is_a_missing_answer_and_never_a_middle_score(sit, standin, spoil):
    standin.script = but("first", lambda reply: spoil(json.dumps(reply)), chair.MOVER)
    run = sit()
    assert [each.round for each in run.outcome.ballots if each.name == chair.MOVER] == [3]
    assert (len(run.outcome.missing), run.job.failed) == (1, 1)
    assert run.display.sides[1].means[0].scored == (7, 8)
    assert not run.display.movers


@pytest.mark.slow
def test_a_reply_whose_values_are_plain_is_salvaged_without_asking_again(sit, standin):
    def chatty(reply):
        return Raw(f"Here you are:\n```json\n{json.dumps(reply, indent=1)[:-2]},\n}}\n```")

    standin.script = but("first", chatty)
    assert (len(sit().outcome.ballots), len(sent(standin, "first"))) == (30, 15)


@pytest.mark.slow
def test_without_a_quorum_there_is_no_result(sit, standin):
    standin.script = lambda s: (
        Refusal()
        if chair.kind(s) == "final" and "resident" in panel.persona(s.text)
        else chair.deliberating(s)
    )
    job = sit().job
    assert job.status == "failed"
    assert job.reason.startswith("Round 3 had no quorum: only 7 of 15 members answered.")


@pytest.mark.slow
def test_a_failed_synthesis_leaves_the_count_and_says_so(office, sit, standin):
    standin.script = but("synthesis", lambda reply: Refusal())
    run = sit()
    assert (run.outcome.amendments, sum(run.outcome.synthesis.votes.values())) == ([], 15)
    assert "synthesis got no usable answer" in " ".join(run.outcome.notices)
    assert "Leave the text" not in pymupdf.open(stream=exported(office, run, "memo.pdf"))[0].get_text()


@pytest.mark.slow
def test_a_verdict_against_its_scores_is_flagged(office, sit, standin, client):
    standin.script = but("final", lambda reply: reply | {"verdict": "oppose"}, "Political strategist")
    run = sit()
    assert [each.name for each in run.outcome.ballots if each.contradiction] == ["Political strategist"]
    client.force_login(office.analyst)
    assert "contradicts scores" in client.get(run.get_absolute_url()).text
    assert contradiction("support", {"a": 2, "b": 4})
    assert not contradiction("support with conditions", {"a": 4})
    assert not contradiction(None, {"a": 1})


@pytest.mark.parametrize(
    ("verdicts", "seats", "expected"),
    [
        ("ssso", 4, "support"),
        ("sscoo", 5, "support with conditions"),
        ("scooo", 5, "oppose"),
        ("scoo", 4, "divided"),
        ("so-oo", 5, "oppose"),
        ("s----", 5, "undecided"),
        ("sscc", 5, "support with conditions"),
        ("ssoo", 5, "undecided"),
        ("ssss", 7, "support"),
        ("---", 3, "undecided"),
    ],
)
def test_the_recommendation_is_counted_and_silence_can_leave_it_undecided(verdicts, seats, expected):
    named = {"s": "support", "c": "support with conditions", "o": "oppose", "-": None}
    blank = {"key": "", "member": "", "name": "", "round": 3, "scores": {}, "marks": []}
    assert (
        count([Ballot(verdict=named[each], **blank) for each in verdicts], seats).recommendation == expected
    )


@pytest.mark.slow
def test_the_jury_preset_seats_only_the_experts_for_one_wave(sit, standin):
    outcome = sit(procedure="jury").outcome
    assert ({seat.bench for seat in outcome.members}, len(outcome.speeches)) == ({"expert"}, 7)


@pytest.mark.slow
def test_jury_residents_and_criteria_can_be_changed_and_later_edits_change_no_run(office, sit, standin):
    jury = Pool.objects.get(slug="policy-experts").copy_to(office.workspace)
    jury.personas.filter(name__contains="expert").delete()
    settings = {"jury": jury.slug, "residents": 4, "criteria": "Équité: who gains\r\n\r\nSafety"}
    run = office.start(procedure="chicago-committee", pool="chicago-adults", settings=settings)
    Pool.objects.all().delete()
    outcome = office.work(run).outcome
    assert [seat.bench for seat in outcome.members] == ["expert"] * 4 + ["resident"] * 4
    assert list(outcome.ballots[0].scores) == ["Équité", "Safety"]
    assert "Jury: Seven policy experts (copy)" in run.pool_source


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"criteria": "Cost\ncost: again"}, "given twice"),
        ({"criteria": "\n".join("abcdefg")}, "at most 6 criteria"),
        ({"jury": "nobody"}, "no jury called “nobody”"),
        ({"jury": "us-adults"}, "at most 20 members"),
        ({"residents": 9}, "only 8 personas"),
        ({"jury": "", "residents": 2}, "needs 3 members"),
    ],
)
def test_settings_that_cannot_work_are_refused_with_the_cause(office, standin, settings, cause):
    with pytest.raises(ValidationError, match=cause):
        choose(office.workspace, RunRequest(procedure="chicago-committee", settings=settings))


@pytest.mark.slow
def test_an_open_question_ends_with_an_agreed_text(office, sit, client):
    run = sit(office.bill(b"Should libraries open on Sundays?", question=True))
    client.force_login(office.analyst)
    assert run.outcome.agreed_text != run.outcome.starting_text
    assert "The agreed text" in client.get(run.get_absolute_url()).text
    assert exported(office, run, "memo.pdf").startswith(b"%PDF")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["chicago-so2016-64-parking-ordinance.pdf", "us-hr8752-dhs-approps-rh.pdf"])
def test_on_real_bills_the_calls_are_within_the_estimate(office, sit, name):
    bill = office.bill(real_bill(name).read_bytes(), name)
    estimate = plan_run(
        bill, choose(office.workspace, RunRequest("chicago-committee", model="openai:test"))
    ).estimate
    run = sit(bill)
    assert estimate.fewest_calls <= run.job.sent <= estimate.most_calls
    assert (len(run.outcome.amendments), run.outcome.coverage.not_examined) == (2, [])


@pytest.mark.slow
def test_a_sum_that_a_member_invents_is_marked_and_does_not_vouch_for_the_synthesis(sit, standin):
    def script(seen):
        reply = chair.deliberating(seen)
        if chair.kind(seen) == "final":
            reply |= {"reason": "It costs $987 million.", "condition": "Cap it at $4,321."}
        elif chair.kind(seen) == "synthesis":
            reply["consensus"][0]["point"] = "It costs $987 million."
            reply["conditions"][0]["point"] = "Cap it at $4,321."
        return reply

    standin.script = script
    outcome = sit().outcome
    marked = "It costs $987 million [figure not found in the text]."
    assert (outcome.ballots[-1].reason, outcome.synthesis.consensus[0].text) == (marked, marked)
    assert outcome.synthesis.conditions[0].text == "Cap it at $4,321."


@pytest.mark.parametrize(
    ("claim", "found"),
    [
        ("$5 million", True),
        ("$1.5 million", True),
        ("10 days", True),
        ("$5 billion", False),
        ("30%", False),
        ("$30", False),
    ],
)
def test_a_figure_is_checked_by_its_value_and_its_unit(claim, found):
    text = QuotationChecker(["Pay $5 million under section 30, and $1,520,000 within ten days."])
    assert (text.check_figures(claim) == claim) == found
