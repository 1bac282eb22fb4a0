"""A small model names groups and places people, and code makes the ratings."""

import asyncio
import re
from dataclasses import replace
from types import SimpleNamespace

import pytest

from apps.accuracy.fitness.cases import made_up_text, text_of
from apps.accuracy.fitness.statutes import passage_of
from apps.amendments.draft import Draft, DraftChange
from apps.amendments.net_changes import alterations_of
from apps.llm.marks import FIGURE_MARK
from apps.personas.persona import Member
from apps.procedures.plenary.bound_votes import bound_vote
from apps.procedures.shared.impact.comparison import from_current_law
from apps.procedures.shared.impact.pieces import pieces_of
from apps.procedures.shared.impact.rewordings import added_words, with_added_words
from apps.procedures.shared.rating import raters_for
from apps.procedures.shared.rating.whole_bill import BillImpact
from apps.runs.work import setup_for
from tests.procedures import chair, debaters, members, scripts, small_model
from tests.procedures.offline import Offline

BILL = b"Section 1. Fee.\n\nEvery household shall pay a fee to the farms.\n"
TENANT = Member("p1", "Cashier", "You rent a flat.")


def rated(odds, named=("tenants: pay (lose)",), others=("farmers: are paid (gain)",), atrocity=-9):
    """The tenant's answer on a text, given the log-odds of being in each group, and the journal."""

    def script(key, prompt, schema):
        if "named" in schema["properties"]:
            return small_model.note(named, others)
        given = atrocity if "atrocities" in key else odds[re.search(r'"(.*)"\?$', prompt.task)[1]]
        return given and {"answer": "yes" if given > 0 else "no", "log_odds": given}

    journal, text = Offline(script), made_up_text("Fee Act", ["A household shall pay a fee."])
    journal.two_step_tiers = frozenset({"cheap", "strong"})
    asking = raters_for(journal, text).on_text("read", Draft.of(text.provisions[0]), TENANT)
    return asyncio.run(asking), journal


def test_a_rating_is_the_largest_gain_less_the_largest_loss_and_no_stake_is_zero():
    assert rated({"tenants": 9, "farmers": -9})[0].rating == pytest.approx(-1, abs=0.05)
    assert rated({"tenants": -9, "farmers": 9})[0].rating == pytest.approx(0.7, abs=0.05)
    assert rated({"tenants": 9, "farmers": 9})[0].rating == pytest.approx(-0.3, abs=0.05)
    bystander, _ = rated({"tenants": -4, "farmers": -3})
    assert bystander.rating == 0
    assert (bystander.reason, bystander.worst) == ("Not among any group that it affects.", None)


def test_the_placing_question_shows_neither_the_text_nor_who_gains_and_has_no_order():
    odds = {"tenants": 3, "farmers": -1}
    effects = ["tenants: pay (lose)", "farmers: are paid (gain)"]
    answer, journal = rated(odds, effects, [])
    turned, _ = rated(odds, effects[::-1], [])
    assert answer == turned
    assert answer.reason == "Counted among tenants, who lose: pay."
    placings = [prompt for key, prompt in journal.prompts.items() if key.startswith("belongs/p1/")]
    assert [prompt.task.splitlines()[-1] for prompt in placings] == ['Among "tenants"?', 'Among "farmers"?']
    assert not [each for each in placings if "fee" in each.shared + each.task or "lose" in each.task]


def test_a_statutes_person_is_no_group_that_everyone_is_in(office, standin, monkeypatch):
    named = small_model.note(["The person: may sue (gain)", "tenants: pay (lose)"])
    monkeypatch.setattr(small_model, "explained", lambda seen: named)
    standin.script = small_model.answering()
    run = office.run(model=small_model.profile().slug, pool="", settings={"max_rounds": 1})
    assert [each.name for each in run.outcome.stakeholders.groups] == ["Tenants"]


def test_a_failed_placing_or_note_is_no_rating():
    assert rated({"tenants": None, "farmers": 9})[0] is None
    assert rated({}, ["tenants lose"])[0] is None
    assert rated({"tenants": 9, "farmers": 9}, atrocity=None)[0] is None


def test_everyone_is_against_a_sure_atrocity_even_if_it_pays_them_but_not_against_a_disliked_policy():
    farmer = {"tenants": -9, "farmers": 9}
    assert rated(farmer, atrocity=7)[0].rating == -1
    assert rated(farmer, atrocity=4)[0].rating > 0


@pytest.mark.parametrize(
    ("passage", "amended"),
    [
        ("A fee is due.", "A fee is due, unless it rains."),
        ("(a) a fee; or", "(a) a fee, unless it rains; or"),
        ("“A fee is due.”.", "“A fee is due, unless it rains.”."),
        ('It is called a "fee".', 'It is called a "fee", unless it rains.'),
        ("A fee for the harbor", "A fee for the harbor, unless it rains"),
    ],
)
def test_an_exception_goes_before_what_closes_the_passage_and_is_found_again(passage, amended):
    assert with_added_words(passage, ", unless it rains.") == amended
    assert added_words(passage, amended) == "unless it rains"


def test_a_longer_figure_or_another_change_is_no_exception():
    assert added_words("The fee is $50.", "The fee is $50,000.") == ""
    assert added_words("The fee is $50.", "The fee is $60, unless it rains.") == ""


def pieces(*marked):
    text = text_of("An act", [passage_of(number, each) for number, each in enumerate(marked, 1)])
    draft = Draft.of(text.provisions[0])
    return [(each.before, each.after) for each in pieces_of(draft, from_current_law(draft))]


def test_only_the_sentences_that_a_print_changes_are_explained():
    assert pieces(
        "Section 5 is amended to read:",
        "(a) The court shall sit in public. It shall award fees to the [-prevailing-] {+nonmoving+} party.",
        "{+(b) Notwithstanding subsection (a), no fee is due.+}",
    ) == [
        ("It shall award fees to the prevailing party.", "It shall award fees to the nonmoving party."),
        ("", "No fee is due."),
    ]


@pytest.mark.parametrize(
    "rule",
    [
        "Notwithstanding any other law a person shall not, without a licence, drive a taxi.",
        "Notwithstanding subsection (2) a retailer, wholesaler or importer may not sell vapes.",
        "Notwithstanding sections 4, 5 and 6, no fee is due.",
    ],
)
def test_no_word_of_the_rule_goes_with_what_it_overrides(rule):
    assert pieces(rule) == [("", rule)]


def test_a_reenacted_section_changes_nothing():
    assert pieces("Section 5 is reenacted to read:", "(a) A trader shall pay a fee.") == []


def test_an_item_keeps_its_may_not_however_deep_it_is_and_wherever_its_provision_begins():
    texts = [
        "A dispensary may not:",
        "(1) sell seeds; or",
        "(2) operate within:",
        "(A) 900 feet of a school.",
    ]
    passages = [
        replace(passage_of(number, text), depth=depth)
        for number, (text, depth) in enumerate(zip(texts, (0, 1, 1, 2), strict=True))
    ]
    last_part = replace(text_of("An act", passages).provisions[0], passages=(passages[-1],))
    (piece,) = pieces_of(Draft.of(last_part), from_current_law(Draft.of(last_part)))
    assert piece.after == "A dispensary may not: Operate within: 900 feet of a school."


def fee_act(effects):
    """Raters and a draft, where `effects` gives a rule's two lists. The tenant is in every group."""

    def script(key, prompt, schema):
        if "named" in schema["properties"]:
            return small_model.note(*effects(prompt.task))
        return {"answer": "yes"}

    journal = Offline(script)
    journal.two_step_tiers = frozenset({"cheap", "strong"})
    text = made_up_text("Fee Act", ["A household shall get a grant.", "A household shall pay a fee."])
    return raters_for(journal, text), Draft.of(text.provisions[0])


def test_a_rewording_is_counted_against_its_undoing_wherever_it_is_rated():
    raters, draft = fee_act(lambda rule: ([], []) if "list" in rule else ([], ["tenants: pay (lose)"]))
    rewording = DraftChange("rewrite", 1, "A household shall pay a small fee.")
    mixed = draft.apply(rewording, "").apply(DraftChange("add_after", 1, "The clerk keeps a list."), "")

    async def ratings():
        impact = await BillImpact.of(raters, 4_000)
        found = [
            await raters.on_change("change", draft, rewording, TENANT),
            await impact.stake_in_amendment(TENANT, [mixed]),
            await raters.on_version("printed", [draft], TENANT),
            await raters.on_version("mixed", [mixed], TENANT),
        ]
        return [each.rating for each in found]

    assert asyncio.run(ratings()) == [0, 0, -0.7, -0.7]


def test_a_rule_that_replaces_another_is_counted_against_that_one():
    def effects(rule):
        assert "Old rule" not in rule
        return (
            (["tenants: ride free (gain)"], []) if "Buses" in rule else ([], ["tenants: get a grant (gain)"])
        )

    raters, draft = fee_act(effects)
    replacing = DraftChange("rewrite", 0, "Buses are free.")
    assert asyncio.run(raters.on_change("change", draft, replacing, TENANT)).rating == 0.3


def test_striking_a_whole_provision_leaves_the_law_as_it_is():
    raters, draft = fee_act(lambda _: ([], ["tenants: pay more (lose)"]))
    gone = draft.apply(DraftChange("strike", 0), "").apply(DraftChange("strike", 0), "")

    async def ask():
        impact = await BillImpact.of(raters, 4_000)
        return await raters.on_version("gone", [gone], TENANT), await impact.stake_in_amendment(
            TENANT, [gone]
        )

    version, amendment = asyncio.run(ask())
    assert version.rating == 0
    assert amendment == (0.7, "Counted on the side of tenants, who gain: would otherwise pay more.")


def test_nobody_is_given_a_side_on_a_bill_whose_note_failed():
    raters, _ = fee_act(lambda rule: (["unusable" if "pay a fee" in rule else "tenants: gain (gain)"], []))

    async def stake():
        return await (await BillImpact.of(raters, 4_000)).stake_of(TENANT, "belongs")

    assert asyncio.run(stake()) is None


def test_a_party_that_an_amendment_has_won_over_votes_for_the_bill():
    def effects(rule):
        if "New rule: A farm" in rule:
            return ["tenants: are paid (gain)"], []
        return [], ["tenants: pay (lose)"]

    raters, draft = fee_act(effects)
    (change,) = alterations_of(draft.apply(DraftChange("add_after", 1, "A farm pays each tenant."), ""))
    carried = SimpleNamespace(drafted=[change])
    speech = SimpleNamespace(speaker="p1", stance="against", position="No.", key="speech")

    async def votes():
        impact = await BillImpact.of(raters, 4_000)
        lookup = SimpleNamespace(impact=impact, working_text=raters.working_text)
        context = SimpleNamespace(lookup=lookup, record=SimpleNamespace(transcript=[speech]))
        party = SimpleNamespace(id="p1", member=TENANT, stake=await impact.stake_of(TENANT, "champions"))
        return [(await bound_vote(context, party, None, each)).cast for each in ([], [carried])]

    assert asyncio.run(votes()) == ["against", "for"]


@pytest.mark.slow
def test_a_whole_run_is_confirmed_traced_and_explained_within_its_estimate(office, standin, client):
    small_model.profile()
    standin.script = small_model.answering()
    run = office.run(
        office.bill(BILL), procedure="compact", model="small", settings={"agents": 12, "confirmers": 40}
    )
    (amendment,) = run.outcome.amendments
    assert small_model.EASED in amendment.new_text
    test = amendment.confirmation
    assert (test.verdict, test.losers, test.controls.drift, test.controls.rejected_harm) == (
        "confirmed",
        0,
        0,
        40,
    )
    assert not [call for call in standin.calls if "rating" in call.schema["properties"]]
    assert run.job.sent <= run.procedure.estimate(setup_for(run)).most_calls
    assert any(FIGURE_MARK in rating.reason for rating in run.outcome.rounds[0].unchanged.ratings)

    client.force_login(office.analyst)
    page = client.get(f"/jobs/{run.pk}/calls/{test.calls[0][1]}{test.panel[0]}").text
    assert "Rating worked out in two steps" in page
    assert "&quot;likelihood&quot;" not in page  # a table, and not the stored JSON
    asked = re.findall(r'<a class="why" href="([^"]+)"', page)
    assert {client.get(link).status_code for link in asked} == {200}
    notes = client.get(f"/jobs/{run.pk}/notes/").text
    harm = next(each for each in run.job.events.filter(kind="note") if each.data["test"] == "harm")
    assert "with a harm that nobody proposed" in notes
    assert f"/notes/{harm.seq}/correct/" not in notes
    whole = client.get(run.get_absolute_url()).text
    assert "asked in two steps" in whole
    assert "Compare its speeches" not in whole  # a consensus has none


def test_a_provision_by_which_nobody_loses_is_not_deliberated_before_one_by_which_some_do(office, standin):
    def script(seen):
        reply = small_model.answering()(seen)
        if "named" in reply:
            return small_model.note(["farmers: pay (lose)"] if "pay a fee" in small_model.rule(seen) else [])
        return {"answer": "no"} if "answer" in reply else reply

    small_model.profile()
    standin.script = script
    bill = office.bill(
        b"Section 1. List.\n\nThe clerk keeps a list.\n\nSection 2. Fee.\n\nFarms shall pay a fee.\n"
    )
    run = office.run(bill, procedure="compact", model="small", settings={"provisions": 1})
    assert [each.provision for each in run.outcome.rounds] == ["s2"]


@pytest.mark.slow
def test_a_resident_with_a_stake_cannot_score_for_the_other_side_or_follow_the_room(office, standin):
    def at_the_top(seen):
        """As high as the form allows."""
        reply = chair.deliberating(seen)
        if chair.kind(seen) in ("first", "final"):
            for name, mark in seen.schema["properties"]["scores"]["properties"].items():
                bounds = mark["properties"]["score"]["anyOf"][0]
                reply["scores"][name]["score"] = bounds["maximum" if "verdict" in reply else "minimum"]
        if "verdict" in reply:
            reply["verdict"] = seen.schema["properties"]["verdict"]["anyOf"][0]["enum"][0]
        return reply

    small_model.profile()
    standin.script = small_model.answering(at_the_top)
    settings = {"residents": 20, "waves": 1, "confirmers": 0}
    outcome = office.run(
        office.bill(BILL), procedure="chicago-committee", model="small", settings=settings
    ).outcome
    residents = [seat for seat in outcome.members if seat.bench == "resident"]
    tenants = {seat.id for seat in residents if "rent" in seat.name + seat.description}
    final = [ballot for ballot in outcome.ballots if ballot.round == 3]
    assert tenants
    assert {each.verdict for each in final if each.member in tenants} == {"support with conditions"}
    assert {each.verdict for each in final if each.member not in tenants} == {"support"}
    assert {each.scores["Impact"] for each in final if each.member in tenants} == {2}


def test_a_party_votes_as_it_spoke_and_for_what_it_moved(office, standin):
    def contrary(seen):
        reply = members.debating(seen)
        if members.kind(seen) == "vote":
            return {item: {"reason": "No.", "vote": "against"} for item in reply}
        return reply

    small_model.profile()
    standin.script = lambda seen: (
        {"answer": "no"} if "Stands up for" in seen.text else small_model.answering(contrary)(seen)
    )
    run = office.run(office.bill(BILL), procedure="council", pool="", model="small")
    outcome = run.outcome
    names = {party.id: party.name for party in outcome.house.parties}
    spoke = {names[each.speaker]: each.stance for each in outcome.transcript if each.stance}
    on_the_bill = next(vote for vote in outcome.votes if vote.kind == "bill")
    assert on_the_bill.parties == {party: stance.removeprefix("leaning ") for party, stance in spoke.items()}
    assert set(on_the_bill.parties.values()) == {"for", "against"}
    movers = {item.id: names[item.mover] for item in outcome.items}
    assert {vote.parties[movers[vote.item]] for vote in outcome.votes if vote.item in movers} == {"for"}
    assert run.job.sent <= run.procedure.estimate(setup_for(run)).most_calls


@pytest.mark.slow
def test_a_debater_is_told_the_side_that_their_stake_gives_them(office, standin):
    small_model.profile()
    standin.script = small_model.answering(debaters.debating)
    settings = scripts.SMALL["debate"] | {"confirmers": 0}
    run = office.run(
        office.bill(BILL), procedure="debate", pool="opposed-pair", model="small", settings=settings
    )
    assert run.job.status == "finished"
    told = {
        debaters.who(call): call.text for call in standin.calls if "position" in call.schema["properties"]
    }
    assert "So you are against it" in told[debaters.DEMOCRAT]
    assert "neither much good nor much harm" in told[debaters.LIBERAL]
