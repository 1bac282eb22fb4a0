import pytest

from apps.procedures.scoring import cas, quorum


@pytest.mark.parametrize(
    ("ratings", "penalty", "score"),
    [
        ([0] * 6, 0.5, 0),
        ([0, 0, 0, 0, 0, 1], 0.5, -0.019672331),
        ([1, 1, -1, -1], 0.5, -0.5),
        ([1, 1, 1, 1, -1], 1, -0.2),
        ([1, -1, -1], 3, -3.161760458),
    ],
)
def test_the_score_is_the_mean_less_the_penalised_deviation_and_is_never_clipped(ratings, penalty, score):
    assert cas(ratings, penalty).value == pytest.approx(score, abs=1e-9)


def test_a_quorum_is_half_and_at_least_two_where_two_were_asked():
    assert [quorum(asked) for asked in range(1, 8)] == [1, 2, 2, 2, 3, 3, 4]
