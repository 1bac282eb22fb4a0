"""An amendment brings its conforming changes with it, in a run and on the desk."""

import pytest
from django.urls import reverse

from apps.desk.actions import bring_to_desk
from apps.desk.bundle import Bundle
from apps.exports.advice import Advice
from tests import clerks
from tests.desk.desk import Desk
from tests.procedures import libel, scripts
from tests.standin.replies import Refusal


def flags(run):
    return [use.citation for flag in Bundle.of(run).entries[0].conforming_flags for use in flag.uses]


@pytest.mark.slow
def test_a_twin_provision_moves_with_the_amendment_and_is_tested_with_it(office, standin):
    run = libel.run(office, standin)
    (amendment,) = run.outcome.amendments
    assert [(each.section, each.new_text) for each in (amendment, *amendment.conforming)] == [
        ("2", "party"),
        ("3", "party"),
    ]
    assert (len(amendment.instructions), flags(run), amendment.statement) == (2, [], clerks.EFFECT)
    confirming = [seen.text for seen in standin.calls if "rating" in seen.schema["properties"]]
    assert max(text.count("prevailing party") for text in confirming) == 2


@pytest.mark.slow
def test_striking_what_the_long_title_announces_takes_it_out_of_the_title(office, standin):
    run = libel.run(office, standin, locked="2,3", agents=2)
    (title,) = run.outcome.amendments[0].conforming
    assert "requiring newspapers" in title.old_text
    assert run.outcome.amendments[0].instructions[0] == title.instructions[0]
    assert flags(run) == []


@pytest.mark.slow
def test_a_twin_that_is_locked_or_that_got_no_draft_is_flagged_instead(office, standin, monkeypatch):
    assert flags(libel.run(office, standin, locked="1,3")) == ["Section 3"]
    usual = libel.answering
    monkeypatch.setattr(
        libel, "answering", lambda seen: Refusal() if "needs" in seen.schema["properties"] else usual(seen)
    )
    assert flags(libel.run(office, standin)) == ["Section 3"]


@pytest.mark.slow
def test_counsel_only_ever_asks_and_says_which_passage(office, standin, monkeypatch):
    monkeypatch.setattr(clerks, "QUESTION", "This is unconstitutional.")
    counsel = libel.run(office, standin).outcome.counsel
    (question,) = counsel.questions
    assert (question.question, question.citation) == ("Is this so? This is unconstitutional.", "Section 1(1)")
    assert (counsel.read, counsel.provisions) == (3, 3)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["committee", "debate", "plenary"])
def test_the_brief_steers_and_screens_in_the_other_procedures_too(office, standin, name):
    def script(seen):
        is_a_check = "breaches" in seen.schema["properties"]
        return {"reason": "It costs money.", "breaches": "R2"} if is_a_check else scripts.SCRIPTS[name](seen)

    standin.script = script
    run = office.work(
        scripts.start(office, name, purpose="Keep the night buses", constraints="No new spending")
    )
    assert {each.set_aside for each in run.outcome.amendments} == {
        "It breaches “No new spending”. It costs money."
    }
    told = {
        key
        for seen in standin.calls
        if "Keep the night buses" in seen.text
        for key in seen.schema["properties"]
    }
    assert told & {"new_text", "advice"}
    assert "Every one that was drafted breaches the brief." in Advice(Bundle.of(run)).recommendation
    assert not told & {"rating", "scores", "item1", "effect", "step"}


@pytest.mark.slow
def test_on_the_desk_its_changes_clash_move_and_part_together(office, standin):
    desk = Desk(office, libel.BILL.decode())
    bring_to_desk(office.analyst, libel.run(office, standin, desk.bill))
    item = desk.bill.items.get()
    rival = desk.write("s3.1", change=("plaintiff", "claimant"))
    assert "amendment 2</a> change the same or adjoining words" in desk.page(item)
    parts = reverse("item-parts", args=[item.pk])
    assert "not possible" in desk.client.post(parts, {"version": 1, "join": 2}, follow=True).text

    desk.client.post(parts, {"version": 1, "drop": 1})
    page = desk.page(item)
    assert ("in much the same words" in page, clerks.EFFECT in page) == (True, False)
    assert "not saved" in desk.client.post(parts, {"version": 1, "drop": 1}, follow=True).text

    desk.client.post(parts, {"version": 2, "join": 2})
    desk.reprint(libel.BILL.replace(b"Section 3.", b"Section 3. Notice.\nNotice is due.\nSection 4."))
    item.refresh_from_db()
    rival.refresh_from_db()
    assert ([each.section for each in item.alterations], rival.status) == (["s2", "s4"], "rejected")


@pytest.mark.slow
def test_a_retest_asks_the_runs_stakeholders_and_the_bills_public(office, standin):
    desk = Desk(office, libel.BILL.decode())
    bring_to_desk(office.analyst, libel.run(office, standin, desk.bill))
    retest = desk.retest(desk.bill.items.get(), pool="")
    assert (retest.pool_name, retest.confirmation.of_stakeholders) == ("Florida adults", True)
    assert retest.confirmation.public.paired == 12


@pytest.mark.slow
def test_a_conforming_change_that_breaches_the_brief_stays_a_flag(office, standin, monkeypatch):
    usual = libel.answering

    def script(seen):
        if "breaches" in seen.schema["properties"]:
            return {"reason": "I compared them.", "breaches": "R1" if "In Section 3" in seen.text else None}
        return usual(seen)

    monkeypatch.setattr(libel, "answering", script)
    assert flags(libel.run(office, standin, constraints="Keep the slander rule")) == ["Section 3"]


@pytest.mark.slow
def test_rewording_an_amendment_puts_its_conforming_changes_in_doubt_until_it_is_accepted(office, standin):
    desk = Desk(office, libel.BILL.decode())
    bring_to_desk(office.analyst, libel.run(office, standin, desk.bill))
    item = desk.bill.items.get()
    desk.client.post(reverse("item-edit", args=[item.pk]), {"text": "No fees are awarded.", "version": 1})
    assert "reworded after its changes were written" in desk.page(item)
    desk.client.post(item.get_absolute_url(), {"status": "accepted", "version": 2})
    assert "reworded after its changes were written" not in desk.page(item)


def test_joining_keeps_the_flags_of_both(office):
    desk = Desk(office, libel.BILL.decode())
    item, other = (
        desk.write("s1.2", change=("prominent", "large")),
        desk.write("s2.1", change=("plaintiff", "party")),
    )
    desk.client.post(reverse("item-parts", args=[item.pk]), {"version": 1, "join": other.number})
    assert "in much the same words" in desk.page(item)
