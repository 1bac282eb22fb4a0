import pytest

from apps.amendments.quotations import Quotable, shortened
from apps.llm.marks import FIGURE_MARK, MARK, unmarked

TEXT = Quotable(
    [
        "Section 250. A firm with 40 employees shall pay a fee of $15 within forty-five days.",
        "The fine is $1,000.",
        "The plan is due in one hundred and eighty days, and covers 1,520,000 homes from 2027.",
    ]
)


def starred(prose, demand=False):
    """A star in the prose is where a mark is expected."""
    return TEXT.check(prose.replace("*", ""), demand).replace(MARK, "*").replace(FIGURE_MARK, "*")


@pytest.mark.parametrize(
    "prose",
    [
        "It will cost 1000* jobs, or 250* shops, or 45* nurses.",
        "It would close 5* hospitals within 9* days, and hit ten thousand* people.",
        "Forty percent* of us, a million* drivers, wait ninety* days until 2031*.",
        "Under section 3, 700* will go.",
        "The bill says that firms must pay $987*.",
        "Studies suggest 300* jobs will go, and it should raise $5 million*.",
        "We should not pass a bill that destroys 300* jobs.",
        "It should be cut to $10, because it costs $2 million*.",
        "Firms with 40 workers get 45 days, then 180 days, and 1.5 million homes pay 15 by 2027.",
        "Section 12(a), sections 13, 14 and 21, H.R. 8752 and 44 U.S.C. 2107 are in P12 and S31.",
        "Members 11 and 14 gave it 7 out of 10, so my 4 stands, at -0.5 on the 2 counts.",
        "Since COVID-19 we work 24/7, in the 21st century, for two reasons, and one day it ends at 10:30.",
        "The fee should be $10, and I propose a 60-day limit.",
        "Lower it to $5. We support it only if it is capped at 12%.",
    ],
)
def test_a_figure_that_is_stated_must_be_in_the_text(prose):
    assert starred(prose) == prose


@pytest.mark.parametrize(
    "prose",
    [
        "Cap the fee at $10, exempt firms with fewer than 50 staff, and create a $5 million fund.",
        "I will not accept a fee above $20 or under 60 days of notice.",
        "Cut the $75* fee to $10.",
        "Cut the fee from $75* to $10 from 2030.",
        "Cap it at $10, since shops employ 900* people.",
        "Protect 1000* jobs, with 300* more at risk.",
        'Replace "a fee of $15" with "a fee of $10", and add the words “unless hardship is shown”.',
        'Replace "nobody shall ever pay"* with "all shall pay".',
        "Remove the rule that “nobody shall ever pay”*.",
    ],
)
def test_a_demand_may_ask_for_new_figures_and_words_but_not_invent_old_ones(prose):
    assert starred(prose, demand=True) == prose


def test_what_was_marked_vouches_for_nothing_and_the_rest_of_it_does():
    said = TEXT.check("It should be $10, since “nobody shall ever pay” and it costs 300 jobs.")
    again = Quotable([said]).check("At $10 “nobody shall ever pay”, for 300 jobs.")
    assert again == f"At $10 “nobody shall ever pay”{MARK}, for 300{FIGURE_MARK} jobs."


def test_no_cut_parts_an_invention_from_its_mark():
    prose = TEXT.check("It says “nobody shall ever pay” and costs $987 million in all.")
    for most in range(len(prose)):
        cut = shortened(prose, most)
        assert ("“" in unmarked(cut), "$" in cut) == (MARK in cut, FIGURE_MARK in cut)
