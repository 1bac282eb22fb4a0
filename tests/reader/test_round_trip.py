"""Prints bills in many house styles, and reads them back."""

import re

import pytest

from apps.reader.reading import read_file
from tests.reader.press import Press, Printed


def placed_words(section):
    return [
        Printed(word[0], span.page, span.printed_page, span.line)
        for passage in section.passages
        for word in re.finditer(r"\S+", passage.text)
        for span in [passage.span_at(word.start())]
    ]


def check(press, reading):
    sections = [section for section in reading.sections if section.number]
    assert [s.number for s in sections] == [s.number for s in press.expected]
    for section, expected in zip(sections, press.expected, strict=True):
        assert (section.heading or "").lower() == (expected.heading or "").lower()
        assert section.text.split() == [word.text for word in expected.live]
        assert placed_words(section) == expected.live
        assert " ".join(each.text for p in section.passages for each in p.struck).split() == expected.struck
        inserted = " ".join(p.text[start:end] for p in section.passages for start, end in p.inserted)
        assert inserted.split() == expected.inserted
    assert any(section.kind == "schedule" for section in reading.sections) == press.style.schedule


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(60))
def test_every_word_comes_back_in_order_with_its_page_and_line_and_nothing_else_does(tmp_path, seed):
    press = Press(seed)
    check(press, read_file(press.save(tmp_path / "bill.pdf")))
