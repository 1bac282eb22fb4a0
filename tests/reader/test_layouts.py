"""Tables, notes and heads, on pages set out by hand."""

import pymupdf
import pytest

from apps.reader.formats.text.plain import read_text
from apps.reader.reading import read_file

OPENING = [(72, 90, "Section 1. The fares for a crossing are those that the table below gives for it.")]
CLOSING = [(72, 330, "Section 2. This ordinance takes effect on the first day of the next month.")]
FARES = [
    (76, 140, "Vehicle"), (240, 140, "Fare"), (320, 140, "When"),
    (76, 170, "A lorry that is more than"), (240, 170, "$90"), (320, 170, "Before it"),
    (76, 183, "nine metres long"), (320, 183, "boards"),
    (76, 213, "A bicycle"), (320, 213, "Never"),
    (76, 243, "A car"), (240, 243, "$12"), (320, 243, "On board"),
]  # fmt: skip


@pytest.fixture
def read(tmp_path):
    def read(*pages, draw=lambda page: None):
        document = pymupdf.open()
        for pieces in pages:
            page = document.new_page()
            for x, y, text, *style in pieces:
                page.insert_text((x, y), text, **{"fontsize": 11, **(style[0] if style else {})})
            draw(page)
        document.save(tmp_path / "bill.pdf")
        return read_file(tmp_path / "bill.pdf")

    return read


def grid(page):
    for x in (72, 236, 316, 420):
        page.draw_line((x, 125), (x, 250))
    for y in (125, 150, 195, 225, 250):
        page.draw_line((72, y), (420, y))


@pytest.mark.parametrize("draw", [grid, lambda page: None])
def test_a_table_keeps_each_cells_words_together_with_or_without_rules(read, draw):
    first, second = read(OPENING + FARES + CLOSING, draw=draw).sections
    rows = [passage for passage in first.passages if passage.is_row]
    assert [row.text for row in rows] == [
        "Vehicle | Fare | When",
        "A lorry that is more than nine metres long | $90 | Before it boards",
        "A bicycle | | Never",
        "A car | $12 | On board",
    ]
    assert rows[1].span_at(rows[1].text.index("$90")).box[0] == 240
    assert not second.passages[0].is_row


def test_a_list_with_hanging_marks_is_no_table(read):
    items = [
        piece for n in range(4) for piece in ((80, 120 + 20 * n, f"({n + 1})"), (130, 120 + 20 * n, "cars;"))
    ]
    assert not any(passage.is_row for passage in read(OPENING + items + CLOSING).sections[0].passages)


def test_a_heading_that_fills_its_line_is_not_joined_to_the_number_below(read):
    bold = {"fontname": "hebo"}
    heading = "Duty of a harbour authority to run ferries under section 9 of the Harbours Act"
    text = "The authority shall run a ferry on each day of the year on which it is safe."
    pieces = [(72, 80, "Be it enacted as follows:")]
    for n in (1, 2):
        pieces += [
            (72, 60 * n + 60, heading, bold),
            (72, 60 * n + 75, f"{n}.", bold),
            (96, 60 * n + 75, text),
        ]
    assert [(s.number, s.heading) for s in read(pieces).sections[1:]] == [("1", heading), ("2", heading)]


def test_a_footnote_marked_with_a_bracket_does_not_break_a_sentence(read):
    small = {"fontsize": 7}
    first = [
        (72, 300, "Section 1. The authority shall run a ferry on each day of the year on which"),
        (72, 756, "1)", {"fontsize": 5}),
        (80, 759, "As worded by the Act of 2019.", small),
    ]
    section = read(first, [(72, 90, "it is safe to do so.")]).sections[0]
    assert section.text.endswith("on which it is safe to do so.")
    assert "Act of 2019" in section.notes[0].text


def test_brackets_in_a_courts_words_are_no_deletion(read):
    lines = [
        'Whereas the court held that "[f]erries [are] highways";',
        "Section 1. A ferry shall run [daily] HOURLY.",
    ]
    legend = (72, 760, "EXPLANATION: Matter in [brackets] is deleted from existing law.", {"fontsize": 8})
    recital, section = read([*((72, 90 + 40 * n, text) for n, text in enumerate(lines)), legend]).sections
    assert "[f]erries [are] highways" in recital.text
    assert section.text == "A ferry shall run HOURLY."


def test_a_symbol_fonts_marks_are_left_out_and_its_signs_are_kept():
    assert (
        read_text("Article 1\n\n\uf04c Le tarif est \uf0a3 5 euros.").sections[0].text
        == "Le tarif est ≤ 5 euros."
    )


def test_a_penalty_that_ends_page_after_page_is_no_running_foot(read):
    pages = [
        [
            (72, 300 + 40 * n, f"Section {n}. A person must not run a ferry that is unsafe."),
            (72, 740 + 12 * n, f"Maximum penalty: {50 * n} penalty units."),
        ]
        for n in (1, 2, 3)
    ]
    assert [each.text[-18:] for each in read(*pages).sections][1:] == [
        "100 penalty units.",
        "150 penalty units.",
    ]


def test_a_last_page_under_a_large_heading_is_a_cover_only_if_it_repeats_the_title(read):
    title = "A bill to make the ferries of the state free for all who use them."
    first = [(72, 70, title), *OPENING, *CLOSING]
    for words, kind in ((title, "back"), ("A lorry must pay $90 for each crossing.", "unnumbered")):
        reading = read(first, [(72, 200, "Ferries", {"fontsize": 24}), (72, 260, words)])
        assert (reading.sections[-1].kind, bool(reading.doubts)) == (kind, kind != "back")


def test_recitals_that_are_set_out_with_tabs_are_no_table(read):
    recitals = [
        piece
        for n in range(3)
        for piece in ((72, 120 + 30 * n, "WHEREAS,"), (170, 120 + 30 * n, "the ferries are old; and"))
    ]
    assert not any("|" in each.text for each in read(recitals + CLOSING).sections)
