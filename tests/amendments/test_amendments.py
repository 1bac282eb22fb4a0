import pytest

from apps.amendments.amendment import amendment_of, units_of
from apps.amendments.draft import Change, Draft, NoChangeError
from apps.amendments.wording import guess_chamber
from apps.amendments.wording.uk import UnitedKingdom
from apps.amendments.wording.us_house import UsHouse
from apps.bills.provisions import provisions_of
from apps.bills.reading.plain import read_text
from apps.bills.reading.reader import read_file
from tests.needs import SAMPLE, real_bill

PERMIT = "(a) A resident who parks a car on a public street overnight shall buy a permit for $240 a year."


@pytest.fixture(scope="module")
def parking():
    return Draft.of(provisions_of(read_file(SAMPLE).sections, 6000)[0])


def amend(draft, *changes, chamber=None):
    for number, change in enumerate(changes):
        draft = draft.apply(change, f"round{number}")
    return [amendment_of(draft, unit, chamber or UsHouse()) for unit in units_of(draft)]


def reword(old, new):
    return Change("rewrite", 0, PERMIT.replace(old, new))


@pytest.mark.parametrize(
    ("change", "house", "commons"),
    [
        (
            reword("$240", "$120"),
            'Page 1, line 4, strike "$240" and insert "$120".',
            'Section 1, page 1, line 4, leave out "$240" and insert "$120"',
        ),
        (
            reword("a public", "any public"),
            'Page 1, line 3, strike "a" the second place it appears and insert "any".',
            'Section 1, page 1, line 3, leave out second "a" and insert "any"',
        ),
        (
            reword("resident", "resident under 65"),
            'Page 1, line 3, insert "under 65" after "resident".',
            'Section 1, page 1, line 3, after "resident" insert "under 65"',
        ),
        (
            Change("strike", 0),
            "Page 1, strike lines 3 through 4.",
            "Section 1, page 1, line 3, leave out lines 3 to 4",
        ),
        (
            Change("add_after", 1, "Carers are exempt."),
            "Page 1, after line 5, insert the following: Carers are exempt.",
            'Section 1, page 1, line 5, at end insert— "Carers are exempt."',
        ),
    ],
)
def test_a_change_is_worded_by_printed_page_and_line(parking, change, house, commons):
    assert amend(parking, change)[0].instruction == house
    assert amend(parking, change, chamber=UnitedKingdom())[0].instruction == commons


def test_two_rounds_on_one_passage_net_out_against_the_print(parking):
    (amendment,) = amend(parking, reword("$240", "$200"), reword("$240", "$120"))
    assert (amendment.old_text, amendment.new_text, amendment.sources) == (
        "$240",
        "$120",
        ["round0", "round1"],
    )


def test_a_change_that_is_undone_leaves_no_amendment(parking):
    assert amend(parking, reword("$240", "$200"), Change("rewrite", 0, PERMIT)) == []


def test_a_rewrite_keeps_the_number_that_the_model_left_off(parking):
    (amendment,) = amend(parking, Change("rewrite", 0, PERMIT[4:].replace("$240", "$1")))
    assert amendment.old_text == "$240"


@pytest.mark.parametrize(
    "change", [Change("rewrite", 0, PERMIT), Change("rewrite", 0, "(a) ..."), Change("add_after", 2, PERMIT)]
)
def test_a_change_that_changes_nothing_is_rejected(parking, change):
    with pytest.raises(NoChangeError):
        parking.wording(change)


@pytest.mark.parametrize(
    ("name", "chamber"),
    [("us-hr8282-icc-sanctions-ih.pdf", UsHouse), ("uk-sustainable-aviation-fuel-bill.pdf", UnitedKingdom)],
)
def test_every_passage_of_a_real_bill_can_be_amended_and_cited(name, chamber):
    sections = read_file(real_bill(name)).sections
    assert isinstance(guess_chamber(sections), chamber)
    for provision in provisions_of(sections, 6000):
        for index, passage in enumerate(provision.passages):
            words = passage.text.split()
            reworded = " ".join([*words[:-1], "zebra"])
            for change in (Change("rewrite", index, reworded), Change("strike", index)):
                (amendment,) = amend(Draft.of(provision), change, chamber=chamber())
                assert amendment.old_text in " ".join(each.text for each in provision.passages[index:])
                assert amendment.page in {span.page for span in passage.spans}
                assert "None" not in amendment.instruction


LISTED = (
    "SEC. 1. FEES.\n(a) The city shall charge—\n(1) cars, $5; and\n(2) vans, $9.\n(b) Bicycles are free.\n"
)


def test_striking_a_lead_in_strikes_its_list_as_one_amendment():
    draft = Draft.of(provisions_of(read_text(LISTED).sections, 6000)[0])
    (amendment,) = amend(draft, Change("strike", 0))
    assert amendment.old_text == "(a) The city shall charge— (1) cars, $5; and (2) vans, $9."
    assert amendment.instruction.endswith("and all that follows through the end of section 1(a)(2).")
    assert draft.apply(Change("strike", 0), "").text == "(b) Bicycles are free."


def test_an_addition_after_a_lead_in_follows_its_list():
    draft = Draft.of(provisions_of(read_text(LISTED).sections, 6000)[0])
    assert draft.apply(Change("add_after", 0, "Buses are exempt."), "").live[3].text == "Buses are exempt."


def test_a_lead_in_cannot_be_struck_where_its_list_is_out_of_sight():
    draft = Draft.of(provisions_of(read_text(LISTED).sections, 40)[0])
    with pytest.raises(NoChangeError, match="goes on beyond"):
        draft.wording(Change("strike", 0))


def test_an_unnumbered_policy_is_cited_by_paragraph():
    draft = Draft.of(provisions_of(read_text("Buses are free.\n\nTrams are free.").sections, 6000)[0])
    (amendment,) = amend(draft, Change("rewrite", 1, "Trams are cheap."))
    assert amendment.instruction == 'In paragraph 2, strike "free" and insert "cheap".'
