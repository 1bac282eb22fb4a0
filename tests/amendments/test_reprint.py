import re
from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from apps.amendments import alteration as alter
from apps.amendments.anchors import PrintText
from apps.amendments.reanchoring import BrokenError, reanchored
from apps.amendments.reprint import Reprint
from apps.reader.formats.text.plain import read_text
from tests.amendments.altering import reading_of, reworded
from tests.amendments.test_packages import B2, BILL, TEXT, TWO, A, B, reword
from tests.needs import real_bill


def carried(alteration, new):
    reprint = Reprint(TEXT, PrintText(read_text(new).sections))
    found = reanchored(reprint, alteration)
    section = reprint.new.sections[found.section]
    return section.label, [
        (piece.kind, piece.text) for piece in found.redline(section) if piece.kind != "kept"
    ]


def test_it_follows_its_words_through_renumbering_and_changes_elsewhere_in_the_passage():
    new = (
        BILL.replace("SEC. 4", "SEC. 5")
        .replace("SEC. 3", "SEC. 4")
        .replace("each notice", "a written notice")
    )
    new = new.replace("SEC. 2. FEES.", "SEC. 2. BOARD.\nThere is a board.\nSEC. 3. FEES.")
    assert carried(reword("small", "large"), new) == (
        "Section 3",
        [("struck", "small"), ("inserted", "large")],
    )
    pairs = Reprint(TEXT, PrintText(read_text(new).sections)).pairs()
    assert [each.state for each in pairs] == ["same", "added", "changed", "renumbered", "renumbered"]


@pytest.mark.parametrize(
    ("alteration", "old", "new"),
    [
        (reword("$5", "$6"), "$5", "$7"),
        (reword("schools", "colleges", B2), "is waived for", "is trebled for"),
        (reword("$5", "$6"), "FEES.\n(a) A small", "FINES.\n(a) A rogue"),
        (reword("30", "60"), "30 days", "30 months"),
        (reword("shall", "shall promptly"), "shall pay", "shall not pay"),
        (reword("$5", "$6"), A.text + "\n", ""),
        (alter.striking(TWO, B, B2), "(2) schools.", "(2) schools;\n(3) clinics."),
        (alter.striking(TWO, B, B2), "charities", "small charities"),
    ],
)
def test_it_is_broken_if_its_words_or_those_beside_them_changed(alteration, old, new):
    with pytest.raises(BrokenError):
        carried(alteration, BILL.replace(old, new))


@pytest.mark.slow
@given(st.integers(0, 10**9))
def test_among_boilerplate_it_lands_on_its_own_passage_or_on_none(seed):
    dice = Random(seed)
    topics = ["PORTS", "RAIL", "ROADS", "AIRPORTS", "CANALS", "FERRIES"]
    old = [(topic, dice.sample(["permits", "fees", "fines", "audits"], 3)) for topic in topics]
    new = [
        (topic, [each for each in kinds if dice.random() > 0.2] or kinds)
        for topic, kinds in old
        if dice.random() > 0.2
    ]
    dice.shuffle(new)

    def text_of(bill):
        duty = "The Secretary shall report on the {} not later than 30 days after the end of each year."
        lines = ["SEC. 1. TITLE.\nThis is the Act."]
        for n, (topic, kinds) in enumerate(bill, 2):
            lines += [
                f"SEC. {n}. {topic}.",
                *(f"({'abc'[i]}) {duty.format(kind)}" for i, kind in enumerate(kinds)),
            ]
        return PrintText(read_text("\n".join(lines)).sections)

    reprint = Reprint(text_of(old), text_of(new))
    for section in list(reprint.old.sections.values())[1:]:
        for passage in section.passages:
            try:
                found = reanchored(
                    reprint, alter.rewording(section, passage, passage.text.replace("year", "month"))
                )
            except BrokenError:
                assert (section.heading, [each.text.split()[7] for each in section.passages]) not in new
                continue
            landed = reprint.new.sections[found.section]
            assert (landed.heading, found.passages(landed)[0].text[3:]) == (section.heading, passage.text[3:])


def words(text):
    return re.findall(r"\w+", text)


def official_words(name):
    """Each section's opening words in the publisher's XML, which owes nothing to our reader."""
    sections = etree.parse(str(real_bill(name))).iter("section")
    return {
        each.findtext("enum").strip(". "): "".join("".join(each.itertext()).split()).partition(".")[2][:110]
        for each in sections
        if each.findtext("enum")
    }


@pytest.mark.slow
def test_amendments_to_a_reported_bill_carry_over_to_the_engrossed_one_and_none_lands_wrong():
    names = ["us-hr8752-dhs-approps-rh", "us-hr8752-dhs-approps-eh"]
    reprint = Reprint(*(PrintText(reading_of(f"{name}.pdf").sections) for name in names))
    (old_words, new_words), dice, fates = (
        [official_words(f"{name}.xml") for name in names],
        Random(1),
        Counter(),
    )
    everything = "\n".join(each.text for each in reprint.new.sections.values())
    for section in (each for each in reprint.old.sections.values() if each.is_law and each.kind != "front"):
        for passage in alter.live_passages(section) * 2:
            if not (alteration := alter.rewording(section, passage, reworded(passage.text, dice))).edits:
                continue
            try:
                found = reanchored(reprint, alteration)
            except BrokenError:
                kept = reprint.new.sections.get(reprint.partners.get(section.key))
                assert passage.text not in (kept.text.splitlines() if kept else everything)
                fates["broken"] += 1
                continue
            landed = reprint.new.sections[found.section]
            text = found.passages(landed)[0].text
            assert (landed.within, landed.heading) == (section.within, section.heading)
            assert new_words.get(landed.number) == old_words.get(section.number)
            for was, now in zip(alteration.edits, found.edits, strict=True):
                assert text[now.start : now.end] == passage.text[was.start : was.end]
                assert words(text[: now.start])[-1:] == words(passage.text[: was.start])[-1:]
                assert words(text[now.end :])[:1] == words(passage.text[was.end :])[:1]
            fates["carried"] += 1
    assert fates["carried"] > 30 * fates["broken"]
