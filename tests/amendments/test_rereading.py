from hypothesis import given, settings
from hypothesis import strategies as st

from apps.amendments.alteration import rewording
from apps.amendments.anchors import PrintText
from apps.amendments.marking import marked
from apps.amendments.rereading import Rereading
from apps.reader.corrections.bounds import merge_with_previous, start_section
from apps.reader.formats.text.plain import read_text

# Every section says the same, so nothing but its position tells one word from its twins.
RULE = "(a) The fee shall be paid in full.\n\n(b) The fee shall be paid in May.\n\n"
SECTIONS = read_text("".join(f"Section {n}. {RULE}" for n in range(1, 5))).sections


def as_amended(sections, alteration):
    return " ".join(row.after for each in sections for row in marked(each, [alteration])).split()


@settings(max_examples=60)
@given(st.data())
def test_a_rewording_lands_on_the_very_same_word_however_the_sections_are_cut(data):
    section = data.draw(st.sampled_from(SECTIONS))
    passage = data.draw(st.sampled_from(section.passages))
    old, new = data.draw(st.sampled_from([("fee", "toll"), ("paid", "paid promptly"), ("shall be ", "")]))
    alteration = rewording(section, passage, passage.text.replace(old, new))
    corrected = merge_with_previous(SECTIONS, data.draw(st.sampled_from(["s2", "s3", "s4"])))
    cut = data.draw(st.sampled_from([each for s in corrected for each in s.passages]))
    corrected = start_section(
        corrected, cut.id, cut.text.index(data.draw(st.sampled_from(["The", "in "]))), "9"
    )
    carried = Rereading(PrintText(SECTIONS), PrintText(corrected)).carried(alteration)
    assert as_amended(corrected, carried) == as_amended(SECTIONS, alteration)
