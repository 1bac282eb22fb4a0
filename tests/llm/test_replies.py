"""What counts as an answer, and what is left of it."""

import json
from typing import Literal

import pytest

from apps.llm.interface import Reply
from apps.llm.replies import either, form, list_of, one_of, parse, tags, words
from apps.llm.salvage import MalformedError

VOTE = form("Vote", reason=(words(300), ...), vote=(Literal["for", "against"] | None, ...))
VOTED = {"reason": "It costs too much.", "vote": "against"}


def parsed(given, model=VOTE, window=32_000, stop="done"):
    return parse(Reply(given if isinstance(given, str) else json.dumps(given), stop), model, window)


def test_a_long_text_is_kept_whole_where_the_window_has_room_and_is_otherwise_marked():
    reason = "It costs too much. " * 16
    answer, losses = parsed(VOTED | {"reason": reason})
    assert (answer.reason, answer.vote, losses) == (reason.strip(), "against", [])
    answer, losses = parsed(VOTED | {"reason": reason}, window=4_096)
    assert (answer.vote, len(losses)) == ("against", 1)
    assert answer.reason.endswith(" […]")
    assert len(answer.reason) <= 300


def test_a_list_loses_its_repeats_first_and_says_so_if_it_must_lose_more():
    cites = form("Cites", passages=list_of(tags("P", 9), 2))
    assert parsed({"passages": ["P1", "P1", "P2"]}, cites) == (cites(passages=["P1", "P2"]), [])
    answer, losses = parsed({"passages": ["P3", "P1", "P2"]}, cites)
    assert (answer.passages, losses) == (["P3", "P1"], ["of its 3 “passages”, only the first 2 were allowed"])


def test_terms_that_bind_are_kept_whole_or_asked_for_again_and_never_cut():
    offer = form("Offer", terms=list_of(words(20, binding=True), 2, binding=True))
    for terms in (["A fee.", "A cap.", "But not for shops."], ["A fee, but not for small shops."]):
        assert parsed({"terms": terms}, offer)[0].terms == terms
        with pytest.raises(MalformedError, match="at most"):
            parsed({"terms": terms}, offer, window=4_096)


@pytest.mark.parametrize("given", ["P12", "p12", "[P12]", 12, "12"])
def test_a_tag_is_read_in_any_case_or_by_its_number(given):
    assert (
        parsed({"passage": given}, form("Cite", passage=(tags("P", 20) | None, ...))).answer.passage == "P12"
    )


@pytest.mark.parametrize("given", ["P21", 21, 0, True, "S12", 1.5])
def test_a_reference_to_something_not_shown_is_no_answer(given):
    with pytest.raises(MalformedError, match="passage"):
        parsed({"passage": given}, form("Cite", passage=(tags("P", 20), ...)))


def test_a_number_that_fits_two_tags_is_not_guessed():
    with pytest.raises(MalformedError):
        parsed({"id": 1}, form("Fetch", id=(one_of(["T1", "R1"]), ...)))


def test_the_case_of_an_option_does_not_matter_even_where_it_picks_the_form():
    assert parsed(VOTED | {"vote": "Against"}).answer.vote == "against"
    forms = [
        form("Write", do=(one_of(["write"]), ...)),
        form("Read", do=(one_of(["read"]), ...), tag=(tags("S", 3), ...)),
    ]
    step = parsed({"step": {"do": "READ", "tag": "s2"}}, form("Step", step=either("do", forms))).answer.step
    assert (step.do, step.tag) == ("read", "S2")


def test_an_optional_text_may_be_left_empty():
    assert (
        parsed({"condition": ""}, form("Ballot", condition=(words(50) | None, ...))).answer.condition is None
    )


@pytest.mark.parametrize(
    "thought",
    [
        '<think>\nPerhaps {"vote": "for"}? No.\n</think>\n\n',
        "I should weigh this.</think>",
        "[THINK]Hm[/THINK]",
    ],
)
def test_thinking_aloud_comes_before_the_answer_and_is_never_taken_for_it(thought):
    assert parsed(thought + json.dumps(VOTED)).answer.vote == "against"
    with pytest.raises(MalformedError, match="cut off"):
        parsed("<think>A draft: " + json.dumps(VOTED), stop="cut")


def test_a_reply_that_was_whole_when_it_reached_the_limit_is_an_answer():
    assert parsed(json.dumps(VOTED) + "\n" * 50, stop="cut").answer.vote == "against"


@pytest.mark.parametrize(
    "markup",
    [
        "</parameter>\n</invoke>",
        '</reason>\n<parameter name="vote">for',
        "</reason>",
        '<tool_call>{"name": "vote"}</tool_call>',
        "<|im_end|>",
        "<function=vote>{}</function>",
        '[TOOL_CALLS][{"name": "vote"}]',
    ],
)
def test_tool_call_markup_is_taken_off_the_end_of_a_text(markup):
    answer, losses = parsed(VOTED | {"reason": f"It costs too much. {markup}"})
    assert (answer.reason, len(losses)) == ("It costs too much.", 1)


@pytest.mark.parametrize("reason", ["A fee <tool_call>x</tool_call> of $5.", '<invoke name="vote">'])
def test_markup_that_cannot_be_taken_off_without_losing_words_is_no_answer(reason):
    with pytest.raises(MalformedError, match="markup"):
        parsed(VOTED | {"reason": reason})


def test_signs_that_a_bill_may_use_are_not_markup():
    reason = "Firms with <50 staff, or <small> as in [section 4], pay if x > y."
    assert parsed(VOTED | {"reason": reason}).losses == []
