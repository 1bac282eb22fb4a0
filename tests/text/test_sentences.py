import pytest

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
