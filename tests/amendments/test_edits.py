import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.amendments.edits import apply_edits, edits_between, redline
from apps.amendments.quotations import QuotationChecker
from apps.amendments.words import words_of
from apps.llm.marks import MARK

WORDS = [
    "the",
    "fee",
    "shall",
    "may",
    "$1,000.50",
    "90-day",
    "(a)",
    "U.S.C.",
    "owner’s",
    "due,",
    "paid.",
    "“Act”",
]
texts = st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join)


def changes(old, new):
    return [(old[edit.start : edit.end].strip(), edit.new.strip()) for edit in edits_between(old, new)]


@given(texts, texts)
def test_applying_the_edits_gives_exactly_the_new_text(old, new):
    assert apply_edits(old, edits_between(old, new)) == new


@given(texts, texts)
def test_a_redline_holds_the_old_text_exactly(old, new):
    pieces = redline(old, edits_between(old, new))
    assert "".join(piece.text for piece in pieces if piece.kind != "inserted") == old


@given(texts, texts)
def test_no_edit_cuts_through_a_word(old, new):
    cuts = {at for edit in edits_between(old, new) for at in (edit.start, edit.end)}
    assert not [word for word in words_of(old) for at in cuts if word.start < at < word.end]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("pay $1,000.50 a year.", "pay $1,200.50 a year.", [("$1,000.50", "$1,200.50")]),
        ("shall pay the fee.", "shall promptly pay the fee.", [("", "promptly")]),
        (
            "within 30 days of notice",
            "within 60 working days after notice",
            [("30 days of", "60 working days after")],
        ),
        ("cars, buses and vans", "cars buses and vans", [("cars,", "cars")]),
        ("the owner’s “fee”—due", 'the  owner\'s "fee"--due', []),
    ],
)
def test_an_edit_is_the_smallest_that_can_be_cited(old, new, expected):
    assert changes(old, new) == expected


@pytest.mark.parametrize(
    ("prose", "marked"),
    [
        ('It says "shall pay a fee," which hurts.', False),
        ("It says “An employer … a fee”.", False),
        ("I don't think it's fair.", False),
        ('It says "shall pay a tax".', True),
        ("It says 'all employers' must.", True),
        ("It says “a fee … An employer”.", True),
    ],
)
def test_a_quotation_is_marked_unless_it_is_in_the_text(prose, marked):
    assert (MARK in QuotationChecker(["An employer shall pay a fee of $15."]).check(prose)) == marked
