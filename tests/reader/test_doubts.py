"""What the reader finds when it checks itself."""

import pymupdf
import pytest

from apps.reader.formats.text.plain import read_text
from apps.reader.reading import read_file
from tests.needs import real_bill

ENACTS = "Be it enacted by the Assembly:\n\n"
PROSE = "The towns that run the ferries cannot pay for new ones, and have asked for help with the cost.\n\n"


def sections(*numbers):
    return "".join(f"Section {number}. The board shall meet in each year.\n\n" for number in numbers)


def contents(count):
    return "CONTENTS\n\n" + "".join(f"Section {n}. Meetings\n\n" for n in range(1, count + 1))


DOUBTFUL = {
    "Section 3 is followed by section 6.": ENACTS + sections(1, 2, 3, 6, 7),
    "Section 2 comes twice.": ENACTS + sections(1, 2, 2, 3, 4),
    "The first that was found is section 3.": ENACTS + sections(3, 4, 5),
    "The contents list numbers that were not found: 5, 6.": contents(6) + ENACTS + sections(1, 2, 3, 4),
    "of the words are outside any section": PROSE * 30 + ENACTS + sections(1, 2),
    "says when the law starts, and then runs on": (
        ENACTS + sections(1) + "Section 2. This act takes effect at once.\n\n" + PROSE * 12
    ),
    "Another reading is nearly as likely": sections(1, 2, 3) + sections(1, 2, 3),
    "but it reads like law": ENACTS + sections(1, 2) + "Statement\n\n" + "The board shall meet.\n\n" * 4,
    "The enacting words come only in section 2": sections(1, 2) + ENACTS + sections(3, 4),
    "Section 2 holds a paragraph numbered 21": ENACTS + sections(1, 2, 21, 3, 4),
    "no numbered sections were found": ENACTS + PROSE,
    "There is no sign that this is a bill": PROSE * 3,
    "seems to be an invoice": "Invoice No. 44\n\n1. Rope, qty 2\n\n2. Paint, qty 9\n\nTotal due: $80",
    "seems to be a letter": f"Dear Chair,\n\n{PROSE}Yours sincerely,\n\nA. Resident",
}


@pytest.mark.parametrize("expected", DOUBTFUL)
def test_what_may_be_misread_raises_a_doubt_that_says_so(expected):
    assert any(expected in doubt.text for doubt in read_text(DOUBTFUL[expected]).doubts)


SOUND = {
    "in order": sections(1, 2, 3),
    "a section put in": sections(1, 2, "2A", 3),
    "a new hundred for each title": sections(101, 102) + "TITLE II—PIERS\n\n" + sections(201, 202),
    "numbers left free": sections(5, 10, 15, 99),
    "parts that each start again": "PART A\n\n" + sections(1, 2) + "PART B\n\n" + sections(1, 2),
}


@pytest.mark.parametrize("name", SOUND)
def test_numbers_that_drafters_skip_on_purpose_raise_none(name):
    assert read_text(ENACTS + SOUND[name]).doubts == ()


def test_a_gap_points_to_the_section_that_may_hold_the_missing_ones():
    (doubt,) = read_text(ENACTS + sections(1, 2, 3, 6, 7)).doubts
    assert doubt.section == "s3"


def test_an_amendment_paper_is_called_one():
    reading = read_file(real_bill("uk-sentencing-bill-amendment-paper.pdf"))
    assert "seems to be an amendment paper" in reading.doubts[0].text


@pytest.mark.parametrize(("verb", "doubted"), [("amended to read as follows", True), ("repealed", False)])
def test_a_scan_is_doubted_if_it_is_of_a_kind_that_strikes_words(tmp_path, verb, doubted):
    document = pymupdf.open()
    page = document.new_page()
    paper = pymupdf.Pixmap(pymupdf.csGRAY, (0, 0, 60, 84), False)
    paper.clear_with(250)
    page.insert_image(page.rect, pixmap=paper)
    page.insert_text((72, 200), f"{ENACTS}Section 1. The Ferry Act is {verb}.", render_mode=3)
    document.save(tmp_path / "scan.pdf")
    assert any("strikes through" in each.text for each in read_file(tmp_path / "scan.pdf").doubts) == doubted
