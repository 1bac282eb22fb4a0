from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.reader.corrections import CorrectionError
from apps.reader.corrections.bounds import merge_with_previous, start_section
from apps.reader.corrections.doubts import doubts_left, new_doubts
from apps.reader.corrections.naming import rename
from apps.reader.corrections.standing import make_law, set_apart
from apps.reader.corrections.words import find_words, mend
from apps.reader.document import Doubt, Mend
from apps.reader.reading import read_file
from tests.reader.press import Press

BILL = """Be it enacted by the Council:

SECTION 1. DEFINITIONS.

In this Act, the term "street tree" means a tree in a public street.

SEC. 2. PLANTING.

(a) The city shall plant two street trees for each one that it cuts down.

(b) It shall report each year under section 3.

SEC. 3. REPORTS.

(a) A report names each street tree that was cut down.

(b) It is public.

SEC. 4. FEES.

A permit costs $50.

SEC. 5. EFFECTIVE DATE.

This Act takes effect on 1 May.
"""


@pytest.fixture
def read(tmp_path):
    def reading(text):
        (tmp_path / "bill.txt").write_text(text)
        return read_file(tmp_path / "bill.txt")

    return reading


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    path = tmp_path_factory.mktemp("print") / "bill.pdf"
    Press(3, opening="SEC. N. HEADING.", numbering="each", markup="underline", columns="", counting="1").save(
        path
    )
    return read_file(path).sections


def letters(sections):
    """Each printed character with its place, and whether the print marks it as new."""
    return [
        (
            character,
            passage.span_at(at).page,
            passage.span_at(at).line,
            any(a <= at < b for a, b in passage.inserted),
        )
        for section in sections
        for passage in (*section.head, *section.passages)
        for at, character in enumerate(passage.text)
        if character != " "
    ]


def struck(sections):
    return sorted(each.text for s in sections for p in (*s.head, *s.passages) for each in p.struck)


def test_merging_a_section_and_starting_it_again_gives_what_the_reader_gave(read):
    sections = read(BILL).sections
    merged = merge_with_previous(sections, "s3")
    assert [each.key for each in merged] == ["front", "s1", "s2", "s4", "s5"]
    assert not [link for p in merged[2].passages for link in p.links if link.kind == "reference"]
    passage = next(each for each in merged[2].passages if each.text.startswith("SEC. 3."))
    assert start_section(merged, passage.id, 0, heading="REPORTS", number="3") == sections


def test_a_section_starts_in_the_middle_of_a_passage_with_the_number_printed_there(read):
    sections = read(
        "Section 1. Trees are planted. Section 2. (a) They are watered.\n\nSection 3. It ends."
    ).sections
    sections = merge_with_previous(sections, "s2") if len(sections) == 3 else sections
    passage = next(each for each in sections[0].passages if "Section 2." in each.text)
    one, two, _ = start_section(sections, passage.id, find_words(passage, "Section 2."))
    assert (one.text, two.key, two.label, two.head[0].text) == (
        "Trees are planted.",
        "s2",
        "Section 2",
        "Section 2.",
    )
    assert [(each.id, each.label, each.text) for each in two.passages] == [
        ("s2.1", "(a)", "(a) They are watered.")
    ]


@pytest.mark.slow
@settings(max_examples=40)
@given(st.data())
def test_no_correction_moves_or_loses_a_word(printed, data):
    sections = printed
    for _ in range(3):
        section = data.draw(st.sampled_from([each for each in sections if each.text]))
        passage = data.draw(st.sampled_from(section.passages))
        offset = data.draw(st.sampled_from([0, *(n + 1 for n, c in enumerate(passage.text) if c == " ")]))
        correction, *arguments = data.draw(
            st.sampled_from(
                [
                    (start_section, passage.id, offset, "7", ""),
                    (merge_with_previous, section.key),
                    (rename, section.key, "9A", ""),
                    (set_apart, passage.id, offset, section.key),
                    (set_apart, passage.id, offset, passage.id),
                    (make_law, section.key),
                ]
            )
        )
        try:
            sections = correction(sections, *arguments)
        except CorrectionError:
            continue
    assert sorted(letters(sections), key=repr) == sorted(letters(printed), key=repr)
    assert struck(sections) == struck(printed)
    ids = [each.id for section in sections for each in (*section.head, *section.passages)]
    assert len(set(ids)) == len(ids)
    law = {each.id for section in sections if section.is_law for each in section.passages}
    assert all(set(link.passages) <= law for s in sections for p in s.passages for link in p.links)


def test_a_new_number_moves_the_key_and_the_links(read):
    sections = rename(read(BILL).sections, "s3", "3A", "Yearly reports")
    assert (sections[3].key, sections[3].title, sections[3].passages[0].id) == (
        "s3a",
        "Section 3A: Yearly reports",
        "s3a.1",
    )
    assert not [link for link in sections[2].passages[1].links if link.kind == "reference"]
    assert rename(sections, "s3a", "3", "REPORTS") == read(BILL).sections


def test_a_heading_moves_out_of_the_text_and_back(read):
    sections = read(BILL).sections
    bare = rename(sections, "s4", "4", "")
    assert bare[4].text.split() == ["FEES.", "A", "permit", "costs", "$50."]
    assert rename(bare, "s4", "4", "FEES")[4].text == "A permit costs $50."
    assert rename(bare, "s4", "4", "What permits cost")[4].text == bare[4].text


@pytest.mark.parametrize(
    ("number", "named"), [("Article 4", ("s4", "Article 4")), ("schedule 2", ("sch", "Schedule 2"))]
)
def test_a_number_may_come_with_its_word(read, number, named):
    section = rename(read(BILL).sections, "s4", number, "FEES")[4]
    assert (section.key, section.label) == named


def test_a_range_is_set_apart_across_sections_and_can_be_taken_back(read):
    sections = read(BILL).sections
    apart = set_apart(sections, "s3.2", 0, "s4")
    assert [(each.key, each.is_law) for each in apart[3:]] == [
        ("s3", True),
        ("excluded", False),
        ("excluded-2", False),
        ("s5", True),
    ]
    assert merge_with_previous(make_law(apart, "excluded-2"), "excluded") == sections


def test_a_section_closes_up_around_stray_words(read):
    sections = read(BILL.replace("(b) It is public.", "Printed by the clerk.\n\n(b) It is public.")).sections
    apart = set_apart(sections, "s3.2", 0, "s3.2")
    assert (apart[3], apart[4].text) == (read(BILL).sections[3], "Printed by the clerk.")


def test_a_mended_word_keeps_its_line_and_what_was_read(printed):
    section, passage = next((s, p) for s in printed if s.number for p in s.passages if len(p.spans) > 2)
    start = passage.spans[1].start
    word = passage.text[start:].split()[0]
    once = mend(printed, passage.id, start, start + len(word), "extraordinarily")
    mended = once[printed.index(section)].passages[section.passages.index(passage)]
    assert mended.mended == (Mend(start, start + len("extraordinarily"), word),)
    assert [mended.text[span.start :][:5] for span in mended.spans[2:]] == [
        passage.text[span.start :][:5] for span in passage.spans[2:]
    ]
    assert mend(once, passage.id, start, start + len("extraordinarily"), word) == printed


def test_mending_a_word_finds_its_term_and_taking_one_out_leaves_one_space(read):
    sections = read(BILL.replace("two street trees", "two strect ~ trees")).sections
    for old, new in (("strect", "street"), ("~", "")):
        start = find_words(sections[2].passages[0], old)
        sections = mend(sections, "s2.1", start, start + len(old), new)
    assert replace(sections[2].passages[0], mended=()) == read(BILL).sections[2].passages[0]


@pytest.mark.parametrize(
    ("correct", "why"),
    [
        (lambda s: merge_with_previous(s, "front"), "first part"),
        (lambda s: merge_with_previous(set_apart(s, "s4", 0, "s4"), "s5"), "not part of the law"),
        (lambda s: start_section(s, "s2.9", 0, "7"), "no passage"),
        (lambda s: start_section(s, "s2.2", 0), "a number or a heading"),
        (lambda s: rename(s, "s2", "two and a bit", ""), "not a section's number"),
        (lambda s: set_apart(s, "s3", 0, "s2"), "ends before it starts"),
        (lambda s: set_apart(s, "front", 0, "s5"), "no law"),
        (lambda s: make_law(s, "s2"), "as it is"),
        (lambda s: mend(s, "s4.1", 0, 19, ""), "empty"),
        (lambda s: find_words(s[1].passages[0], "a"), "2 times"),
    ],
)
def test_a_correction_that_cannot_be_made_says_why(read, correct, why):
    with pytest.raises(CorrectionError, match=why):
        correct(read(BILL).sections)


def test_a_gap_that_is_partly_filled_is_doubted_anew_and_other_doubts_stay(read):
    reading = read(BILL.replace("SEC. 3. REPORTS.", "").replace("SEC. 4. FEES.", ""))
    assert [each.text for each in reading.doubts] == ["Section 2 is followed by section 5."]
    others = [Doubt("This is a scan.", page=1), Doubt("It may be torn.", "s5")]
    started = start_section(reading.sections, "s2.3", 0, "3")
    assert doubts_left([*reading.doubts, *others], reading.sections, started) == others
    (gap,) = new_doubts(reading.doubts, reading.sections, started)
    assert gap == Doubt("Section 3 is followed by section 5.", "s3")
    whole = start_section(started, "s3.3", 0, "4")
    assert doubts_left([gap], started, whole) + new_doubts([gap], started, whole) == []


def test_a_doubt_follows_its_section_and_one_from_the_contents_goes_when_the_number_is_found(read):
    contents = "CONTENTS\n\n" + "".join(
        f"Sec. {n}. {name}.\n\n"
        for n, name in enumerate(["Definitions", "Planting", "Reports", "Fees", "Effective date"], 1)
    )
    reading = read(contents + BILL.replace("SEC. 4. FEES.", ""))
    assert any("contents" in each.text for each in reading.doubts)
    section = next(each for each in reading.sections if each.key == "s3")
    started = start_section(reading.sections, section.passages[-1].id, 0, "4")
    assert doubts_left(reading.doubts, reading.sections, started) == []
    renamed = rename(started, "s2", "2A", "PLANTING")
    assert doubts_left([Doubt("It may be torn.", "s2")], started, renamed) == [
        Doubt("It may be torn.", "s2a")
    ]


@pytest.mark.slow
def test_numbers_that_are_left_free_on_purpose_raise_no_doubt(read):
    text = "".join(f"Section {n}. Trees are planted.\n\nThey are watered.\n\n" for n in (5, 10, 20, 25))
    reading = read(f"Be it enacted by the Council:\n\n{text}")
    assert (
        new_doubts(reading.doubts, reading.sections, start_section(reading.sections, "s10.2", 0, "15")) == []
    )
