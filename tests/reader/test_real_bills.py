"""Against what legislatures themselves publish."""

import itertools
import json

import pytest

from apps.bills.matching import LEAST_MATCH, match_of
from apps.reader.reading import read_file
from tests.needs import real_bill
from tests.reader.official import aligned, official_words, read_words


def test_lines_agree_with_the_marks_in_the_official_xml():
    official = official_words(real_bill("uk-sustainable-aviation-fuel-bill.xml"), ["bill"])
    places = aligned(official, read_words(read_file(real_bill("uk-sustainable-aviation-fuel-bill.pdf"))))
    marks = [(mark, span) for (_, mark), span in zip(official, places, strict=True) if mark]
    agreed = [mark for mark, span in marks if span and mark == f"{span.printed_page}-{span.line}"]
    assert len(agreed) == len(marks) == 367


@pytest.mark.slow
def test_words_agree_with_the_official_xml():
    official = official_words(real_bill("us-hr8752-dhs-approps-rh.xml"), ["legis-body"])
    places = aligned(official, read_words(read_file(real_bill("us-hr8752-dhs-approps-rh.pdf"))))
    assert sum(map(bool, places)) == len(official) == 17_885


@pytest.mark.full
def test_every_labelled_bill_has_exactly_its_own_sections():
    for entry in json.loads(real_bill("truth.json").read_text()):
        numbers = [
            section.number for section in read_file(real_bill(entry["name"])).sections if section.number
        ]
        assert numbers == entry["truth"].get("sections", numbers), entry["name"]


@pytest.mark.full
def test_only_two_prints_of_one_bill_match_even_among_bills_on_one_subject():
    prints = ("us-hr8752-dhs-approps-rh.pdf", "us-hr8752-dhs-approps-eh.pdf")
    others = (
        "us-plaw-118-47-approps.pdf",  # which holds the year before's bill, nearly word for word
        "eu-gdpr-oj.pdf",
        "eu-ai-act-council-compromise.pdf",
        "uk-sustainable-aviation-fuel-bill.pdf",
        "ni-climate-change-bill.docx",
    )
    read = {name: read_file(real_bill(name)).sections for name in (*prints, *others)}
    pairs = itertools.combinations(read, 2)
    assert [pair for pair in pairs if match_of(*map(read.get, pair)) >= LEAST_MATCH] == [prints]
