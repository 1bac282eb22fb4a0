import pytest

from apps.reader.formats.text.plain import read_text
from apps.reader.identity import identity_of
from tests.amendments.altering import reading_of

BODY = "\nSection 1. Trees shall be watered in the State of Texas and the City of Miami, as Congress asks.\n"


@pytest.mark.parametrize(
    ("opening", "place", "number"),
    [
        ("HOUSE BILL NO. 12\nBe it enacted by the General Assembly of the State of Ohio:", "Ohio", "HB 12"),
        ("SB 7\nBe it enacted by the Legislature of West Virginia:", "West Virginia", "SB 7"),
        ("Be it enacted by the General Assembly of Virginia:", "Virginia", ""),
        (
            "An act for the City of Tampa.\nBe It Enacted by the Legislature of the State of Florida:",
            "Florida",
            "",
        ),
        (
            "119TH CONGRESS\nS. 40\nA bill to thank the Legislature of the State of Maine.",
            "United States",
            "S. 40",
        ),
        ("BE IT ORDAINED BY THE CITY COUNCIL OF THE CITY OF SAN DIEGO:", "San Diego", ""),
        ("BILL C-27\nWith the advice of the Senate and House of Commons of Canada:", "Canada", "Bill C-27"),
        ("An act amending s. 90.5015 and 5 U.S.C. 552.", "", ""),
        ("Street trees", "", ""),
        (
            "H.R. 12\nFor the Legislature of Hawaii.\nBe it enacted in Congress assembled,",
            "United States",
            "H.R. 12",
        ),
        ("A Bill on the Scottish Parliament.\nBy the Lords Spiritual and Temporal:", "United Kingdom", ""),
        (
            "On Public Law 117-159.\nThe people of the State of California do enact as follows:",
            "California",
            "",
        ),
    ],
)
def test_the_place_and_number_come_from_the_legislatures_own_formulas(opening, place, number):
    assert identity_of(read_text(opening + BODY).sections) == (place, number)


@pytest.mark.parametrize(
    ("name", "place", "number"),
    [
        ("us-fl-hb991-defamation.pdf", "Florida", "HB 991"),
        ("us-hr8282-icc-sanctions-ih.pdf", "United States", "H.R. 8282"),
        ("uk-sustainable-aviation-fuel-bill.pdf", "United Kingdom", "Bill 286"),
        ("chicago-so2016-64-parking-ordinance.pdf", "Chicago", "SO2016-64"),
        ("us-mn-hf1903.pdf", "Minnesota", "H.F. 1903"),
    ],
)
def test_a_number_that_is_only_in_a_running_head_is_found_too(name, place, number):
    reading = reading_of(name)
    assert identity_of(reading.sections, reading.masthead) == (place, number)
