import pytest

from apps.procedures.shared.scoring import quorum, score


@pytest.mark.parametrize(
    ("ratings", "penalty", "cas", "downside"),
    [
        ([0] * 6, 0.5, 0, 0),
        ([0, 0, 0, 0, 0, 1], 0.5, -0.019672331, 0.090594089),
        ([1, 1, -1, -1], 0.5, -0.5, -0.353553391),
        ([1, 1, 1, 1, -1], 1, -0.2, -0.115541753),
        ([1, -1, -1], 3, -3.161760458, -1.966326495),
    ],
)
def test_a_score_is_the_mean_less_the_penalised_deviation_and_is_never_clipped(
    ratings, penalty, cas, downside
):
    assert score("cas", ratings, penalty).value == pytest.approx(cas, abs=1e-9)
    assert score("downside", ratings, penalty).value == pytest.approx(downside, abs=1e-9)


def test_the_group_rules_look_at_each_group_however_small():
    ratings, groups = [1, 0.5, 0.6, -0.4], "aaab"
    assert score("worst_group", ratings, 0.5, groups).value == -0.4
    assert score("cross_group", ratings, 0.5, groups, "abc").value == pytest.approx(4 / 5 * 1 / 3 * 1 / 2)


def test_a_quorum_is_half_and_at_least_two_where_two_were_asked():
    assert [quorum(asked) for asked in range(1, 8)] == [1, 2, 2, 2, 3, 3, 4]
