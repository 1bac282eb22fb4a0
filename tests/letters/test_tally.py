import pytest

from apps.letters.actions import save_position
from apps.letters.adding import add_comments
from apps.letters.models import Position
from tests.letters.writing import FORM, comments, counts, read, sheet


def test_witness_slips_each_count_and_one_writers_repeats_count_once(office, bill, standin):
    rows = [(f"Pat {n}", f"Union {n}", "I oppose this bill", "") for n in range(40)]
    rows += [("Sam", "", "I support this bill", "")] * 3
    add_comments(office.analyst, bill, sheet(rows, ("Name", "Organization", "Position", "Comment")))
    read(office, bill)
    assert counts(bill) == {"The bill as a whole": "40 against, 1 for (sent by 3)"}
    assert len(standin.calls) == 2


@pytest.mark.parametrize(
    ("text", "counted"),
    [
        (f"{FORM} At the least, amend section 1 to exempt nurses.", "1 against (sent by 4)"),
        (f"{FORM} But I support section 1.", "1 against (sent by 3), 1 for"),
        (FORM.replace("strike section 1", "amend section 1"), "1 against (sent by 3), 1 for changing it"),
    ],
)
def test_a_senders_own_words_join_the_form_letters_unless_they_undo_them(office, bill, text, counted):
    comments(office, bill, FORM, FORM, FORM, text)
    read(office, bill)
    assert counts(bill)["Section 1"] == counted


def test_staff_can_read_the_form_letters_words_otherwise_in_one_copy(office, bill):
    copy, _ = comments(office, bill, FORM, FORM)
    read(office, bill)
    values = {"quotation": "strike section 1", "section": "s1", "stance": "change", "asks": ""}
    save_position(office.analyst, Position(letter=copy), bill.ready_print(), values)
    assert counts(bill)["Section 1"] == "1 against, 1 for changing it"
