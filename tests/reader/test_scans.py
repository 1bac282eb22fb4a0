"""Which pages of a scan are read, and what is said of the rest."""

from random import Random
from unittest import mock

import numpy as np
import pymupdf
import pytest
from scipy import ndimage

from apps.reader.formats.pdf import ocr, ocr_engine
from apps.reader.reading import read_file
from tests.needs import SAMPLE


def scan_of(draw):
    """The sample bill, and after it a small scanned page with whatever `draw` puts there."""
    original = pymupdf.open().new_page(width=300, height=300)
    draw(original)
    document = pymupdf.open(SAMPLE)
    page = document.new_page(width=300, height=300)
    page.insert_image(page.rect, pixmap=original.get_pixmap(dpi=150))
    return document


def read(tmp_path, draw, **options):
    scan_of(draw).save(tmp_path / "bill.pdf")
    return read_file(tmp_path / "bill.pdf", **options)


def dusty_grey_paper(page):
    dice = Random(1)
    page.draw_rect(page.rect, color=None, fill=(0.6,) * 3)
    for _ in range(40):
        page.draw_circle((dice.uniform(0, 300), dice.uniform(0, 300)), 0.5, color=None, fill=(0,))


def shadow_and_punched_holes(page):
    page.draw_rect((0, 0, 300, 5), color=None, fill=(0.2,))
    for y in (100, 200):
        page.draw_circle((14, y), 7, color=None, fill=(0,))


def photograph(page):
    shades = ndimage.gaussian_filter(np.random.default_rng(1).random((200, 200)), 12)
    shades = (200 * (shades - shades.min()) / np.ptp(shades)).astype(np.uint8)
    page.insert_image(
        (60, 60, 240, 240), pixmap=pymupdf.Pixmap(pymupdf.csGRAY, 200, 200, shades.tobytes(), 0)
    )


def smudged_lines(page):
    for y in range(60, 240, 20):
        page.draw_rect((50, y, 250, y + 8), color=None, fill=(0.4,))


def test_a_page_with_only_dust_never_starts_the_engine(tmp_path, monkeypatch):
    monkeypatch.setattr(ocr_engine, "_engine", lambda: pytest.fail("the engine was started"))
    assert read(tmp_path, dusty_grey_paper).warnings == ()


@pytest.mark.parametrize(
    ("draw", "warnings", "unread"),
    [
        (shadow_and_punched_holes, (), ()),
        (photograph, ("A large picture on page 3 was not read.",), ()),
        (smudged_lines, ("Page 3 could not be read, and no persona will see it.",), (3,)),
    ],
)
def test_a_page_without_words_is_passed_over_in_silence_only_if_it_is_empty(tmp_path, draw, warnings, unread):
    reading = read(tmp_path, draw)
    assert (reading.warnings, reading.unread) == (warnings, unread)


@pytest.mark.parametrize(
    ("words", "at", "shade"),
    [("Repealed.", (120, 150), 0.8), ("No.", (120, 150), 0), ("Annex", (120, 15), 0)],
)
def test_one_word_is_read_though_it_is_pale_or_short_or_in_the_margin(words, at, shade):
    document = scan_of(lambda page: page.insert_text(at, words, fontsize=9, color=(shade,)))
    assert [run.text.strip() for run in ocr.scan_page(document[2]).runs] == [words]


@pytest.mark.parametrize(("front", "shows"), [("", "nothing"), ("Schedule", "words")])
def test_what_shows_through_from_the_back_of_the_sheet_is_not_read(front, shows):
    def draw(page):
        mirror = pymupdf.Point(150, 0), pymupdf.Matrix(-1, 1)
        back = "The harbour board shall keep a register of every boat that is moored there. " * 3
        page.insert_textbox((40, 100, 260, 260), back, color=(0.8,), morph=mirror)
        page.insert_text((120, 60), front)

    scan = ocr.scan_page(scan_of(draw)[2])
    assert ("".join(run.text for run in scan.runs).strip(), scan.shows) == (front, shows)


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_page_is_read_once_whichever_way_up_it_is(turn):
    words = "The harbour fee is waived for boats."
    document = scan_of(lambda page: page.insert_textbox((40, 40, 260, 260), words, rotate=turn))
    with mock.patch.object(ocr, "read_lines", wraps=ocr.read_lines) as reading:
        scan = ocr.scan_page(document[2])
    assert ("".join(run.text for run in scan.runs).strip(), scan.turn, reading.call_count) == (words, turn, 1)


def test_scans_are_read_last_and_counted_first(tmp_path):
    document = scan_of(dusty_grey_paper)
    document.move_page(2, 0)
    document.save(tmp_path / "bill.pdf")
    seen = []
    read_file(tmp_path / "bill.pdf", progress=lambda *counts: seen.append(counts))
    assert seen == [(0, 3, 0), (1, 3, 0), (2, 3, 0), (2, 3, 1), (3, 3, 1)]
