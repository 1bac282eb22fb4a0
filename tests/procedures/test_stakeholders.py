"""Who sits when no pool is named."""

import io
from collections import Counter

import docx
import pymupdf
import pytest

from apps.bills.actions import correct_identity
from apps.personas.models import Pool
from apps.personas.publics import public_of
from apps.personas.stakeholders import StakeGroup, Stakeholders
from tests.exports.exporting import exported
from tests.procedures import chair, debaters, libel, members, small_model
from tests.procedures.scripts import SCRIPTS, SMALL
from tests.standin.replies import Refusal


def test_a_states_bill_gets_that_states_people_weighted_to_its_own_figures(office, standin):
    run = office.start(office.bill(libel.BILL), pool="")
    people = run.pool.members()
    assert (run.place, run.pool_name) == ("Florida", "Florida adults")
    assert all(" in Florida." in each.description for each in people)
    hispanic = sum(each.weight for each in people if each.attributes["ethnicity"] == "Hispanic")
    assert hispanic / sum(each.weight for each in people) == pytest.approx(0.319, abs=0.005)


def test_a_place_with_no_census_data_gets_people_of_no_place_until_a_pool_is_marked_as_its_own(
    office, standin
):
    bill = office.bill(libel.BILL)
    correct_identity(office.analyst, bill, "Ireland", "")
    run = office.start(bill, pool="")
    assert "no census data for Ireland" in run.pool_source
    assert not [each for each in run.pool.members() if "$" in each.description or "US" in each.description]
    Pool.objects.filter(slug="general").update(place="ireland")
    assert office.start(bill, pool="").pool_name == "General public"
    assert public_of(office.workspace, "United States").copy_to(office.workspace).place == ""


def test_each_group_in_the_notes_is_seated_and_is_counted_apart_from_the_public(office, standin):
    outcome = libel.run(office, standin).outcome
    assert [each.name for each in outcome.stakeholders.groups] == ["Journalists", "People who are defamed"]
    reading = next(each for each in outcome.first_reading if each.provision == "s2")
    assert ([each.value for each in reading.stakeholders.ratings], reading.mean) == ([-0.8, 0.8], 0)
    assert reading.objection.prospect == "A change could meet this: let either side recover."
    test = outcome.amendments[0].confirmation
    assert (test.verdict, test.paired, test.public.paired, test.public.gain) == ("confirmed", 12, 12, 0)
    assert [(each.group, each.comes_over) for each in test.won] == [("Journalists", True)]
    assert [each.group for each in test.lost] == ["People who are defamed"]
    assert not set(test.panel) & outcome.choosers


def test_a_change_that_the_public_find_harmful_is_not_confirmed(office, standin, monkeypatch):
    usual = libel.rating

    def rating(text):
        is_of_the_public = "stakeholder" not in text and "[P1]" not in text and not libel.panel.harmed(text)
        return -0.5 - len(text) % 2 / 10 if is_of_the_public and "prevailing party" in text else usual(text)

    monkeypatch.setattr(libel, "rating", rating)
    test = libel.run(office, standin).outcome.amendments[0].confirmation
    assert (test.verdict, test.public.verdict) == ("unconfirmed", "harmful")
    assert "public panel found it harmful" in test.doubt


def test_a_named_pool_sits_as_it_is(office, standin):
    standin.script = libel.answering
    run = office.run(office.bill(libel.BILL), settings={"support": "Landlords"})
    assert (run.outcome.stakeholders, run.members()) == (None, run.pool.members())


def test_a_group_whose_support_is_needed_sits_first_and_only_drafters_are_told_so(office, standin):
    outcome = libel.run(office, standin, support="Landlords", remove_groups="people who are defamed").outcome
    assert outcome.rounds[0].panel[0] == outcome.stakeholders.groups[-1].people[0].id
    assert [each.name for each in outcome.stakeholders.unvoiced] == ["People who are defamed"]
    told = Counter(
        "rating" in seen.schema["properties"] for seen in standin.calls if "needs to win" in seen.text
    )
    assert told == {False: 3}


def test_a_group_for_which_nobody_could_be_drafted_has_no_voice_and_the_public_decide(
    office, standin, monkeypatch
):
    usual = libel.answering
    monkeypatch.setattr(
        libel, "answering", lambda seen: Refusal() if "people" in seen.schema["properties"] else usual(seen)
    )
    monkeypatch.setattr(libel, "rating", lambda text: libel.panel.usual_rating(text))
    outcome = libel.run(office, standin).outcome
    assert (outcome.stakeholders.groups, len(outcome.stakeholders.unvoiced)) == ([], 2)
    assert not outcome.amendments[0].confirmation.of_stakeholders


@pytest.mark.slow
def test_a_small_model_drafts_nobody_and_still_has_stakeholders(office, standin):
    small_model.profile()
    standin.script = small_model.answering()
    run = office.run(procedure="compact", pool="", model="small")
    assert {each.name for each in run.outcome.stakeholders.groups} == {"Tenants", "Farmers"}
    assert not run.job.calls.filter(key__regex="^(stakeholders|counsel)/").exists()
    assert run.outcome.amendments[0].confirmation.of_stakeholders


@pytest.mark.parametrize(
    ("group", "seats"), [("Farmers who rent", 1), ("Farmers buying feed", 1), ("Farmers' neighbours", 2)]
)
def test_a_group_that_staff_name_is_not_seated_twice(group, seats):
    found = Stakeholders(groups=[StakeGroup(name=group)]).as_staff_ask(["Farmers"], [], [])
    assert len(found.groups) == seats


def test_whoever_drafts_a_groups_people_is_told_the_subject_and_the_names_that_it_takes_in(office, standin):
    libel.run(office, standin)
    (prompt,) = (seen.text for seen in standin.calls if "The group: Journalists" in seen.text)
    assert "It takes in: Journalists; Reporters" in prompt
    assert "relating to libel" in prompt


@pytest.mark.slow
def test_a_committee_gets_experts_and_criteria_for_its_subject_unless_staff_name_them(office, standin):
    standin.script = chair.deliberating
    bill = office.bill(libel.BILL)
    outcome = office.run(bill, procedure="committee", pool="", settings={"waves": 1, "confirmers": 0}).outcome
    assert Counter(each.bench for each in outcome.members) == {"expert": 7, "stakeholder": 1, "resident": 8}
    assert (outcome.members[0].name, outcome.criteria) == (
        "Expert 0 (drafted expert)",
        ["Impact", "Cost", "Fairness"],
    )
    named = {"jury": "policy-experts", "criteria": "Speed", "confirmers": 0}
    outcome = office.run(bill, procedure="jury", pool="", settings=named).outcome
    assert (outcome.members[0].name, outcome.criteria) == ("Public finance expert", ["Speed"])


@pytest.mark.slow
@pytest.mark.parametrize("procedure", SCRIPTS)
def test_each_procedure_with_its_own_room_has_a_page_and_both_memos(office, standin, client, procedure):
    def script(seen):
        return libel.note() if "instead" in seen.schema["properties"] else SCRIPTS[procedure](seen)

    standin.script = script
    settings = SMALL[procedure] | ({} if procedure == "plenary" else {"confirmers": 2})
    run = office.run(office.bill(libel.BILL), procedure=procedure, pool="", settings=settings)
    client.force_login(office.analyst)
    assert "How far to trust it" in client.get(run.get_absolute_url()).text
    assert "How far to trust it" in pymupdf.open(stream=exported(office, run, "memo.pdf"))[0].get_text()
    word = docx.Document(io.BytesIO(exported(office, run, "memo.docx")))
    assert any("How far to trust it" in each.text for each in word.paragraphs)


@pytest.mark.slow
def test_a_debate_sets_those_who_gain_against_those_who_lose_unless_a_side_is_named(office, standin):
    standin.script = lambda seen: (
        libel.note() if "instead" in seen.schema["properties"] else debaters.debating(seen)
    )
    bill, short = office.bill(libel.BILL), {"procedure": "short-debate", "pool": ""}
    sides = office.run(bill, **short, settings={"confirmers": 0}).outcome.sides
    assert [each.name.split()[0] for each in sides] == ["People", "Journalists"]
    sides = office.run(bill, **short, settings={"confirmers": 0, "first": "Social democrat"}).outcome.sides
    assert [each.name for each in sides] == ["Social democrat", "Market liberal"]


@pytest.mark.slow
def test_a_plenary_seats_the_dutch_house_only_for_a_dutch_bill_or_one_from_nowhere(office, standin):
    standin.script = members.debating
    bill = office.bill(libel.BILL)
    assert office.run(bill, procedure="plenary", pool="").outcome.seats == {
        "Left": 36,
        "Centre": 28,
        "Right": 36,
    }
    correct_identity(office.analyst, bill, "Netherlands", "")
    for each in (bill, office.bill(b"Buses shall be free.")):
        assert office.start(each, procedure="plenary", pool="").settings.chamber == "tweede-kamer-2025"


@pytest.mark.slow
def test_prompts_name_provisions_by_their_printed_numbers(office, standin):
    standin.script = chair.deliberating
    bill = office.bill(
        b"SEC. 101. FEES.\nA fee is due.\nSEC. 102. FINES.\nA fine is due.\nSEC. 201. END.\nIt ends."
    )
    office.run(bill, procedure="jury", pool="", settings={"confirmers": 0})
    assert "[S201] Section 201" in standin.calls[0].text


def test_a_group_that_staff_name_a_little_differently_is_not_seated_twice():
    names = ["Journalists and news outlets", "Small businesses", "Passengers of airlines"]
    found = Stakeholders(groups=[StakeGroup(name=name) for name in names])
    seated = found.as_staff_ask(["journalists", "Small business", "Airlines"], [], []).groups
    assert {each.name: each.needed for each in seated} == dict(
        zip([*names, "Airlines"], [True, True, False, True], strict=True)
    )
