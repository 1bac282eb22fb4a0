import re

import pytest
from django.urls import reverse

from tests import panel
from tests.procedures import members


@pytest.fixture
def council(whip, office, standin):
    """Civic Centre is for the bill. Ratepayers come round, and oppose all but their own amendment."""

    def script(seen, silent):
        reply = members.debating(seen)
        who = panel.persona(seen.text) if members.kind(seen) in ("speech", "vote") else ""
        if members.kind(seen) == "speech" and "amendments" in reply:
            tag = {"Ratepayers": "S1", "Civic Centre": "S2", "Labour and Green": "S3"}[who]
            reply["amendments"] = [{"provision": tag, "change": f"Add a proviso for {who}."}]
        if members.kind(seen) == "vote":
            for tag, item in re.findall(r"^\[(item\d)\] (.*)$", seen.text, re.M):
                if item.startswith("The bill") and who == silent:
                    return {"unusable": True}
                if item.startswith("The bill"):
                    backs = who != "Labour and Green"
                else:
                    backs = who != "Ratepayers" or "moved by Ratepayers" in item
                reply[tag]["vote"] = "for" if backs else "against"
        return reply

    def sit(silent=""):
        standin.script = lambda seen: script(seen, silent)
        return office.run(whip.bill, procedure="council", settings={"interruptions": 0})

    return sit


@pytest.mark.slow
def test_a_plenarys_votes_answer_the_same_question_apart_from_the_real_count(whip, council):
    whip.load()
    real = whip.api.get(whip.path)
    run = council()
    seats = run.outcome.seats
    moved = [each for each in run.outcome.items if each.kind == "amendment"]
    (theirs,) = [each for each in moved if "Ratepayers" in each.text]
    assert [each.carried for each in moved] == [True] * 3

    both = seats["Civic Centre"] + seats["Ratepayers"]
    found = whip.api.get(f"runs/{run.pk}/simulated-count/", needed=both)
    assert (found["simulated"], found["firm"]["as_it_stands"]) == (True, seats["Civic Centre"])
    assert (found["firm"]["package"], found["firm"]["won"]) == (
        [theirs.id],
        ["Ratepayers"],
    )
    path = reverse("simulated-count", args=[run.pk])
    page = whip.words(f"{path}?needed={both + 2}")
    assert f"simulated No package reaches a majority. The nearest is amendment {theirs.id}" in page
    assert "Eklund" not in page
    assert whip.api.get(whip.path) == real
    assert all(path in whip.client.get(each).text for each in (whip.url(), run.get_absolute_url()))


def test_a_run_with_no_chamber_is_not_offered_and_cannot_be_counted(whip, office, standin):
    run = office.run(whip.bill)
    assert reverse("simulated-count", args=[run.pk]) not in whip.client.get(whip.url()).text
    assert "in which a chamber voted" in whip.api.get(f"runs/{run.pk}/simulated-count/", 400)["detail"]


def test_a_party_whose_call_failed_is_no_vote_whatever_it_said(whip, council):
    found = whip.api.get(f"runs/{council(silent='Civic Centre').pk}/simulated-count/")
    assert (found["unanswered"], found["firm"]["as_it_stands"]) == (["Civic Centre"], 0)
