"""Which numbers are taken for the sections, and what is told apart from the law."""

from random import Random

import pytest

from apps.bills.provisions import operative
from apps.reader.document import Wanted
from apps.reader.formats.text.plain import read_text
from apps.reader.reading import read_file
from apps.reader.typed import as_typed
from tests.needs import real_bill, real_data

WHY = "Ferries are old, and the towns that run them cannot pay for new ones out of their own funds."
NUMBERED_REASONS = "".join(f"{n}. Costs\n\n{WHY}\n\n" for n in range(1, 9))


def shape(reading):
    return [(section.number or section.kind).replace(" ", "") for section in reading.sections]


PRINTS = {
    "reasons after the articles, with more numbers than they have": (
        "Der Landtag hat das folgende Gesetz beschlossen:\n\nArtikel 1\n\nDie Fähre verkehrt täglich.\n\n"
        f"Artikel 2\n\nDieses Gesetz tritt sofort in Kraft.\n\nBegründung:\n\n{NUMBERED_REASONS}",
        "front 1 2 explanation",
    ),
    "reasons before the bill, article by article": (
        f"EXPOSÉ DES MOTIFS\n\nArticle 1er\n\n{WHY}\n\nArticle 2\n\n{WHY}\n\nArticle 3\n\n{WHY}\n\n"
        "PROPOSITION DE LOI\n\nArticle 1er\n\nLe bac est gratuit.\n\nArticle 2\n\nLa loi entre en vigueur.",
        "explanation front 1er 2",
    ),
    "a digest between the title and the enacting words": (
        f"An act relating to ferries.\n\nDIGEST\n\n{WHY}\n\nThe people do enact as follows:\n\n"
        "SECTION 1. Ferries shall be free.",
        "front explanation front 1",
    ),
    "paragraph signs that outnumber the articles": (
        "".join(
            f"Art. {n}º A balsa é livre.\n\n§ 1º Salvo à noite.\n\n§ 2º Ou com neve.\n\n" for n in (1, 2)
        ),
        "1º 2º",
    ),
    "a code's numbers over a list": (
        "4.10.010 Aim\n\nBoats run.\n\n4.10.020 Fares\n\n1. Cars pay.\n\n2. Vans pay.\n\n3. Dogs do not.",
        "4.10.010 4.10.020",
    ),
    "a schedule with more items than the act has sections": (
        "The Parliament enacts:\n\n1 Short title\n\nIt is this.\n\n2 Schedules\n\nThey apply.\n\n"
        "Schedule 1—Amendments\n\n" + "".join(f"{n} Section {n + 4}\n\nRepeal it.\n\n" for n in range(1, 7)),
        "front 1 2 schedule",
    ),
    "sections that only head articles": (
        "Section 1\n\nLes bacs\n\nArticle 1\n\nIl est libre.\n\nArticle 2\n\nIl est sûr.\n\n"
        "Section 2\n\nLes ports\n\nArticle 3\n\nIl est ouvert.",
        "1 2 3",
    ),
    "an attestation": (
        "Section 1. Ferries shall be free.\n\nSection 2. This act takes effect at once.\n\n"
        "Passed by the Senate on March 3, 2031.\n\nA. Clerk",
        "1 2 signatures",
    ),
    "names with no words to lead into them": (
        "Artikel 1\n\nDe pont vaart elke dag.\n\nArtikel 2\n\nDeze wet treedt heden in werking.\n\n"
        "De Minister van Verkeer\n\nA. de Boer",
        "1 2 signatures",
    ),
    "a short title after the last section": (
        "SEC. 101. No funds may be used for ferries.\n\nSEC. 102. No funds may be used for piers.\n\n"
        "This Act may be cited as the “Harbors Appropriations Act, 2031”.\n\nAttest:\n\nClerk.",
        "101 102 unnumbered signatures",
    ),
    "final provisions that have names": (
        "Artículo primero.\n\nEl ferri es gratis.\n\nArtículo segundo.\n\nEl puerto es libre.\n\n"
        "Disposición final única. Entrada en vigor.\n\nLa ley entrará en vigor al día siguiente.",
        "primero segundo unnumbered",
    ),
    "a code's sections between two of the bill's": (
        "Section 1. The Code gains this:\n\n§ 8-1. Cars pay.\n\n§ 8-2. Vans pay.\n\n§ 8-3. Dogs do not."
        "\n\nSection 2. This act takes effect at once.",
        "1 2",
    ),
    "a change of case": (
        "SECTION 1. Boats are free.\n\nSection 2. The Pier Act is repealed.\n\nSection 3. It is spent.",
        "1 2 3",
    ),
    "inserted sections that run on past the bill's": (
        "SECTION 1. The Code is amended to read:\n\n"
        + "".join(f"Sec. {n}. A ferry shall be safe.\n\n" for n in range(1, 5)),
        "1",
    ),
    "a note that speaks of this bill": (
        "Section 1. Ferries shall be free.\n\nNOTE: The purpose of this bill is to end fares.",
        "1 explanation",
    ),
    "a schedule that is headed like a note": (
        "Section 1. The form below shall be used.\n\nSCHEDULE 1\n\nStatement\n\nI own a ferry.",
        "1 schedule",
    ),
    "a hyphen after the number": ("Be it enacted:\n\n1.—The boats run.\n\n2.-(1) Cars pay.", "front 1 2"),
    "French articles that are put in before others": (
        "".join(f"Article {n}\n\nLe bac est libre.\n\n" for n in ("1", "2 AA", "2 A", "2 B", "2", "3")),
        "1 2AA 2A 2B 2 3",
    ),
    "a sign after the number": ("1 § Färjan går varje dag.\n\n2 § Lagen träder i kraft i dag.", "1 2"),
    "Cyrillic": ("Статья 1. Паром ходит каждый день.\n\nСтатья 2. Закон вступает в силу сразу.", "1 2"),
    "Chinese numerals": ("".join(f"第{n}条 渡船每日运行。\n\n" for n in "一二三"), "一 二 三"),
    "a paper's Roman headings over its lists": (
        "".join(
            f"{n}. {name}\n\n{WHY}\n\n" + "".join(f"{k}. {WHY}\n\n" for k in range(1, 6))
            for n, name in (("I", "BACKGROUND"), ("II", "OPTIONS"), ("III", "COSTS"))
        ),
        "I II III",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", PRINTS)
def test_the_evidence_picks_the_laws_own_sections_and_sets_the_rest_apart(name):
    text, expected = PRINTS[name]
    assert shape(read_text(text)) == expected.split()


def test_a_last_section_keeps_its_own_unnumbered_words():
    text = (
        "Section 1. Ferries shall be free.\n\nSection 2. These terms apply.\n\n"
        "Approved by the board means that a majority shall have voted for it.\n\nIt needs no seal or stamp."
    )
    assert read_text(text).sections[-1].text.endswith("no seal or stamp.")


def test_a_rival_reading_can_be_asked_for_and_the_first_then_becomes_a_rival():
    text, _ = PRINTS["reasons after the articles, with more numbers than they have"]
    first = read_text(text)
    rival = next(each for each in first.rivals if each.description.startswith("8 sections"))
    second = read_text(text, Wanted(numbering=rival.numbering))
    assert [each.number for each in second.sections if each.number] == list("12345678")
    assert shape(read_text(text, Wanted(numbering=second.rivals[0].numbering))) == shape(first)


def test_a_back_cover_with_a_licence_notice_is_no_part_of_the_schedule():
    assert read_file(real_bill("uk-sustainable-aviation-fuel-bill.pdf")).sections[-1].kind == "back"


@pytest.mark.slow
def test_each_account_of_a_spending_bill_is_named_with_its_agency():
    sections = read_file(real_bill("us-hr8752-dhs-approps-eh.pdf")).sections
    accounts = [each.label for each in sections if "PROCUREMENT, CONSTRUCTION, AND" in each.label]
    assert len({label.partition(" — PROCUREMENT")[0] for label in accounts}) == len(accounts) == 11
    assert [each.label for each in sections[-4:]] == [
        "Section 567",
        "Short title",
        "Signatures",
        "Back cover",
    ]


@pytest.mark.slow
def test_bills_with_the_faults_of_published_ones_are_read_without_a_doubt():
    readings = {path.name[:3]: read_file(path) for path in real_data("misread").glob("0*")}
    counts = {name: sum(bool(each.number) for each in read.sections) for name, read in readings.items()}
    assert [counts[name] for name in sorted(counts)] == [2, 3, 3, 3, 3, 3, 2, 3, 2, 2, 4, 2, 2, 3]
    assert not any(reading.doubts for reading in readings.values())


@pytest.mark.parametrize("noun", ["", "Section "])
@pytest.mark.parametrize("seed", range(10))
def test_sections_whose_numbers_ocr_has_spoiled_are_found_by_their_place_in_the_run(noun, seed):
    dice = Random(seed)
    spoilers = [
        lambda opening: opening.replace("1", "l").replace("0", "O").replace("5", "S"),
        lambda opening: opening.replace(".", ","),
        lambda opening: opening.replace("ti", "tl").replace(".", " ."),
        lambda opening: f"'{opening}",
    ]
    openings = [f"{noun}{n}." for n in range(1, 61)]
    for start in dice.sample(range(2, 54), 5):
        for at in range(start, start + 4):
            openings[at] = dice.choice(spoilers)(f"{noun}{at + 1}.")
    reading = read_text("Be it enacted:\n\n" + "".join(f"{each} {WHY}\n\n" for each in openings))
    assert shape(reading)[1:] == [str(n) for n in range(1, 61)]
    assert {section.text for section in reading.sections[1:]} == {WHY}


def test_one_misprinted_number_costs_no_section_and_raises_a_doubt():
    reading = read_text("".join(f"**{n}. Fares**\n\n{WHY}\n\n" for n in (1, 2, 3, 7, 5, 6, 7, 8)))
    assert shape(reading) == list("12375678")
    assert reading.doubts[-2].text == "Section 3 is followed by section 7."


ENDINGS = [
    "Effective date.\n\nThis Act takes effect July 1, 2031.",
    "Repeal.\n\nOrdinance No. 12 is repealed.",
    "The following fees apply.\n\nCar $20\n\nLorry $300",
    "The following piers are closed.\n\nNorth Pier\n\nOld Quay",
    "This Act takes effect at once.\n\nSunset\n\nIt shall lapse in 2035.",
    "The fund is set up.\n\nThis bill appropriates $5,000,000 to it.",
    "An owner signs this form.\n\nI certify that my boat is sound.\n\nThe board keeps it.",
    "See the schedules.\n\nSCHEDULE 1\n\nA form.\n\nStatement\n\nI own it.\n\nSCHEDULE 2\n\nThe fine is $5.",
]


@pytest.mark.parametrize("ending", ENDINGS)
def test_nothing_is_set_apart_as_not_law_without_a_sign_that_it_is(ending):
    reading = read_text(f"Be it enacted:\n\nSection 1. Ferries shall be free.\n\nSection 2. {ending}")
    assert all(section.is_law for section in reading.sections)


@pytest.mark.slow
def test_all_of_a_typed_policy_is_for_the_panel():
    text = "Problem\n\nFares are too high.\n\n1. Cap them.\n\n2. Pay the owners.\n\nStart Date: July 2031"
    provisions = operative(as_typed(read_text(text).sections))
    assert all(words in " ".join(each.text for each in provisions) for words in ("too high", "July 2031"))
