import pytest

from apps.reader.formats.text.plain import read_text
from apps.text.sentences import FullStop, full_stop_after


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("shall pay the rent", FullStop.SENTENCE),
        ("in the first", FullStop.SENTENCE),
        ("under Pub. L. No", FullStop.ABBREVIATION),
        ("42 U.S.C", FullStop.INITIAL),
        ("the answer is no", FullStop.UNSURE),
        ("Acme, Inc", FullStop.UNSURE),
    ],
)
def test_what_a_full_stop_ends(text, expected):
    assert full_stop_after(text) is expected


@pytest.mark.parametrize(
    "heading", ["Penalties, Etc", "Honoring Martin Luther King, Jr", "Harbor Ferry Corp"]
)
def test_a_heading_may_end_in_an_abbreviation_that_closes_a_name_or_a_list(heading):
    text = f"Section 1. Short Title. This is the Act.\n\nSection 2. {heading}. The board shall meet.\n"
    last = read_text(text).sections[-1]
    assert (last.heading, last.text) == (heading, "The board shall meet.")
