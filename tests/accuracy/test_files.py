import datetime
import re

import pytest

from apps.accuracy.backtests.survey_files import SurveyOptions, read_survey
from apps.accuracy.backtests.vote_files import read_record
from apps.tables.dates import DateColumn
from apps.tables.grids import NamedBytes
from apps.tables.problems import TableError
from tests.accuracy.measuring import QUESTIONS, lines, motions, respondents


def survey(people=None, questions=QUESTIONS, **options):
    files = (
        NamedBytes("q.csv", questions.encode()),
        NamedBytes("people.csv", (people or respondents()).encode()),
    )
    return read_survey(*files, SurveyOptions(**options))


def test_no_question_is_a_trait_even_one_that_is_not_put():
    found, notes = survey(only=["code=q1"])
    assert (found.traits, [each.code for each in found.questions]) == (["party", "age"], ["q1"])
    assert "These are left out, as they could identify a respondent: id." in notes


def test_a_column_that_gives_an_answer_away_is_left_out_or_else_warned_of():
    head, *rows = respondents().split()
    people = "\n".join([f"{head},camp,q1_why", *(f"{row},{row.split(',')[4][0]}," for row in rows)])
    found, notes = survey(people)
    assert found.traits == ["party", "age"]
    assert "These are left out, as they could give an answer away: camp, q1_why." in notes
    assert "“camp” may give an answer away" in survey(people, columns=["camp"])[0].warnings[0]


def test_answers_are_read_as_surveys_word_them():
    people = "Our poll\n\nSex;q1;q2\nF;Strongly agree;1\nM;OPPOSE;0\nF;Don’t know;\nM;somewhat favor;No\n"
    assert [each.answers for each in survey(people)[0].questions] == ["yn-y", "yn-n"]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"people": respondents().replace("Support", "2", 1)}, "row 2: “2” under q2 is no answer"),
        ({"people": respondents().replace(",1,Green", ",-1,Green", 1)}, "row 2: the weight “-1”"),
        ({"questions": QUESTIONS + "q3,Tax it.\n"}, "people.csv has no column for: q3"),
        ({"questions": QUESTIONS + "q1,Again.\n"}, "row 4: the code “q1” is given twice"),
        ({"questions": "a,b\n1,2\n"}, "should have a header with “code” and “wording”"),
        ({"columns": ["party", "Q2"]}, "“q2” is one of the questions"),
        ({"groups": ["q1"]}, "Group by up to 5 of the traits"),
        ({"only": ["code=q9"]}, "has 0 questions that match"),
    ],
)
def test_a_faulty_survey_is_refused_with_the_cause(given, cause):
    with pytest.raises(TableError, match=re.escape(cause)):
        survey(**given)


def test_a_motion_that_was_settled_after_the_cut_is_kept_out_of_the_record():
    rows = motions()
    rows = [row | {"VoteDate": "NA", "updated": "2026-01-01", "cosponsors": 3} for row in rows]
    rows[3]["VoteDate"] = "2024-01-16"
    found, notes = read_record([lines(rows[::-1]), lines(rows[3:5])])
    assert (len(found.record), len(found.held_out), found.held_out[0].sponsor) == (13, 6, "SP")
    assert "Motie 103 over wegen" not in [each.subject for each in found.record]
    assert "2 rows repeat another, and count once." in notes


def test_a_description_is_not_put_as_the_motion_and_like_votes_with_their_own_ids_stay_apart():
    rows = [{"id": n, "title": "Amendment", "description": "Rejected"} for n in range(10)]
    rows = [row | {"held": f"2024-01-0{row['id'] // 2 + 1}", "SP": "for"} for row in rows]
    found, _ = read_record([lines(rows)])
    assert (len(found.record), [each.text for each in found.held_out]) == (6, [""] * 4)


def test_votes_need_dates_on_both_sides_of_the_cut():
    with pytest.raises(TableError, match="needs a column “date”"):
        read_record([lines([row | {"date": ""} for row in motions()])])
    with pytest.raises(TableError, match="these run from 2024-01-01 to 2024-01-20"):
        read_record([lines(motions())], datetime.date(2025, 1, 1))


@pytest.mark.parametrize(
    "column",
    [
        ["2025-04-03T10:00:00+02:00"],
        ["3 April 2025"],
        ["Apr 3, 2025"],
        ["03-Apr-25"],
        ["3.4.2025", "24.4.2025"],
        ["4/3/25 9:00", "4/24/25"],
    ],
)
def test_dates_are_read_as_they_are_saved(column):
    assert DateColumn(column).of(column[0]) == datetime.date(2025, 4, 3)


def test_a_date_that_could_be_either_way_round_is_not_guessed():
    with pytest.raises(ValueError, match="could have the day or the month first"):
        DateColumn(["03/04/2025"]).of("03/04/2025")
