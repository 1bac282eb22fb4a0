import json

import pymupdf
import pytest
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.template.loader import render_to_string
from lxml import html

from apps.evidence.actions import add_record
from apps.exports.kinds import ExportKind
from apps.journal.actions import resume_job
from apps.runs.actions import cap_run
from apps.runs.plan import RunRequest, choose, plan_run
from apps.runs.results import result_json
from tests import panel
from tests.evidence import papers
from tests.exports.exporting import exported, squeezed, text_of
from tests.procedures import members

DUTCH = "tweede-kamer-2025"


@pytest.fixture
def plenary(office, standin):
    def start(preset="council", script=None, bill=None, model="openai:test", **settings):
        standin.script = lambda seen: (script and script(seen)) or members.debating(seen)
        return office.run(bill, procedure=preset, model=model, settings=settings)

    return start


@pytest.mark.slow
def test_the_dutch_house_sits_and_its_memo_lists_every_item(office, plenary, standin):
    run = plenary("plenary", chamber=DUTCH)
    result = result_json(run)
    assert (result["status"], len(result["seats"]), sum(result["seats"].values())) == ("finished", 15, 150)
    for vote in result["votes"]:
        assert vote["for"] == sum(result["seats"][p] for p, cast in vote["parties"].items() if cast == "for")
        assert vote["for"] + vote["against"] == 150
    assert {vote["outcome"] for vote in result["votes"]} == {"adopted", "rejected"}
    assert all("Write in Dutch" in seen.text for seen in standin.calls if members.kind(seen) == "speech")
    estimate = plan_run(
        run.print.bill,
        choose(office.workspace, RunRequest("plenary", model="openai:test", settings={"chamber": DUTCH})),
    ).estimate
    assert estimate.fewest_calls <= run.job.answered <= estimate.most_calls
    memo = text_of(*pymupdf.open(stream=exported(office, run, ExportKind.MEMO)))
    assert all(squeezed(item.formal or item.text) in memo for item in run.outcome.items)
    assert all(
        squeezed(words) in memo
        for words in ("A majority of all seats needs", "ontraden", "gaat over tot de orde")
    )
    assert b"PvdD" in exported(office, run, ExportKind.RATINGS)


@pytest.mark.slow
@pytest.mark.parametrize("model", ["anthropic:test", "gemini:test"])
def test_a_council_sits_on_every_provider_and_on_an_open_question(office, plenary, model):
    run = plenary(bill=office.bill(b"Should buses be free?", question=True), model=model)
    assert (run.job.status, run.job.failed, run.pool_name) == ("finished", 0, "A small city council")
    assert run.outcome.agreed_text


@pytest.mark.slow
def test_a_threshold_changes_who_sits_and_says_so(plenary):
    outcome = plenary("plenary", chamber=DUTCH, threshold=5, language="en", interruptions=0).outcome
    assert set(outcome.seats) == {"D66", "PVV", "VVD", "GroenLinks-PvdA", "CDA", "JA21"}
    assert (sum(outcome.seats.values()), outcome.language, outcome.bidding) == (150, "en", [])
    assert "and had 66" in outcome.notices[0]
    with pytest.raises(ValidationError, match="No party reaches a threshold of 30%"):
        plenary("plenary", chamber=DUTCH, threshold=30)


@pytest.mark.slow
def test_each_party_alone_sees_its_programme_and_its_own_votes(office, plenary, standin):
    secret = "The employer fee is a price that we would privately pay for {}."
    shelf = papers.shelve(
        office,
        "Parties",
        {
            "Programme.txt": (secret.format("Quince"), {"readers": ["Ratepayers"]}),
            "Deal.txt": (secret.format("Medlar"), {"readers": ["coalition"]}),
        },
    )
    record = "subject,Ratepayers,Labour and Green\nRaise the employer fee,against,for\nPlant trees,for,for\n"
    add_record(office.analyst, shelf, ContentFile(record.encode(), "votes.csv"), {}, "en")

    def indiscreet(seen):
        if members.kind(seen) == "speech" and "Quince" in seen.text:
            return members.debating(seen) | {"speech": secret.format("Quince")}
        return None

    run = plenary(script=indiscreet, collections="parties")

    def told(words):
        return {panel.persona(seen.text) for seen in standin.calls if words in seen.text}

    assert (told("Quince"), told("Medlar")) == ({"Ratepayers"}, {"Civic Centre", "Mayor"})
    assert (told("You voted against: Raise"), told("You voted for: Raise")) == (
        {"Ratepayers"},
        {"Labour and Green"},
    )
    assert not told("Plant trees")
    assert "[withheld]." in [each.text for each in run.outcome.transcript]


@pytest.mark.slow
def test_a_long_bill_is_read_on_request_and_only_what_was_read_can_be_amended(office, plenary):
    text = "".join(
        f"SEC. {n}. FEES.\n(a) {'The board shall publish each fee. ' * 40}\n" for n in range(1, 31)
    )
    run = plenary(bill=office.bill(text.encode()))
    assert "of the 30 provisions" in run.outcome.notices[0]
    for item in (each for each in run.outcome.items if each.kind == "amendment"):
        assert item.provision in [section for _, section, _ in run.job.calls.get(key=item.key).sources]


@pytest.mark.slow
def test_a_resumed_plenary_is_the_same_and_repeats_no_call(office, plenary, standin):
    whole, asked = plenary(), len(standin.calls)
    run = plenary(max_calls=9)
    while run.job.status == "paused":
        cap_run(office.analyst, run, {"max_calls": run.job.max_calls + 9})
        resume_job(office.analyst, run.job)
        run = office.work(run)
    assert (run.outcome, len(standin.calls)) == (whole.outcome, 2 * asked)


@pytest.mark.slow
def test_the_page_is_drawn_after_every_event_and_each_link_opens_its_call(office, plenary, client):
    run = plenary()
    events = list(run.job.events.order_by("seq").values_list("kind", "data"))
    for count in range(len(events) + 1):
        display = run.procedure.live(events[:count], "", None)["display"]
        drawn = render_to_string("plenary/live.html", {"display": display, "run": run, "job": run.job})
    assert (drawn.count("<circle"), display.record.items) == (15 + 3, run.outcome.items)
    client.force_login(office.analyst)
    page = html.fromstring(client.get(run.get_absolute_url()).text)
    assert len(page.xpath("//b[.='moved']")) == 2
    links = {link.get("href"): link.text for link in page.xpath("//a[@class='why']")}
    assert all(client.get(link).status_code == 200 for link in links)
    for link in (each for each, text in links.items() if text.isdigit()):
        assert json.loads(run.job.calls.get(key=link.partition("/calls/")[2]).reply)["urgency"] == int(
            links[link]
        )
