import pytest
from django.core.exceptions import ValidationError

from tests import panel
from tests.standin.replies import Refusal

ONCE = {"max_rounds": 1}


def deliberated(run):
    return {round_.section for round_ in run.outcome.rounds}


@pytest.mark.slow
def test_a_locked_section_is_read_but_never_amended_and_a_pinned_one_always_is(office, standin):
    run = office.run(settings=ONCE | {"provisions": 3, "locked": "1, Section 2"})
    assert (deliberated(run), run.outcome.coverage.examined) == ({"3"}, 3)
    usual = deliberated(office.run(settings=ONCE))
    pinned = min({"1", "2", "3"} - usual)
    assert deliberated(office.run(settings=ONCE | {"pinned": [pinned]})) == usual | {pinned}


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"locked": "9"}, "no section “9”"),
        ({"locked": "1,2,3"}, "Every section is locked"),
        ({"locked": "2", "pinned": "2"}, "both locked and pinned"),
        ({"group_by": "height"}, "It has: age, income"),
        ({"critique": "perhaps"}, "yes or no"),
    ],
)
def test_a_brief_that_cannot_be_followed_starts_nothing(office, standin, settings, cause):
    with pytest.raises(ValidationError, match=cause):
        office.start(settings=settings)


def screening(reply):
    return lambda seen: reply if panel.kind(seen) == "screen" else panel.amending(seen)


def test_a_proposal_that_breaches_the_brief_is_set_aside_with_the_reason_and_not_rated(
    office, standin, client
):
    standin.script = screening({"reason": "It hires staff.", "breaches": "R2"})
    run = office.run(settings=ONCE | {"purpose": "Fund night buses", "constraints": "No new spending"})
    unchanged, *proposals = run.outcome.rounds[0].candidates
    assert {(each.set_aside, each.asked) for each in proposals} == {
        ("It breaches “No new spending”. It hires staff.", 0)
    }
    assert (run.outcome.rounds[0].winner, run.outcome.amendments) == (unchanged.id, [])
    client.force_login(office.analyst)
    assert "It hires staff." in client.get(run.get_absolute_url()).text


def test_those_who_draft_see_the_brief_and_the_objections_and_those_who_rate_see_neither(office, standin):
    def script(seen):
        reply = screening({"reason": "It is in order.", "breaches": None})(seen)
        return reply | {"rating": -0.5, "reason": "The fee is ruinous."} if "rating" in reply else reply

    standin.script = script
    office.run(settings=ONCE | {"purpose": "Win over carers", "constraints": "No new agency"})
    steering = ("Win over carers", "No new agency", "The fee is ruinous.")
    drafting = [seen.text for seen in standin.calls if "new_text" in seen.schema["properties"]]
    rating = [seen.text for seen in standin.calls if "rating" in seen.schema["properties"]]
    assert {text.count(words) for text in drafting for words in steering} == {1}
    assert {text.count(words) for text in rating for words in steering} == {0}


def test_a_check_that_gets_no_answer_rules_nothing_out_and_says_so(office, standin):
    standin.script = screening(Refusal())
    outcome = office.run(settings=ONCE | {"constraints": "No new spending"}).outcome
    assert len(outcome.amendments) == 1
    assert "could not be checked against the brief" in outcome.notices[0]


@pytest.mark.slow
def test_with_no_brief_nothing_is_screened(office, standin):
    office.run(procedure="consensus", settings=ONCE)
    assert "screen" not in {panel.kind(seen) for seen in standin.calls}


@pytest.mark.slow
def test_the_cap_keeps_the_amendments_that_gained_most_and_still_lists_the_rest(office, standin):
    amendments = office.run(procedure="consensus", settings=ONCE | {"max_amendments": 2}).outcome.amendments
    (left_out,) = [each for each in amendments if each.set_aside]
    assert len(amendments) == 3
    assert left_out.confirmation.gain == min(each.confirmation.gain for each in amendments)
