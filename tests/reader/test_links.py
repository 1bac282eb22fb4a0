"""Defined terms and cross-references, and what they bring into a prompt."""

import pytest

from apps.bills.background import BackgroundIndex
from apps.bills.provisions import provisions_of
from apps.reader.formats.text.plain import read_text

BILL = """
SEC. 1. DEFINITIONS.
In this Act:
(1) FERRY.—The term “ferry” means a vessel that—
(A) carries cars; and
(B) is run by an operator.
(2) OPERATOR.—The term “operator” includes a city.
(3) STATE.—The term “State” means any of the islands.
TITLE I—FARES
SEC. 101. FARES.
(a) Ferries in a poor state are free, and each ferry shall post the fare under section 102(b).
(b) Section 201 of the Harbours Act and section 1 of title 5 do not apply.
SEC. 102. NOTICES.
(a) In this title, the term “fare” means the price of one crossing.
(b) A notice shall be in large type.
TITLE II—OTHER MATTERS
SEC. 201. BUSES.
The fare on a bus is not affected by sections 101 through 102.
SEC. 202. AMENDMENT.
The Roads Act is amended in section 101 by striking “toll”.
"""


def background(number, budget=10_000, text=BILL):
    sections = read_text(text).sections
    provision = next(each for each in provisions_of(sections, 6000) if each.section.number == number)
    return BackgroundIndex(sections).background(provision, budget)


def test_a_provision_gets_its_terms_then_its_references_then_the_terms_of_its_terms():
    extracts = background("101").extracts
    assert [each.citation for each in extracts] == [
        "Section 1(1)",
        "Section 102(a)",
        "Section 102(b)",
        "Section 1(2)",
    ]
    assert extracts[0].text.endswith("(A) carries cars; and (B) is run by an operator.")


def test_a_definition_that_only_points_elsewhere_brings_what_it_points_to():
    text = BILL.replace("includes a city", "has the meaning given by section 102(b)")
    text += "SEC. 203. LICENCES.\nAn operator needs a licence.\n"
    assert [each.citation for each in background("203", text=text).extracts] == [
        "Section 1(2)",
        "Section 102(b)",
    ]


def test_a_definition_holds_only_in_its_own_title():
    assert [each.citation for each in background("201").extracts] == ["Section 101", "Section 102"]


def test_a_section_of_the_law_being_amended_is_not_taken_for_the_bills_own():
    assert background("202").extracts == ()


def test_what_does_not_fit_is_named_and_never_cut():
    found = background("101", budget=90)
    assert [each.citation for each in found.extracts] == ["Section 102(a)"]
    assert found.omitted == ("Section 1(1)", "Section 102(b)", "Section 1(2)")


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("‘personal data’ means any information about a person;", ["personal data"]),
        ("“levy”, in relation to a supplier, has the meaning given by section 6;", ["levy"]),
        ('(b) "Vessel" or "boat" shall mean a ship.', ["Vessel"]),
        ("commercial activity means any regular course of conduct.", ["commercial activity"]),
        ("There shall be a Harbour Board (in this Act referred to as the “Board”).", ["Board"]),
        (
            "In deze wet wordt verstaan onder:\na. veerpont: een vaartuig dat voertuigen overzet;",
            ["veerpont"],
        ),
        ("The report shall include a list of fares.", []),
        ("Any notice may be sent by electronic means.", []),
    ],
)
def test_a_definition_is_known_in_each_tradition(text, terms):
    assert [term for s in read_text(text).sections for p in s.passages for term in p.defines] == terms


def test_personas_are_shown_definitions_and_told_what_the_print_strikes(office, standin):
    bill = office.bill(BILL.replace("large type", "~~small~~ <ins>large</ins> type").encode())
    calls = office.run(bill).job.calls
    assert "means a vessel that" in calls.filter(key__startswith="s101/read").first().shared
    shown = calls.filter(key__startswith="s102/read").first().shared
    assert "[P2] (b) A notice shall be in large type." in shown
    assert "strikes out these words, so they are not part of the text: small)" in shown
    assert "marks these words as new: large)" in shown
