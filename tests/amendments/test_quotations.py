import pytest

from apps.amendments.quotations import QuotationChecker
from apps.llm.marks import FIGURE_MARK, MARK

TEXT = QuotationChecker(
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
    again = QuotationChecker([said]).check("At $10 “nobody shall ever pay”, for 300 jobs.")
    assert again == f"At $10 “nobody shall ever pay”{MARK}, for 300{FIGURE_MARK} jobs."


LEVY = QuotationChecker(
    [
        "A stall costs $30 a month, or $6 for one market. A licence lasts 24 months.",
        "An appeal is due in 90 days. Trading starts at 7 a.m. Of all traders, 35% rent. A bag costs $0.25.",
    ]
)


def starred_levy(prose, demand=False):
    return LEVY.check(prose.replace("*", ""), demand).replace(MARK, "*").replace(FIGURE_MARK, "*")


@pytest.mark.parametrize(
    "prose",
    [
        "That is $360 a year, or $360 per trader annually, or about 99 cents a day.",
        "That is $400* a year, or $360* a week, and the sign costs $360*.",
        "It lasts two years, with three months to appeal, not four* years or 91* days.",
        "A bag is 25 cents, not nine cents*.",
        "Four markets at $6 come to $24, not $26*.",
        "My $30 buys two $15* lunches.",
        "A market is $6. Four of them leave me $24* short.",
        "Raise it from $30 to $45, a rise of 50%.",
        "Going from $6 to $30 is a 400% jump, and 70%* will quit.",
        "While 35% rent, the other 65% own.",
        "While 35% rent, 65%* are in debt.",
        "A business with 12 stalls owes $4,320 a year, and $5,000* a year in tax.",
        "It shuts 200* stalls, worth $6,000* a month.",
    ],
)
def test_a_sum_is_redone_where_its_working_can_be_seen(prose):
    assert starred_levy(prose) == prose


@pytest.mark.parametrize(
    "prose",
    [
        "I would freeze it for five years, and I could support a charge of $22.",
        "Halve the rent to $15 and inspect every 45 days. Make it $12 for students.",
        "We'd be open to $18. We need a 40-stall threshold. A 20% rebate would help.",
        "The bill has a 20%* rebate and a five-year* freeze. A $900* fine would ruin me.",
        "We should remember that Leeds saw a fall of 18%*.",
        "I want a review, and a survey found a loss of 18%* and a bill of $700*.",
        "Make no mistake, trade fell by 18%*. Drop the rent, it would shrink markets by 40%*.",
        "Charge of $700* is what Leeds has.",
        "Someone earning $19,000 pays what a family on $90,000 does. If 500 traders leave, it fails.",
        "A survey of 500* traders says so, and if it passes 800* jobs go.",
        'This is a "cash grab", and critics will call the licence a “stall tax”.',
        'The bill calls it a "civic gift"*, and there is a "hardship waiver"*.',
        'It is a "charge that nobody may ever appeal"*.',
        'Add a short review clause stating "the rent lapses unless renewed".',
    ],
)
def test_a_proposal_an_example_or_a_nickname_is_no_claim_of_fact(prose):
    assert starred_levy(prose) == prose


def test_an_account_of_the_text_may_change_a_unit_but_not_a_figure():
    true = "From 7:00 a.m. a stall costs $360 a year."
    assert LEVY.check_figures(true) == true
    assert LEVY.check_figures("From 7:45 a.m.") == f"From 7:45{FIGURE_MARK} a.m."


def test_a_marked_rate_or_period_is_no_ground_for_a_sum():
    said = LEVY.check("It has a $70-a-month levy and a four-year ban.")
    again = QuotationChecker([said]).check("So $840 a year for 48 months.")
    assert again == f"So $840{FIGURE_MARK} a year for 48{FIGURE_MARK} months."
