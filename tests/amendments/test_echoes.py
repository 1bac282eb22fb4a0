"""Twin provisions and the long title, which nothing links to the words that change."""

import pytest

from apps.amendments import alteration as alter
from apps.amendments.anchors import PrintText
from apps.amendments.conforming_changes import Dependants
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
