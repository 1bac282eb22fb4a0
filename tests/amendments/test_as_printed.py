"""Instructions are for a clerk who holds the print, which shows struck words and no bars between cells."""

from random import Random

import pymupdf
import pytest

from apps.amendments import alteration as alter
from apps.amendments.wording import WORDING_STYLES
from apps.reader.document import Passage, Section, Span
from apps.reader.formats.text.plain import read_text
from apps.reader.reading import read_file
from tests.amendments.altering import any_alteration, reading_of, reworded
from tests.amendments.test_wording import check_with_clerks, worded
from tests.needs import real_bill

FLORIDA = "us-fl-hb991-defamation.pdf"


def instructions(sections, old, new, chamber="us_state"):
    section, passage = next((s, p) for s in sections for p in s.passages if old in p.text)
    alteration = alter.rewording(section, passage, passage.text.replace(old, new))
    return worded(sections, alteration, chamber).instructions


def test_no_quotation_runs_across_words_that_the_print_strikes():
    assert instructions(reading_of(FLORIDA).sections, "may not have more", "has fewer") == [
        'Page 3, line 66, delete "may not"',
        'Page 3, line 66, delete "have more" and insert "has fewer"',
    ]


def test_a_word_is_told_from_its_like_in_a_strike_that_ends_on_its_line():
    assert instructions(reading_of(FLORIDA).sections, "Recovery in any action", "Recovery in action") == [
        'Page 3, line 72, delete "any action" and insert "action"'
    ]


@pytest.mark.slow
@pytest.mark.parametrize("name", [FLORIDA, "us-mn-hf1903.pdf", "us-tx-sb17-higher-education.pdf"])
def test_a_clerk_reproduces_changes_to_the_words_round_a_real_bills_strikes(name):
    sections, pdf, dice = reading_of(name).sections, pymupdf.open(real_bill(name)), Random(name)
    marked = [(s, p) for s in sections for p in s.passages if s.number and p.struck and p.text]
    assert marked
    for _ in range(80):
        section, passage = dice.choice(marked)
        near = dice.choice(passage.struck).at
        start = passage.text.rfind(" ", 0, max(near - 25, 0)) + 1
        end = f"{passage.text} ".find(" ", min(near + 40, len(passage.text)))
        text = f"{passage.text[:start]}{reworded(passage.text[start:end], dice)}{passage.text[end:]}"
        if (alteration := alter.rewording(section, passage, text)).edits:
            check_with_clerks(sections, alteration, pdf)


def marked_up(path, lines):
    """A print with numbered lines, in which each word that starts with ~ is struck."""
    pdf = pymupdf.open()
    page = pdf.new_page()
    for number, line in enumerate(lines, 1):
        x, y = 100, 60 + 24 * number
        page.insert_text((75 - 6.6 * len(str(number)), y), str(number), fontname="cour")
        for word in line.split():
            shown = word.removeprefix("~")
            page.insert_text((x, y), shown, fontname="cour")
            if word != shown:
                page.draw_line((x, y - 3), (x + 6.6 * len(shown), y - 3), width=0.6)
            x += 6.6 * (len(shown) + 1)
    pdf.save(path)
    return read_file(path).sections, pdf


def test_struck_words_are_counted_and_those_at_the_edge_of_a_line_are_never_relied_on(tmp_path):
    lines = [
        "Section 1. Fees.",
        "(a) The clerk shall collect ~any the fee from any owner of a",
        "boat that is moored in the harbour for more than a ~week",
        "~or ~one month, and one copy of the receipt shall be kept.",
        "Section 2. Fines.",
        *["The fine for a late payment is set by the harbour board."] * 8,
    ]
    sections, _ = marked_up(tmp_path / "bill.pdf", lines)
    assert instructions(sections, "any owner", "each owner") == [
        'Page 1, line 2, delete the second "any" and insert "each"'
    ]
    assert instructions(sections, "one copy", "a copy") == [
        'Page 1, line 4, delete "one copy" and insert "a copy"'
    ]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_clerk_is_not_misled_by_a_print_full_of_strikes_and_repeated_words(tmp_path, seed):
    dice, lines = Random(seed), []
    words = "any fee shall be paid by the owner of land".split()  # noqa: SIM905
    for number in (1, 2, 3):
        lines.append(f"Section {number}. Fees.")
        for letter in "ab":
            drawn = [("~" if dice.random() < 0.2 else "") + word for word in dice.choices(words, k=35)]
            drawn = [f"({letter}) Any", *drawn, "due."]
            lines += [" ".join(drawn[at : at + 13]) for at in range(0, len(drawn), 13)]
    sections, pdf = marked_up(tmp_path / "bill.pdf", lines)
    assert sum(len(passage.struck) for section in sections for passage in section.passages) > 20
    for _ in range(60):
        check_with_clerks(sections, any_alteration(sections, dice), pdf)


TABLE = """# Section 1. Fees

The fees are these:

| Vessel | Daily fee | Yearly fee |
|---|---|---|
| Small boat | $5 a day | $500 a year |
| Large boat | | $900 a year |

# Section 2. Fines

The fine is $5.
"""


def test_a_change_across_cells_is_worded_cell_by_cell():
    sections = read_text(TABLE).sections
    assert instructions(sections, "a day | $500", "an hour | $700") == [
        'Section 1, delete "a day" and insert "an hour"',
        'Section 1, delete "$500" and insert "$700"',
    ]
    assert instructions(sections, "| $500", "| about $500") == ['Section 1, before "$500" insert "about"']


@pytest.mark.slow
def test_no_style_quotes_the_bar_between_cells():
    sections, dice = read_text(TABLE).sections, Random(1)
    section = next(each for each in sections if each.number == "1")
    rows = [passage for passage in section.passages if passage.is_row]
    for _ in range(60):
        row = dice.choice(rows)
        cells = [reworded(cell, dice) if cell.strip() else "" for cell in row.text.split("|")]
        for change in (alter.rewording(section, row, " | ".join(cells)), alter.striking(section, row, row)):
            if change.edits or change.kind == "strike":
                check_with_clerks(sections, change)
                amendments = [worded(sections, change, chamber) for chamber in WORDING_STYLES]
                assert not any("|" in each.instruction + each.statement for each in amendments)


def test_a_row_ends_on_the_lowest_line_of_any_cell():
    def on(line, start):
        return Span(start, 1, None, str(line), (0, 20 * line, 100, 20 * line + 10))

    row = Passage("s1.1", "", 0, "Boats over ten feet | $5", (on(4, 0), on(5, 11), on(4, 20)), is_row=True)
    after = Passage("s1.2", "", 0, "Fees are due in May.", (on(6, 0),))
    section = Section("s1", "section", "1", "Section 1", None, on(3, 0), (row, after))
    for chamber in ("us_state", "florida_house"):
        struck = worded([section], alter.striking(section, row, row), chamber)
        added = worded([section], alter.adding(section, row, "Rafts are free."), chamber)
        assert struck.instruction == "Page 1, delete lines 4 to 5"
        assert added.instruction == 'Page 1, after line 5, insert: "Rafts are free."'
