"""Twin provisions and the long title, which nothing links to the words that change."""

import pytest

from apps.amendments import alteration as alter
from apps.amendments.anchors import PrintText
from apps.amendments.conforming_changes import Dependants
from apps.amendments.print_marks import current_law, printed_pieces
from apps.reader.formats.text.plain import read_text
from apps.reader.reading import read_file
from tests.needs import real_bill

RULE = (
    "The court shall award the {} reasonable fees and costs incurred in bringing a claim under this section."
)


def flagged(text, alteration):
    return {
        use.citation: flag.problem for flag in Dependants(text).disturbed_by(alteration) for use in flag.uses
    }


def holding(text, key, words):
    section = text.sections[key]
    return section, next(each for each in section.passages if words in each.text)


def reworded(text, key, old, new):
    section, passage = holding(text, key, old)
    return flagged(text, alter.rewording(section, passage, passage.text.replace(old, new)))


def bill_for(*parties):
    sections = (f"SEC. {n}. FEES.\n{RULE.format(party)}\n" for n, party in enumerate(parties, 1))
    return PrintText(read_text("".join(sections)).sections)


def test_a_twin_is_flagged_only_if_it_has_the_words_that_change():
    text = bill_for("tenant", "worker")
    assert list(reworded(text, "s1", "fees and costs", "costs")) == ["Section 2"]
    assert not reworded(text, "s1", "tenant", "lodger")


def test_a_stock_phrase_is_no_twin():
    text = bill_for("tenant", "worker", "farmer", "pupil", "driver")
    assert not reworded(text, "s1", "fees and costs", "costs")


@pytest.fixture(scope="module")
def florida():
    return PrintText(read_file(real_bill("us-fl-hb991-defamation.pdf")).sections)


def test_turning_one_of_two_fee_rules_round_flags_the_other(florida):
    ((place, problem),) = reworded(florida, "s11", "nonmoving", "prevailing").items()
    assert place.startswith("Section 10")
    assert "much the same words" in problem


def test_striking_what_the_long_title_announces_flags_the_title_and_an_exception_does_not(florida):
    section, passage = holding(florida, "s7", "presumptively false")
    ((place, problem),) = flagged(florida, alter.striking(section, passage, passage)).items()
    assert place.startswith("Opening words")
    assert "still announced" in problem
    assert not reworded(florida, "s7", "presumptively false", "presumptively false, unless corroborated,")


def test_adding_to_one_of_two_fee_rules_flags_the_other(florida):
    section, passage = holding(florida, "s11", "nonmoving")
    added = alter.adding(section, passage, "A moving party that prevails shall also have its fees.", passage)
    assert [place[:10] for place in flagged(florida, added)] == ["Section 10"]


def test_a_reference_by_the_codes_own_number_is_followed(florida):
    section, passage = holding(florida, "s2", "published through the radio")
    found = flagged(florida, alter.striking(section, passage, passage))
    assert "referred to in" in found["Section 3, paragraph 770.08"]


PERMITS = """SEC. 1. PERMITS.
(a) A permit is needed by—
(1) a trader; and
(2) any close relative of a trader.
(b) A permit under subsection (a) lasts a year.
SEC. 2. DEFINITIONS.
In this Act, the term “close relative” means a spouse or a child.
"""


def test_striking_the_last_item_flags_the_one_before_and_its_term_but_not_references_to_the_list():
    text = PrintText(read_text(PERMITS).sections)
    section, passage = holding(text, "s1", "close relative")
    found = flagged(text, alter.striking(section, passage, passage))
    assert set(found) == {"Section 1(a)(1)", "Section 2"}
    assert "end of a list" in found["Section 1(a)(1)"]
    assert "only use of a term" in found["Section 2"]


def test_a_clause_of_the_title_is_matched_without_its_own_verb(florida):
    section, passage = holding(florida, "s7", "refuses to identify")
    assert any(
        each.startswith("Opening") for each in flagged(florida, alter.striking(section, passage, passage))
    )


def test_undoing_a_sections_only_change_flags_the_section_and_its_place_in_the_title(florida):
    section, passage = holding(florida, "s11", "nonmoving")
    found = flagged(florida, alter.rewording(section, passage, current_law(printed_pieces(passage))))
    assert "nothing that changes current law" in found["Section 11"]
    assert any(each.startswith("Opening") for each in found)


@pytest.mark.parametrize(("number", "flags"), [("(2)", 1), ("(1A)", 0)])
def test_a_passage_that_is_numbered_to_fit_in_upsets_no_reference(number, flags):
    bill = "SEC. 1. FEES.\n(1) A fee is due.\n(2) It is $5.\n(3) The sum in subsection (2) may rise.\n"
    text = PrintText(read_text(bill).sections)
    section, passage = holding(text, "s1", "is due")
    assert (
        len(flagged(text, alter.adding(section, passage, f"{number} Children pay nothing.", passage)))
        == flags
    )


def test_rewording_a_section_does_not_upset_the_long_titles_reference_to_it(florida):
    found = reworded(florida, "s3", "allowed him or her", "allowed him or her by a court")
    assert not [each for each in found if each.startswith("Opening")]
