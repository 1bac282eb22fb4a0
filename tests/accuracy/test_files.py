import datetime
import re

import pytest

from apps.accuracy.backtests.survey_files import SurveyOptions, read_survey
from apps.accuracy.backtests.vote_files import read_record
from apps.formats.dates import Dates
from apps.formats.grids import File
from apps.formats.problems import TableError
from tests.accuracy.measuring import QUESTIONS, lines, motions, respondents


def survey(people=None, questions=QUESTIONS, **options):
    files = File("q.csv", questions.encode()), File("people.csv", (people or respondents()).encode())
    return read_survey(*files, SurveyOptions(**options))


def test_no_question_is_a_trait_even_one_that_is_not_put():
    found, notes = survey(only=["code=q1"])
    assert (found.traits, [each.code for each in found.questions]) == (["party", "age"], ["q1"])
    assert "These are left out, as they could identify a respondent: id." in notes


def test_a_recoded_copy_of_an_answer_is_pointed_out():
    rows = [f"{row},{'q1_copy' if 'q1' in row else row.split(',')[4][0]}" for row in respondents().split()]
    assert (
        "“q1_copy” foretells every answer to q1. Leave it out if it is a copy." in survey("\n".join(rows))[1]
    )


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
    rows[3]["vote_date"] = "2024-01-16"
    found, notes = read_record([lines(rows[::-1]), lines(rows[3:5])])
    assert (len(found.record), len(found.held_out), found.held_out[0].sponsor) == (13, 6, "SP")
    assert "Motie 103 over wegen" not in [each.subject for each in found.record]
    assert "2 rows repeat another, and count once." in notes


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
    assert Dates(column).of(column[0]) == datetime.date(2025, 4, 3)


def test_a_date_that_could_be_either_way_round_is_not_guessed():
    with pytest.raises(ValueError, match="could have the day or the month first"):
        Dates(["03/04/2025"]).of("03/04/2025")
