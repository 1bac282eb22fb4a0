import io

import docx
import pymupdf
import pytest
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile

from apps.letters import actions
from apps.letters.adding import add_comments, add_files
from apps.letters.grouping import Regrouping
from apps.letters.models import STATES, Letter
from apps.letters.spreadsheet import read_comments
from apps.tables.grids import NamedBytes
from apps.tables.problems import TableError
from tests.letters import writing
from tests.letters.writing import FORM, GUILD, sheet

DOCKET = (
    "Document ID,Document Type,Comment on Document ID,Is Withdrawn?,First Name,Last Name,Organization Name,"
    "Duplicate Comments,Comment,Attachment Files\n"
    "X-1,Proposed Rule,,false,,,,,,\n"
    'X-2,Public Submission,X-1,false,Al,Poe,N/A,1,"It&#39;s wrong.<br/>Fees < costs &amp; more.",\n'
    'X-3,Public Submission,X-1,false,,,Riders Union,"1,204",We oppose this bill.,https://example.org/a.pdf\n'
    "X-4,Public Submission,X-1,true,Bo,Li,,1,Never mind.,\n"
    "X-5,Public Submission,X-1,false,Cy,Oh,,0,See attached file(s),https://example.org/b.pdf\n"
    "Total,,,,,,,1207,,\n"
)


def test_a_dockets_download_is_read_as_it_comes(office, bill):
    added = add_comments(office.analyst, bill, ContentFile(DOCKET.encode(), "docket.csv"))
    assert [
        (str(each), each.senders, each.text, each.state, len(each.warnings)) for each in added.letters
    ] == [
        ("Al Poe", 1, "It's wrong.\nFees < costs & more.", "waiting", 0),
        ("Riders Union", 1204, "We oppose this bill.", "waiting", 1),
        ("Cy Oh", 1, "See attached file(s)", "unreadable", 0),
    ]
    assert added.notes[1:] == [
        "Rows left out as the agency's own papers: 1.",
        "Rows left out as withdrawn: 1.",
        "Rows left out as having no comment: 1.",
    ]


@pytest.mark.parametrize(
    ("comment", "state", "warnings"),
    [
        ("Please see the attached comments of the Acme Bus Company. Thank you.", "unreadable", 0),
        ("Our letter is attached.", "unreadable", 0),
        ("Attached please find our comments", "unreadable", 0),
        ("Attaching a fee to street parking will close my shop.", "waiting", 0),
        ("Attached garages should be exempt.", "waiting", 0),
        ("See attached letter asking you to strike section 3.", "waiting", 1),
        ("Attached please find our comments on the fee.", "waiting", 1),
    ],
)
def test_a_comment_goes_unread_only_if_it_just_points_to_a_file(office, bill, comment, state, warnings):
    (letter,) = writing.comments(office, bill, comment)
    assert (letter.state, len(letter.warnings)) == (state, warnings)


def test_a_later_download_adds_only_its_new_rows(office, bill):
    rows = [("", FORM)] * 2
    add_comments(office.analyst, bill, sheet(rows))
    added = add_comments(office.analyst, bill, sheet([*rows, *rows[:1], ("Al", "Fine.")], name="later.csv"))
    assert (len(added.letters), added.already_here) == (2, 2)
    assert bill.letters.get(is_form=True).copies.count() == 3
    actions.delete_spreadsheet(office.analyst, bill, "comments.csv")
    actions.delete_spreadsheet(office.analyst, bill, "later.csv")
    assert not bill.letters.exists()


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (
            "Name,Remarks\nAl,No.\n",
            "a column “Comment”, or else say which column has them. It begins “Name, Remarks”",
        ),
        ("Comment,Signatures\nNo.,1\nYes.,lots\n", "row 3: “lots” should be a number of senders"),
        ("Name,Comment\nAl,#NAME?\n", "row 2: the comment is the spreadsheet error #NAME?"),
        ("Name,Comment\nAl,No, never.\n", "row 2: “never.” is in a column with no heading"),
        ("Name,Comment\n", "has no comments under its header"),
    ],
)
def test_a_bad_spreadsheet_is_refused_with_its_cause(content, problem):
    with pytest.raises(TableError) as refusal:
        read_comments(NamedBytes("a.csv", content.encode()))
    assert problem in str(refusal.value)


def test_staff_name_an_unusual_column_and_a_ticked_position_is_kept():
    (row,) = read_comments(
        NamedBytes("a.csv", b"Position;Your_Remarks\nOppose;Too dear.\n"), "your_remarks"
    ).rows
    assert row.text == "Position: Oppose\n\nToo dear."


def test_an_upload_past_a_limit_adds_nothing(office, bill, monkeypatch):
    monkeypatch.setattr("apps.letters.adding.MOST_LETTERS", 2)
    with pytest.raises(ValidationError, match="these would make 3"):
        writing.comments(office, bill, "One.", "Two.", "Three.")
    with pytest.raises(ValidationError, match="as a spreadsheet of comments"):
        add_files(office.analyst, bill, [ContentFile(b"Hello.", "a.txt"), sheet([("Al", "No.")])])
    assert not bill.letters.exists()


def as_pdf(text):
    document = pymupdf.open()
    document.new_page().insert_textbox((72, 72, 520, 760), text)
    return document.tobytes()


def as_word(text):
    document, written = docx.Document(), io.BytesIO()
    for paragraph in text.split("\n\n"):
        document.add_paragraph(paragraph)
    document.save(written)
    return written.getvalue()


@pytest.mark.slow
@pytest.mark.parametrize("saved", [str.encode, as_pdf, as_word])
def test_a_letter_keeps_every_word_even_where_it_looks_like_a_bill(office, bill, saved):
    text = GUILD.replace(
        "Sincerely", "Section 1. Permits\n\nToo dear.\n\nSection 2. Buses\n\nToo few.\n\nSincerely"
    )
    assert writing.letter(office, bill, saved(text)).text.split() == text.split()


def test_a_file_that_cannot_be_opened_is_listed_as_such(office, bill):
    broken = writing.letter(office, bill, b"%PDF-1.7 cut short")
    assert (broken.state, bool(broken.error)) == ("unreadable", True)


def test_a_letter_that_stood_alone_joins_its_form_when_copies_come(office, bill):
    first = writing.letter(office, bill, f"{FORM} My van was towed.")
    writing.comments(office, bill, FORM, FORM)
    first.refresh_from_db()
    assert (first.form.copies.count(), first.own_sentences) == (3, ["My van was towed."])


def test_an_upload_that_another_overtakes_still_joins_its_form_letter(office, bill):
    late = Letter(bill=bill, text=FORM, status="ready")
    regrouping = Regrouping(bill, [late])
    writing.comments(office, bill, FORM, FORM)
    regrouping.save()
    assert bill.letters.get(is_form=True).copies.count() == 3


def test_each_letter_is_found_under_its_one_state(office, bill):
    writing.comments(office, bill, f"{FORM} More.", f"{FORM} Other.", "Alone.", "See attached.")
    for form in ("waiting", "unread", "read"):
        for own in ("waiting", "unread", "read"):
            bill.letters.update(progress=own)
            bill.letters.filter(is_form=True).update(progress=form)
            found = [
                (each.pk, state) for state, query in STATES.items() for each in bill.letters.filter(query)
            ]
            assert sorted(found) == sorted((each.pk, each.state) for each in bill.letters.all())
