"""The place of a definition that has no number of its own."""

import pytest

from apps.reader.formats.text.plain import read_text
from apps.reader.reading import read_file
from tests.needs import real_bill


def labels(*paragraphs):
    text = "\n\n".join(["Section 1. Meanings.", *paragraphs, "Section 2. Fees.", "The fee is $5."])
    return [passage.label for passage in read_text(text).sections[0].passages]


@pytest.mark.parametrize("term", ["“{}”", '"{}"', "{}", "The term “{}”"])
@pytest.mark.parametrize(("opening", "holder"), [("In this Act—", ""), ("(1) In this Act—", "(1)")])
def test_a_definition_does_not_take_the_letter_of_the_item_before_it(term, opening, holder):
    boat, fee, owner = map(term.format, ("boat", "fee", "owner"))
    found = labels(
        opening,
        f"{boat} means—",
        "(a) a yacht, or",
        "(b) a raft;",
        f"{fee} means a charge;",
        f"{owner} includes—",
        "(a) a hirer.",
    )
    assert found == [holder + item for item in ("", "", "(a)", "(b)", "", "", "(a)")]


def test_the_first_definition_may_be_run_in_with_the_opening_words():
    found = labels(
        "(1) In this Act, “boat” means—", "(a) a yacht, or", "(b) a raft;", "“fee” means a charge."
    )
    assert found == ["(1)", "(1)(a)", "(1)(b)", "(1)"]


def test_definitions_that_an_item_leads_into_stay_in_it():
    found = labels("“boat” means a yacht.", "(a) Fees are due.", "(b) Here—", "“x” means 1;", "“y” means 2.")
    assert found == ["", "(a)", "(b)", "(b)", "(b)"]


def test_a_word_file_cites_its_definitions_by_their_clause():
    sections = read_file(real_bill("ni-climate-change-bill.docx")).sections
    clause = next(each for each in sections if each.number == "39")
    assert [passage.label for passage in clause.passages[-4:]] == ["(a)", "(b)", "", ""]
