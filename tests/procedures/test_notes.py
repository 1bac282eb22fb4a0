"""Impact notes: who writes them, who reads them, and how staff correct one."""

import pytest
from django.urls import reverse

from apps.accuracy.fitness.cases import text_of
from apps.accuracy.fitness.statutes import passage_of
from apps.amendments.draft import Draft, DraftChange
from apps.desk.models import Retest
from apps.llm.marks import FIGURE_MARK
from apps.procedures.shared.proposals import proposal_type
from apps.procedures.shared.showing import plain_text, tagged_text
from apps.runs.models import Run
from tests import panel
from tests.needs import real_bill
from tests.pages import review_and_start
from tests.procedures import libel, scripts
from tests.standin.replies import Refusal


def calls_of(standin, field):
    return [call for call in standin.calls if field in call.schema["properties"]]


def test_each_text_and_change_gets_one_blind_note_and_each_rating_names_its_baseline(office, standin):
    run = office.run(settings={"max_rounds": 1}, strong_model="openai:strong")
    notes = calls_of(standin, "instead")
    assert {call.model for call in notes} == {"strong"}
    assert len({call.text for call in notes}) == len(notes)
    assert len(notes) == len(run.outcome.first_reading) + len(run.outcome.rounds[0].candidates) - 1
    assert not [call for call in notes if "<persona>\n" in call.text or "needs more room" in call.text]
    for call in calls_of(standin, "rating"):
        assert "Employers lose (slight, by " in call.text
        baseline = "the text as it stands" if panel.proposal(call.text) else "current law"
        assert f"Against {baseline}, would" in call.text


def test_a_proposal_scores_the_raters_view_of_the_text_plus_their_view_of_the_change(office, standin):
    (round_,) = office.run(settings={"max_rounds": 1}).outcome.rounds
    of_the_text = {each.rater: each.value for each in round_.unchanged.ratings}
    assert round_.chosen.author
    for rating in round_.chosen.ratings:
        assert rating.value == pytest.approx(of_the_text[rating.rater] + rating.change)


def test_an_invented_figure_is_marked_and_a_missing_note_is_reported(office, standin):
    def script(seen):
        if panel.kind(seen) != "note":
            return panel.amending(seen)
        return Refusal() if "<proposal>\n" in seen.text else panel.NOTE | {"instead": "It costs $987,654."}

    standin.script = script
    run = office.run(settings={"max_rounds": 1})
    assert {each.data["instead"] for each in run.job.events.filter(kind="note")} == {
        f"It costs $987,654{FIGURE_MARK}."
    }
    assert any("impact notes got no usable answer" in each for each in run.outcome.notices)
    assert run.outcome.amendments


@pytest.mark.slow
@pytest.mark.parametrize("name", scripts.SCRIPTS)
def test_every_procedure_shows_the_notes_and_what_the_print_strikes(office, standin, name):
    standin.script = scripts.SCRIPTS[name]
    florida = real_bill("us-fl-hb991-defamation.pdf")
    run = office.work(scripts.start(office, name, office.bill(florida.read_bytes(), florida.name)))
    assert run.job.status == "finished"
    assert [call for call in standin.calls if "<persona>\n" in call.text and "It sets a duty" in call.text]
    showing = [call.text for call in standin.calls if "party reasonable attorney" in call.text]
    assert showing
    assert all("[struck: prevailing]" in text or "of the text: prevailing" in text for text in showing)


def test_an_amended_version_is_marked_against_current_law_as_a_print_would_be():
    text = text_of(
        "An act", [passage_of(1, "The toll is [-$9-] {+$3+} a day."), passage_of(2, "Buses pay nothing.")]
    )
    printed = Draft.of(text.provisions[0])
    amended = printed.apply(DraftChange("rewrite", 0, "The toll is $5 a day."), "").apply(
        DraftChange("strike", 1), ""
    )
    assert "The toll is [struck: $9] [new: $3] a day.\nBuses pay nothing." in plain_text(text, [printed])
    assert "The toll is [struck: $9] [new: $5] a day.\n[struck: Buses pay nothing.]" in plain_text(
        text, [amended]
    )


TOLLS = ("The toll is [-$9-] {+$3+} a day.", "Buses pay nothing.", "{+Taxis pay double.+}")


def tolls():
    text = text_of("An act", [passage_of(number, each) for number, each in enumerate(TOLLS, 1)])
    return text, Draft.of(text.provisions[0])


def test_one_who_may_rewrite_a_passage_is_told_where_each_mark_is():
    shown = tagged_text(*tolls())
    assert "In P1, after “The toll is”, the print marks these words as new: $3" in shown
    assert "The print marks all of P3 as new" in shown


def test_a_model_that_strikes_a_passage_takes_it_out_of_the_bill_and_repeals_nothing():
    _, printed = tolls()

    def struck(tag):
        reply = proposal_type(printed)(reason="It is bad.", passage=tag, action="strike", new_text="")
        return printed.apply(reply.change, "").text

    assert struck("P1") == "The toll is $9 a day.\nBuses pay nothing.\nTaxis pay double."
    assert struck("P3") == "The toll is $3 a day.\nBuses pay nothing."
    with pytest.raises(ValueError, match="repeal current law"):
        struck("P2")


@pytest.mark.slow
def test_the_note_on_an_amended_text_starts_from_the_note_on_the_print(office, standin):
    libel.run(office, standin)
    amended = [call.text for call in calls_of(standin, "instead") if "What has changed since" in call.text]
    assert amended
    assert all(f"Now: {panel.NOTE['now']}" in text for text in amended)


def correction(**changed):
    row = {"group": "Employers", "direction": "lose", "what": "a new cost", "size": "slight"}
    blank = row | {"group": "", "what": ""}
    rows = {
        f"effect{n}-{name}": value
        for n, each in enumerate([row, blank, blank], 1)
        for name, value in each.items()
    }
    return {"now": panel.NOTE["now"], "instead": panel.NOTE["instead"], **rows, **changed}


@pytest.mark.slow
def test_staff_correct_a_note_and_the_fork_asks_again_only_what_it_touches(office, standin, client):
    run = office.run(settings={"max_rounds": 1, "locked": "1, 2"})  # so that the fork has the same agenda
    provision = run.outcome.rounds[0].provision
    event = run.job.events.get(key=f"note/{provision}")
    address = f"/runs/{run.pk}/notes/{event.seq}/correct/"
    passages = {f"effect{n}-passage": event.data["effects"][0]["passage"] for n in (1, 2, 3)}
    client.force_login(office.analyst)
    assert address in client.get(f"/jobs/{run.pk}/notes/").text
    assert "Nothing was changed" in client.post(address, correction(**passages)).text
    assert (
        "Say what this group"
        in client.post(address, correction(**passages, **{"effect2-group": "Cooks"})).text
    )

    given = correction(**passages, **{"effect1-group": "<b>Night cooks</b>", "csrfmiddlewaretoken": "once"})
    assert client.post(address, given).url == client.post(address, given).url
    asked = len(standin.calls)
    fork = office.work(Run.objects.exclude(pk=run.pk).get())
    assert fork.job.status == "finished"
    assert all("Night cooks" in call.text for call in standin.calls[asked:] if "queries" not in call.text)
    assert 0 < len(standin.calls) - asked < asked
    assert any(each.startswith("Staff corrected the impact notes on") for each in fork.outcome.notices)
    page = client.get(f"/jobs/{fork.pk}/notes/").text
    assert "Corrected by analyst" in page
    assert "&lt;b&gt;Night cooks" in page
    assert client.get(fork.get_absolute_url()).status_code == 200
    assert "Night cooks" not in client.get(f"/jobs/{run.pk}/notes/").text

    client.post(reverse("to-desk", args=[fork.pk]))
    item = fork.items.first()
    standin.calls.clear()
    order = {"pool": "general", "size": 2, "model": "claude-haiku"}
    review_and_start(client, reverse("item-retest", args=[item.pk]), order)
    office.work(Retest.objects.get())
    assert any("Night cooks" in call.text for call in standin.calls)
