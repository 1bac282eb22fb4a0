"""Florida's form gives whole lines, so it is checked by carrying it out on the print's lines."""

import re
from random import Random

import pytest

from apps.amendments import alteration as alter
from apps.amendments.anchors import PrintText
from apps.amendments.marking import marked
from apps.amendments.wording import WORDING_STYLES, style_in
from apps.reader.identity import Identity
from tests.amendments.altering import any_alteration, reading_of

BY_LINES = re.compile(
    r"Remove lines? (\d+)(?:-(\d+))?(?: and insert:\n(.*))?|Between lines (\d+) and \d+, insert:\n(.*)", re.S
)


def squeezed(texts):
    return "".join("".join(texts).split())


def test_carrying_out_floridas_form_on_the_printed_lines_gives_the_amended_text():
    sections = reading_of("us-fl-hb991-defamation.pdf").sections
    text, dice, by_lines = PrintText(sections), Random(1), 0
    for _ in range(200):
        alteration = any_alteration(sections, dice)
        locator = text.locator(alteration.section)
        instruction = WORDING_STYLES["florida_house"].word(locator, alteration)[0]
        if not (found := BY_LINES.fullmatch(instruction)):
            assert instruction.startswith("Page ")
            continue
        by_lines += 1
        after = int(found[4] or found[2] or found[1])
        before = after + 1 if found[4] else int(found[1])
        words = [(int(each.span.line), each.passage.text[each.start : each.end]) for each in locator.tokens]
        carried_out = (
            [w for n, w in words if n < before],
            [found[3] or found[5] or ""],
            [w for n, w in words if n > after],
        )
        wanted = squeezed(row.after for row in marked(locator.section, [alteration]))
        assert squeezed(map("".join, carried_out)) == wanted, instruction
    assert by_lines > 150


def test_a_line_with_words_that_the_print_strikes_is_never_given_again_without_them():
    text = PrintText(reading_of("us-fl-hb991-defamation.pdf").sections)
    section = text.sections["s11"]
    passage = next(each for each in section.passages if each.struck and each.text)
    at = passage.struck[0].at
    alteration = alter.rewording(section, passage, f"{passage.text[:at]} wholly {passage.text[at:]}")
    assert WORDING_STYLES["florida_house"].word(text.locator("s11"), alteration)[0].startswith("Page ")


def test_texas_strikes_and_substitutes():
    text = PrintText(reading_of("us-tx-sb17-higher-education.pdf").sections)
    section = text.sections["s1"]
    passage = next(each for each in section.passages if "governing board" in each.text)
    alteration = alter.rewording(section, passage, passage.text.replace("governing", "ruling", 1))
    (instruction,) = WORDING_STYLES["texas"].word(text.locator("s1"), alteration)
    assert re.fullmatch(r'On page 1, line \d+, strike "governing" and substitute "ruling"\.', instruction)


@pytest.mark.parametrize(
    ("place", "number", "title"),
    [("Florida", "CS/SB 4", "Florida Senate"), ("Florida", "HB 4", "Florida House"), ("Ohio", "", "neutral")],
)
def test_a_state_gets_its_own_form_or_a_neutral_one(place, number, title):
    assert title in style_in(Identity(place, number)).title
