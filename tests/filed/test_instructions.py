"""Instructions as members write them, on the sample bill."""

import functools

import pytest

from apps.amendments.marking import marked
from apps.reader.formats.text.plain import read_text
from apps.reader.reading import read_file
from tests.filed.reading_back import placed
from tests.needs import SAMPLE

ACCOUNTS = """TITLE I—ROADS
SEC. 101. For roads, $5,000,000, of which $40,000 is for signs and $9,000 for paint.
SEC. 102. The agency shall report to the board, and the board shall publish the report.
TITLE II—RAIL
SEC. 201. For rail, $2.5 million.
"""


@functools.cache
def sample():
    return read_file(SAMPLE).sections


def changed(instruction, sections=None):
    sections = sections or sample()
    (found,) = placed(instruction, sections).placements
    assert found.alterations, found.reason
    rows = (row for section in sections for row in marked(section, found.alterations))
    return [row.after for row in rows if row.changed]


def reason(instruction, sections=None):
    (found,) = placed(instruction, sections or sample()).placements
    assert (found.alterations, found.changes) == ([], [])
    return found.reason


FINE = "(c) A person who parks overnight without a permit shall pay a fine of {}"
LIMIT = "(b) A household may hold no more than {}"


@pytest.mark.parametrize(
    ("instruction", "expected"),
    [
        (
            "Page 1, line 7, after the dollar amount, insert ``(reduced by $5)''.",
            FINE.format("$75 (reduced by $5)."),
        ),
        (
            "Page 1, line 7 after dollar amount insert the following: “(reduced by $5)”.",
            FINE.format("$75 (reduced by $5)."),
        ),
        ("On page 1, line 7, insert “or less” before the period at the end.", FINE.format("$75 or less.")),
        ("Page 1, line 7, strike the period and insert “; and”.", FINE.format("$75; and")),
        ("Page 1, line 7, strike the period and insert a semicolon.", FINE.format("$75;")),
        ("Page 1, line 7, insert after “$75” the following: “, at most”.", FINE.format("$75, at most.")),
        (
            "Page 1, beginning on line 6, strike “pay a fine of $75” and insert “be warned”.",
            FINE.format("").replace("pay a fine of ", "be warned."),
        ),
        (
            'Page 1, line 5, delete "1" and insert "2" and delete "permit" and insert "permits"',
            LIMIT.format("2 permits."),
        ),
        ('(1) On page 1, line 5, between "1" and "permit", insert "night".', LIMIT.format("1 night permit.")),
        (
            "Clause 1, page 1, line 5, leave out from “than” to end of line 5 and insert “two.”",
            LIMIT.format("two."),
        ),
        ("Clause 1, page 1, line 5, at end insert “Or none.”", LIMIT.format("1 permit. Or none.")),
        ("Clause 1, page 1, line 5, at end insert “, or none”", LIMIT.format("1 permit, or none.")),
        (
            "Clause 1, page 1, line 5, at beginning insert “For now,”",
            LIMIT.format("1 permit.").replace("(b)", "(b) For now,"),
        ),
        (
            "Clause 1, page 1, line 5, leave out from beginning to “may” and insert “We”",
            "(b) We may hold no more than 1 permit.",
        ),
        ("Insert “or so” after the dollar amount on page 1, line 7.", FINE.format("$75 or so.")),
        (
            "Page 1, after line 5, insert the following:\n1 (d) Or two for\n2 each home.",
            "(d) Or two for each home.",
        ),
        ("In subsection (b) of section 1, strike “1” and insert “3”.", LIMIT.format("3 permit.")),
        ("In section 1, amend subsection (b) to read as follows:\n(b) No limit.", "(b) No limit."),
        ("Page 1, after line 5, insert the following: “(d) Or two.”.", "(d) Or two."),
        ("Page 1, strike line 5.", ""),
        ("Page 1, line 5, strike subsection (b) (and redesignate accordingly).", ""),
    ],
)
def test_a_members_instruction_makes_exactly_its_change(instruction, expected):
    assert changed(instruction) == [expected]


@pytest.mark.parametrize(
    ("instruction", "expected"),
    [
        (
            "In section 101, after the second dollar amount, insert “(reduced by $1)”.",
            "$40,000 (reduced by $1) is",
        ),
        ("In section 201, after the dollar amount, insert “a year”.", "$2.5 million a year."),
        ("In section 102, strike “board” each place it appears and insert “mayor”.", "mayor, and the mayor"),
        (
            "In title I, in section 102, strike “report” the last place it appears and insert “list”.",
            "publish the list.",
        ),
    ],
)
def test_words_are_counted_as_a_clerk_counts_them(instruction, expected):
    (paragraph,) = changed(instruction, read_text(ACCOUNTS).sections)
    assert expected in paragraph


def test_a_new_section_goes_at_the_end_of_the_title_that_is_named():
    sections = read_text(ACCOUNTS).sections
    paper = "At the end of title I, add the following:\nSEC. 1__. STUDY.\nThe agency shall study."
    (found,) = placed(paper, sections).placements
    (alteration,) = found.alterations
    assert (alteration.kind, alteration.section) == ("add_section", "s102")
    assert alteration.text == "SEC. 1__. STUDY.\nThe agency shall study."


def test_several_sections_go_with_their_headings_and_a_new_one_can_take_their_place():
    assert set(changed("Page 1, line 2, leave out Clauses 1 and 2")) == {""}
    rows = changed("Strike sections 1 through 2 and insert the following:\nSEC. 1. NOTHING.\nThere is none.")
    assert [each for each in rows if each] == ["SEC. 1. NOTHING.", "There is none."]
    assert rows.count("") == 8


def test_the_instruction_after_inserted_text_is_not_taken_for_part_of_it():
    paper = (
        "Page 1, after line 5, insert the following:\n(d) In each year, two.\nPage 1, line 7, strike “$75”."
    )
    assert changed(paper) == ["(d) In each year, two.", FINE.format("").strip() + "."]


@pytest.mark.parametrize(
    ("instruction", "cause"),
    [
        ("Page 9, line 4, strike “a”.", "This print has no page 9, line 4."),
        (
            "Page 1, line 5, after the dollar amount, insert “x”.",
            "There is no dollar amount on page 1, line 5.",
        ),
        ("Page 1, line 3, strike “a”.", "There is more than one “a” on page 1, line 3"),
        ("Page 1, line 7, after the second dollar amount, insert “x”.", "no second dollar amount"),
        ("Clause 2, page 1, line 5, leave out “household”", "is in Section 1, not Clause 2"),
        ("Page 1, line 5, leave out Clause 1", "does not start on page 1, line 5"),
        ("Page 1, after line 3, insert the following:\n(z) New.", "in the middle of a paragraph"),
        ("Page 1, after line 5, insert the following:\n“(e) Or—\n“(1) two.", "quoted for another law"),
        ("Page 1, line 2, strike “STREET”.", "a heading"),
        ("At the appropriate place, insert the following:\nSEC. __. X.", "leaves the place to the clerk"),
        (
            "At the end of the bill (before the short title), insert the following:\nSec. __. X.",
            "does not end with one",
        ),
        ("On page 1 of the amendment, line 5, strike “1”.", "amends another amendment"),
        ("Page 1, line 5, strike “1” unless the chair objects.", "cannot follow its wording from “unless"),
        (
            "Page 1, after line 5, insert the following:\n(d) New.\nRedesignate section 2 as section 9.",
            "“Redesignate",
        ),
        ("Page 1, line 5, strike “1”.\nPage 1, line 5, strike “1 permit”.", "change the same words"),
        ("Page 1, line 5, strike “1”.\nPage 1, line 7, strike “$80”.", "There is no “$80”"),
        ("Clause 1, page 1, line 5, at end insert—\n“(d) It breaks off", "no closing quotation mark"),
        ("Page 1, line 5, strike “1 and insert “2.\nPage 1, line 7, strike “$75”.”.”", "cannot follow"),
    ],
)
def test_in_any_doubt_none_of_it_is_placed_and_the_reason_is_given(instruction, cause):
    assert cause in reason(instruction)
