"""The order of business, the budgets and the count, against any replies at all."""

from collections import Counter
from contextlib import suppress
from itertools import groupby, pairwise, product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.amendments.anchors import PrintText
from apps.amendments.clashes import clashes_in
from apps.journal.interface import JobFailedError
from apps.llm.interface import CHARACTERS_A_TOKEN
from apps.procedures.plenary.counting import count, shortfall
from apps.procedures.plenary.record import Vote
from apps.procedures.plenary.set_phrases import motion_in_full
from apps.procedures.plenary.sizes import sizes_for
from apps.reader.formats.text.plain import read_text
from tests.procedures.offline import Offline, at_random, house_of, sample, sit

SEATS = st.lists(st.integers(1, 6), min_size=2, max_size=5)
RULES = st.fixed_dictionaries(
    {"second_vote": st.booleans()}
    | {
        name: st.integers(0, 2)
        for name in ("interruptions", "interruptions_a_speech", "motions", "amendments")
    }
)


def unruly(dice, failing):
    """Valid replies, failed calls, and replies that break their schema or name what they may not."""
    valid = at_random(dice)

    def script(key, prompt, schema):
        reply = valid(key, prompt, schema)
        if dice.random() >= failing:
            return reply
        field = dice.choice(list(reply))
        wrong = (
            reply[field] * 9
            if isinstance(reply[field], list)
            else dice.choice([99, "Minister", ["Chair"], None])
        )
        return dice.choice([None, reply | {field: wrong}, reply | {"seats": 150, "grant": ["Party 1"] * 2}])

    return script


def sittings(test):
    @settings(max_examples=120)
    @given(SEATS, RULES, st.sampled_from([0, 0.1, 0.3]), st.integers(0, 10**6))
    def tried(seats, rules, failing, seed):
        chamber, replies = house_of(seats, **rules), {}
        script = unruly(Random(seed), failing)
        journal = Offline(lambda key, *rest: replies.setdefault(key, script(key, *rest)), seed)
        with suppress(JobFailedError):  # a term in which most parties said nothing
            test(chamber, sit(journal, chamber), journal, replies)

    return tried


@pytest.mark.slow
@sittings
def test_no_reply_breaks_the_order_of_business(chamber, outcome, journal, replies):
    parties = {party.id for party in chamber.parties}
    for term in (1, 2):
        speakers = [each.speaker for each in outcome.transcript if (each.term, each.kind) == (term, "speech")]
        assert (sorted(speakers[:-1]), speakers[-1]) == (sorted(parties), "minister")
    for (_, floor), said in groupby(outcome.transcript, lambda each: (each.term, each.floor)):
        turn = list(said)
        assert (turn[0].kind, turn[0].speaker) == ("speech", floor)
        for before, each in pairwise(turn):
            due = before.kind == "interruption" and before.text is not None
            assert (each.kind, each.speaker == floor) == (
                ("answer", True) if due else ("interruption", False)
            )
        assert turn[-1].kind != "interruption" or turn[-1].text is None
    stages = []
    for key, (kind, data) in journal.events.items():
        if kind == "said":
            stages.append(data["term"])
        elif kind == "vote":
            stages.append(4 + ["amendment", "bill", "motion"].index(data["kind"]))
        elif key.endswith(("/moved", "/advised")):
            stages.append(2 if key.endswith("moved") else 3)
    assert stages == sorted(stages)
    assert {vote.item for vote in outcome.votes} == {"bill"} | {
        each.id
        for each in outcome.items
        if each.fate in ("adopted", "rejected", "undecided", "no_quorum") and not each.ruling
    }
    assert not clashes_in(PrintText(sample()), [each.alteration for each in outcome.amendments])


@pytest.mark.slow
@sittings
def test_no_reply_overspends_a_budget(chamber, outcome, journal, replies):
    rules = chamber.rules
    tried = [each for each in outcome.transcript if each.kind == "interruption"]
    assert (
        max(Counter((e.term, e.speaker) for e in tried if e.text).values(), default=0) <= rules.interruptions
    )
    assert max(Counter((e.term, e.floor) for e in tried).values(), default=0) <= rules.interruptions_a_speech
    assert len({(e.term, e.floor, e.speaker) for e in tried}) == len(tried)
    assert all(replies[f"term{e.term}/{e.floor}/bid/{e.speaker}"]["urgency"] > 0 for e in tried)
    moved = Counter((each.kind, each.mover) for each in outcome.items if each.fate != "out of order")
    assert all(n <= getattr(rules, f"{kind}s") and mover != "minister" for (kind, mover), n in moved.items())


@pytest.mark.slow
@sittings
def test_no_reply_miscounts_a_vote(chamber, outcome, journal, replies):
    for vote in outcome.votes:
        tally = Counter()
        for party in chamber.parties:
            key, cast = vote.calls[party.name], "failed"
            if party.name not in vote.failed:
                opening = "The bill" if vote.kind == "bill" else f"{vote.kind.capitalize()} {vote.item},"
                tag = next(tag for tag in replies[key] if f"[{tag}] {opening}" in journal.prompts[key].task)
                cast = replies[key][tag]["vote"] or "absent"
            assert vote.parties[party.name] == cast.replace("failed", "absent")
            tally[cast] += party.seats
        assert (vote.in_favour, vote.against) == (tally["for"], tally["against"])
        sure = tally["for"] > tally["against"] + tally["failed"]
        assert (vote.outcome == "adopted") == (
            sure and tally["for"] + tally["against"] >= chamber.rules.quorum
        )
        assert vote.outcome != "undecided" or vote.failed


@given(
    st.lists(
        st.tuples(st.integers(1, 9), st.sampled_from(["for", "against", "absent", None])),
        min_size=2,
        max_size=6,
    ),
    st.booleans(),
)
def test_a_result_is_undecided_exactly_when_failed_calls_could_have_changed_it(parties, second):
    seats = {str(n): held for n, (held, _) in enumerate(parties)}
    casts = {str(n): cast for n, (_, cast) in enumerate(parties) if cast}
    rules, lost = house_of(list(seats.values())).rules, [party for party in seats if party not in casts]
    ways = (
        casts | dict(zip(lost, way, strict=True))
        for way in product(["for", "against", "absent"], repeat=len(lost))
    )
    possible = {count(seats, way, rules, second).outcome for way in ways}
    assert count(seats, casts, rules, second).outcome == (
        possible.pop() if len(possible) == 1 else "undecided"
    )


@pytest.mark.parametrize(
    ("ayes", "noes", "second", "expected"),
    [
        (76, 74, False, ("adopted", False)),
        (75, 75, False, ("rejected", False)),
        (70, 70, False, ("tied", True)),
        (70, 70, True, ("rejected", False)),
        (40, 36, False, ("adopted", False)),
        (74, 1, False, ("no_quorum", False)),
    ],
)
def test_the_quorum_and_the_tie_rule(ayes, noes, second, expected):
    seats = {"for": ayes, "against": noes, "absent": 150 - ayes - noes}
    assert count(seats, {each: each for each in seats}, house_of([150]).rules, second)[2:] == expected


def test_a_majority_needs_as_few_parties_as_will_do():
    seats = {"A": 60, "B": 50, "C": 17, "D": 13, "E": 10}
    vote = Vote(
        kind="bill",
        item="bill",
        parties=dict.fromkeys(seats, "against") | {"A": "for"},
        in_favour=60,
        against=90,
        outcome="rejected",
    )
    assert shortfall(vote, seats) == (16, [("C",), ("B",)])


def scripted(**replies):
    """Every party moves a motion and the same amendment, unless a reply is given for keys with some word."""
    usual = at_random(Random(1))

    def script(key, prompt, schema):
        reply = usual(key, prompt, schema)
        if "motions" in reply:
            motion = {
                "noting": "A fact.",
                "considering": "That it matters.",
                "requests": f"act for {prompt.speaker}",
            }
            reply |= {
                "motions": [motion],
                "amendments": [{"provision": "S2", "change": f"Cut it for {prompt.speaker}."}],
            }
        if "new_text" in reply:
            fare = "nil, and shall stay so" if key.startswith("A2") else f"${key[1]}"
            reply |= {
                "passage": "P2",
                "action": "rewrite",
                "new_text": f"(b) The fare for a late-night bus shall be {fare}.",
            }
        if "item1" in reply:
            reply = {tag: {"reason": "Yes.", "vote": "for"} for tag in reply}
        if "advice" in reply:
            reply["advice"] = "leave to the House"
        own = next((each for word, each in replies.items() if word in key), None)
        return own(key, reply) if own else reply

    return Offline(script)


def casting(**by_party):
    return lambda key, reply: (
        (cast := by_party.get(key.split("/")[2], "for"))
        and {tag: {"reason": "So.", "vote": None if cast == "absent" else cast} for tag in reply}
    )


def test_the_furthest_reaching_amendment_goes_first_and_those_that_clash_with_it_fall():
    journal = scripted()
    outcome = sit(journal, house_of([3, 2, 2]))
    assert [(e.id, e.fate) for e in outcome.items if e.kind == "amendment"] == [
        ("A1", "fallen"),
        ("A2", "adopted"),
        ("A3", "fallen"),
    ]
    assert [each.new_text for each in outcome.amendments] == ["nil, and shall stay so"]
    assert "Carried: Amendment A2" in journal.prompts["votes/bill/p1/1"].task


@pytest.mark.parametrize(("p3", "fate"), [("for", "taken over"), ("against", "adopted"), (None, "adopted")])
def test_an_item_is_taken_over_only_if_every_party_is_heard_not_to_object(p3, fate):
    journal = scripted(advice=lambda _, reply: reply | {"advice": "take over"}, votes=casting(p3=p3))
    assert {each.fate for each in sit(journal, house_of([3, 3, 1])).items if each.kind == "motion"} == {fate}


def test_only_its_mover_can_hold_a_motion():
    answers = {"M1/hold": {"reason": "Yes.", "hold": True}, "M2/hold": {"reason": "No.", "hold": False}}
    journal = scripted(
        advice=lambda _, reply: reply | {"advice": "hold"}, hold=lambda key, _: answers.get(key)
    )
    outcome = sit(journal, house_of([3, 2, 2]))
    assert [each.fate for each in outcome.items if each.kind == "motion"] == ["held", "adopted", "adopted"]
    assert {each.advice for each in outcome.items if each.kind == "amendment"} == {None}


def test_a_tie_with_a_party_absent_is_voted_on_again():
    journal = scripted(again=casting(p2="against"), votes=casting(p2="against", p3="absent"))
    outcome = sit(journal, house_of([3, 3, 1]))
    assert [(v.second, v.outcome) for v in outcome.votes if v.kind == "bill"] == [
        (False, "tied"),
        (True, "adopted"),
    ]


def test_a_failed_party_that_could_have_turned_the_bill_leaves_it_undecided():
    outcome = sit(scripted(votes=casting(p2="against", p3=None)), house_of([3, 2, 2]))
    assert (outcome.finding[:33], outcome.amendments) == ("The vote on the bill is undecided", [])
    assert "bill" in outcome.undecided


def test_what_the_chair_grants_against_the_rules_is_ruled_out():
    everyone = ["Party 1", "Party 1", "Party 2"], ["Party 3", "Party 2", "Party 1"]
    journal = scripted(
        bid=lambda *_: {"point": "Why?", "urgency": 5},
        chair=lambda key, _: {"reason": "All.", "grant": everyone["p1" in key]},
    )
    rulings = {
        ruling[8:]
        for each in sit(journal, house_of([3, 2, 2], interruptions=4)).bidding
        for ruling in each.rulings
    }
    assert rulings == {
        "had not asked for the floor, or had no turn left.",
        "may interrupt a speech only once.",
        "was past the limit of 1 for one speech.",
    }


def test_a_motion_is_worded_in_the_chambers_formula():
    assert motion_in_full(
        "nl", "De huren stijgen.", "Overwegende dat Utrecht krap is", "verzoekt de regering in te grijpen."
    ) == (
        "De Kamer, gehoord de beraadslaging, constaterende dat de huren stijgen, "
        "overwegende dat Utrecht krap is, verzoekt de regering in te grijpen, "
        "en gaat over tot de orde van de dag."
    )


@pytest.mark.slow
@pytest.mark.parametrize("window", [4_096, 8_000, 16_000])
@pytest.mark.parametrize("sections", [1, 3, 30])
def test_prompts_stay_within_the_window_however_long_the_debate(window, sections):
    chamber, dice = (
        house_of([10] * 6, interruptions=3, interruptions_a_speech=3, motions=3, amendments=3),
        Random(1),
    )
    chamber.situation = "s" * 500
    for party in chamber.parties:
        party.outlook, party.style, party.positions = "o" * 400, "s" * 200, "p" * 1_600
    text = "".join(
        f"SEC. {n}. FEES.\n(a) {'The board shall publish each fee. ' * 50}\n" for n in range(1, sections + 1)
    )
    journal = Offline(at_random(dice, lambda most: f"{dice.random()} {'“odd” $7 ' * most}"[:most]))
    sit(journal, chamber, window, read_text(text).sections)
    room = (window - 1.5 * sizes_for(window).reply_tokens) * CHARACTERS_A_TOKEN
    assert len(journal.prompts) > 150
    assert [key for key, prompt in journal.prompts.items() if prompt.length > room] == []
