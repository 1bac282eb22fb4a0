import pytest

from apps.amendments.amendment import amendment_of
from apps.amendments.anchors import PrintText
from apps.amendments.draft import Draft, DraftChange, NoChangeError
from apps.amendments.net_changes import alterations_of, drafts_with
from apps.amendments.wording.uk import UnitedKingdom
from apps.amendments.wording.us_house import UsHouse
from apps.bills.provisions import provisions_of
from apps.reader.formats.text.plain import read_text
from apps.reader.reading import read_file
from tests.needs import SAMPLE

PERMIT = "(a) A resident who parks a car on a public street overnight shall buy a permit for $240 a year."


@pytest.fixture(scope="module")
def parking():
    return Draft.of(provisions_of(read_file(SAMPLE).sections, 6000)[0])


def amend(draft, *changes, chamber=None):
    for number, change in enumerate(changes):
        draft = draft.apply(change, f"round{number}")
    text = PrintText([draft.provision.section]).locator(draft.provision.section.key)
    nets = list(alterations_of(draft))
    again = drafts_with([draft.provision], [net.alteration for net in nets]) or [Draft.of(draft.provision)]
    assert again[0].text == draft.text
    return [
        amendment_of(text, net, chamber or UsHouse()).model_copy(update={"sources": sources})
        for net, sources in nets
    ]


def reword(old, new):
    return DraftChange("rewrite", 0, PERMIT.replace(old, new))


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
            'Page 1, line 3, strike "a public" and insert "any public".',
            'Section 1, page 1, line 3, leave out "a public" and insert "any public"',
        ),
        (
            reword("resident", "resident under 65"),
            'Page 1, line 3, insert "under 65" after "resident".',
            'Section 1, page 1, line 3, after "resident" insert "under 65"',
        ),
        (
            DraftChange("strike", 0),
            "Page 1, strike lines 3 through 4.",
            "Section 1, page 1, line 3, leave out lines 3 to 4",
        ),
        (
            DraftChange("add_after", 1, "Carers are exempt."),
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
    assert amend(parking, reword("$240", "$200"), DraftChange("rewrite", 0, PERMIT)) == []


def test_a_rewrite_keeps_the_number_that_the_model_left_off(parking):
    (amendment,) = amend(parking, DraftChange("rewrite", 0, PERMIT[4:].replace("$240", "$1")))
    assert amendment.old_text == "$240"


@pytest.mark.parametrize(
    "change",
    [
        DraftChange("rewrite", 0, PERMIT),
        DraftChange("rewrite", 0, "(a) ..."),
        DraftChange("add_after", 2, PERMIT),
    ],
)
def test_a_change_that_changes_nothing_is_rejected(parking, change):
    with pytest.raises(NoChangeError):
        parking.wording(change)


def test_additions_at_one_point_in_several_rounds_are_one_amendment(parking):
    (amendment,) = amend(
        parking,
        DraftChange("add_after", 0, "Carers are exempt."),
        DraftChange("add_after", 1, "So are doctors."),
    )
    assert amendment.new_text == "Carers are exempt.\nSo are doctors."


LISTED = (
    "SEC. 1. FEES.\n(a) The city shall charge—\n(1) cars, $5; and\n(2) vans, $9.\n(b) Bicycles are free.\n"
)


def test_striking_a_lead_in_strikes_its_list_as_one_amendment():
    draft = Draft.of(provisions_of(read_text(LISTED).sections, 6000)[0])
    (amendment,) = amend(draft, DraftChange("strike", 0))
    assert amendment.old_text == "(a) The city shall charge— (1) cars, $5; and (2) vans, $9."
    assert amendment.instruction == "Strike section 1(a)."
    assert draft.apply(DraftChange("strike", 0), "").text == "(b) Bicycles are free."


def test_an_addition_after_a_lead_in_follows_its_list():
    draft = Draft.of(provisions_of(read_text(LISTED).sections, 6000)[0])
    assert (
        draft.apply(DraftChange("add_after", 0, "Buses are exempt."), "").live[3].text == "Buses are exempt."
    )


def test_a_lead_in_cannot_be_struck_where_its_list_is_out_of_sight():
    draft = Draft.of(provisions_of(read_text(LISTED).sections, 40)[0])
    with pytest.raises(NoChangeError, match="goes on beyond"):
        draft.wording(DraftChange("strike", 0))


def test_an_unnumbered_policy_is_cited_by_paragraph():
    draft = Draft.of(provisions_of(read_text("Buses are free.\n\nTrams are free.").sections, 6000)[0])
    (amendment,) = amend(draft, DraftChange("rewrite", 1, "Trams are cheap."))
    assert amendment.instruction == 'In paragraph 2, strike "free" and insert "cheap".'
