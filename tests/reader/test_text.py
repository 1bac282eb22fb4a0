"""Plain text and Markdown, and the ways that legislatures number and quote."""

from random import Random

import pytest

from apps.reader.formats.text.plain import read_text
from apps.reader.reading import read_file
from tests.reader.drafts import sentence

CAFE = """SECTION 1. HOURS.
(a) A café shall close by 2 a.m.—unless the owner’s licence under § 4 allows.
(b) It costs £40.
"""


def outline(reading):
    return [(section.number, section.heading) for section in reading.sections if section.number]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252", "mac_roman"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_reads_alike_however_it_was_saved(tmp_path, encoding, newline):
    (tmp_path / "bill").write_bytes(CAFE.replace("\n", newline).encode(encoding))
    assert read_file(tmp_path / "bill") == read_text(CAFE)


STYLES = {
    "numbers that go in fives, round quoted law": (
        """Section 5. The Parks Act is amended by changing Sections 7 and 8 as follows:
        Sec. 7. Fees. The board may charge fees.
        Sec. 8. Hours. The board shall set hours.
        Section 10. The Roads Act is amended by changing Section 12 as follows:
        Sec. 12. Tolls. No toll shall be charged.
        Section 99. Effective date. This Act takes effect upon becoming law.""",
        [("5", None), ("10", None), ("99", "Effective date")],
    ),
    "a word for the first and a sign for the rest": (
        """Section 1. The tax law is amended by adding a new section 28-a to read as follows:
        § 28-a. Credit. A taxpayer shall be allowed a credit.
        § 2. Section 210 of the tax law is repealed.
        § 3. This act shall take effect immediately.""",
        [("1", None), ("2", None), ("3", None)],
    ),
    "quoted sections whose numbers happen to follow the bill's own": (
        """Section 1. Sections 2 and 3 of the Ferry Law are amended to read:
        Section 2. Register. The board shall keep one.
        Section 3. Penalties. A fine may be imposed.
        Section 2. Section 9 of the Ferry Law is repealed.
        Section 3. This act shall take effect in 60 days.""",
        [("1", None), ("2", None), ("3", None)],
    ),
    "a citation between the lead-in and the law": (
        """Be it enacted by the People:
        Section 5. The Boat Act is amended by changing Sections 1 and 2 as follows:
        (625 ILCS 45/1)
        Sec. 1. Fines. A fine may be imposed.
        (625 ILCS 45/2)
        Sec. 2. Terms. A licence may be renewed.
        Section 99. This Act takes effect upon becoming law.""",
        [("5", None), ("99", None)],
    ),
    "single quotation marks": (
        """Article 1
        In Regulation 44, the following Articles are inserted:
        ‘Article 1a
        A licence shall be valid for three years.
        Article 1b
        It may be renewed.’.
        Article 2
        This Regulation shall enter into force at once.""",
        [("1", None), ("2", None)],
    ),
    "a number repeated before each part": (
        "SECTION 1.(a) It is void.\nSECTION 1.(b) It is spent.\nSECTION 2. This act is effective at once.",
        [("1", None), ("2", None)],
    ),
    "a numbered memorandum before the articles": (
        "".join(f"{n}. CONTEXT OF THE PROPOSAL\nIt is needed.\n" for n in range(1, 9))
        + "HAVE ADOPTED THIS REGULATION:\nArticle 1\nThey shall be safe.\nArticle 2\nIt shall apply.",
        [("1", None), ("2", None)],
    ),
    "new sections": (
        """NEW SECTION. Sec. 1. The legislature finds that ferries are vital.
        Sec. 2. RCW 47.60.010 and 2015 c 5 s 1 are each amended to read as follows:
        (1) The department may operate ferries.
        NEW SECTION. Sec. 3. This act expires June 30, 2031.""",
        [("1", None), ("2", None), ("3", None)],
    ),
    "a misprinted number": (
        "\n".join(f"SEC. {n}. The board shall meet." for n in (1, 2, 3, 4, 3, 6, 7)),
        [(n, None) for n in "1234367"],
    ),
    "a figure that OCR took for a letter": (
        "\n".join(f"SECTION {n}. The board shall meet." for n in (1, 2, 3, 4, "S", 6)),
        [(n, None) for n in "123456"],
    ),
    "lettered parts": (
        "PART A\nSec. A-1. It is repealed.\nSec. A-2. It is void.\nPART B\nSec. B-1. It is spent.",
        [("A-1", None), ("A-2", None), ("B-1", None)],
    ),
    "decimals under articles": (
        """ARTICLE 1. FEES
        SECTION 1.01. The fee is repealed.
        SECTION 1.02. The levy is repealed.
        ARTICLE 2. TRANSITION
        SECTION 2.01. This Act takes effect September 1, 2031.""",
        [("1.01", None), ("1.02", None), ("2.01", None)],
    ),
    "headings that run in": (
        """SECTION 1. Short Title. – This Act shall be known as the “Ferry Act”.
        SEC. 2. Declaration of Policy. - It is the policy of the State to promote ferries.
        SEC. 3. Repealing clause. — All laws inconsistent with this Act are repealed.""",
        [("1", "Short Title"), ("2", "Declaration of Policy"), ("3", "Repealing clause")],
    ),
    "Dutch, amending": (
        """Wij hebben goedgevonden en verstaan bij deze:
        ARTIKEL I
        De Wegenwet wordt als volgt gewijzigd:
        A
        Artikel 4 komt te luiden:
        Artikel 4
        Een weg is openbaar wanneer hij voor een ieder toegankelijk is geweest.
        ARTIKEL II
        Deze wet treedt in werking op een bij koninklijk besluit te bepalen tijdstip.""",
        [("I", None), ("II", None)],
    ),
    "French": (
        """Article 1er
        Le code de la route est ainsi modifié.
        Article 1er bis
        Le rapport est remis au Parlement.
        Article 2
        La présente loi entre en vigueur le 1er janvier.""",
        [("1er", None), ("1er bis", None), ("2", None)],
    ),
    "German": (
        "§ 1 Zweck des Gesetzes\nEs regelt die Fähren.\n§ 2 Übergangsvorschrift\nEs gilt ab sofort.",
        [("1", "Zweck des Gesetzes"), ("2", "Übergangsvorschrift")],
    ),
}


@pytest.mark.parametrize("style", STYLES)
def test_the_bills_own_sections_are_found(style):
    text, expected = STYLES[style]
    assert outline(read_text(text)) == expected


def test_sections_stand_under_their_divisions_and_passages_under_their_numbers():
    reading = read_text(
        """WHEREAS ferries are vital; and
        WHEREAS tolls are high;
        Be it enacted as follows:
        DIVISION A—TRANSPORT
        TITLE I—FERRIES
        SEC. 101. FARES.
        (a) IN GENERAL.—The board shall set—
        (1) fares for—
        (A) cars; and
        (B) vans; and
        (2) hours.
        (b) REPORT.—It shall report.
        DIVISION B—ROADS
        SEC. 101. TOLLS.
        No toll shall be charged.
        SCHEDULE 1
        1. The North Pier is a harbour."""
    )
    assert [(s.key, s.kind, s.within) for s in reading.sections] == [
        ("recitals", "recital", ()),
        ("front", "front", ()),
        ("s101", "section", ("DIVISION A—TRANSPORT", "TITLE I—FERRIES")),
        ("s101-2", "section", ("DIVISION B—ROADS",)),
        ("sch", "schedule", ()),
    ]
    labels = [passage.label for passage in reading.sections[2].passages]
    assert labels == ["(a)", "(a)(1)", "(a)(1)(A)", "(a)(1)(B)", "(a)(2)", "(b)"]


def test_a_division_of_the_law_being_amended_is_not_one_of_the_bills():
    first, second = read_text(
        """SECTION 1. Chapter 51 is amended by adding Subchapter L to read as follows:
        SUBCHAPTER L. FERRIES
        Sec. 51.601. A ferry shall carry life jackets.
        SECTION 2. This Act takes effect at once."""
    ).sections
    assert first.text.endswith("life jackets.")
    assert second.within == ()


def test_markdown_is_split_by_its_headings_and_its_marks_are_not_words():
    reading = read_text(
        "# Library plan\n\n## Opening hours\n\nBranches **shall** open on ~~Saturdays~~ [Sundays](http://x.test).\n\n"
        "* Staff may decline.\n\n## Who pays?\n\n| Item | Cost |\n|---|---|\n| Staff | 2 * 3 |\n"
    )
    assert reading.title == "Library plan"
    hours, cost = reading.sections[-2:]
    assert hours.heading.endswith("Opening hours")
    assert hours.text == "Branches shall open on Sundays.\n- Staff may decline."
    assert [struck.text for struck in hours.passages[0].struck] == ["Saturdays"]
    assert (cost.heading, cost.text) == ("Who pays?", "Item | Cost\nStaff | 2 * 3")


def test_a_numbered_list_does_not_displace_a_papers_headings():
    reading = read_text(
        "## Hours\n\nA café shall close by two, or else its licence ends.\n\n"
        "## Fees\n\n1. It is £40.\n2. It may rise."
    )
    assert [(s.heading, len(s.passages)) for s in reading.sections] == [("Hours", 1), ("Fees", 2)]


def test_text_saved_from_a_print_keeps_its_pages_and_lines():
    rows = [
        "    Section 1. The vehicle law is amended by adding a rule that",
        "  every ferry shall carry a number of life jackets that is suffi-",
        "  cient for all its passengers, and that the owner of the ferry",
        "  shall inspect them in each year, keep sufficient records of the",
        "  inspection and send them to the board.",
        "    Section 2. This act shall take effect on the ninetieth day",
        "  after it shall have become a law, and shall apply to every",
        "  ferry that is licensed on or after that day.",
    ]
    numbers = [1, 2, 3, 4, 5, 1, 2, 3]
    first, second = read_text("\n".join(f"{n:5}{row}" for n, row in zip(numbers, rows, strict=True))).sections
    assert "that is sufficient for all its passengers, and that the owner of the ferry shall" in first.text
    place = second.passages[0].span_at(second.text.index("licensed"))
    assert (place.page, place.line) == (2, "3")


PARAGRAPHS = [
    "SEC. {n}. FEES.", "Section {n}. {s}", "{n}. {s}", "Article {n}", "PART {n}", "TITLE I—FERRIES",
    "SCHEDULE {n}", "CONTENTS", "Annual reports", "GENERAL MATTERS", "(a) {s}", "({n}) {s}", "{s}", "{s} {s}",
    "“SEC. {n}. {s}”", "WHEREAS {s}", "Explanatory notes", "{n}", "The Act is amended to read:",
    "Sec. {n}. Fees.", "ANNEX",
]  # fmt: skip


@pytest.mark.parametrize("seed", range(150))
def test_whatever_the_structure_no_word_is_dropped_repeated_or_moved(seed):
    dice = Random(seed)
    text = "\n\n".join(
        dice.choice(PARAGRAPHS).format(
            n=dice.choice([count // 3 + 1, dice.randint(1, 9)]),
            s=" ".join(word.text for word in sentence(dice, "en", False)),
        )
        for count in range(dice.randint(1, 40))
    )
    sections = read_text(text).sections
    assert " ".join(p.text for s in sections for p in (*s.head, *s.passages)).split() == text.split()
    assert len({section.key for section in sections}) == len(sections)


def test_a_list_that_opens_after_the_heading_of_added_law_keeps_its_levels():
    reading = read_text(
        """SECTION 1. The Parks Code is amended by adding Sections 7.01 and 7.02 to read as follows:

Sec. 7.01. FEES. (a) A ranger may not:

(1) charge a child; or

(2) take cash.

(b) A ranger shall give a receipt.

Sec. 7.02. HOURS. (a) A park opens at dawn.

(b) It closes at dusk.

SECTION 2. This Act takes effect at once."""
    )
    labels = [each.label for each in reading.sections[0].passages]
    assert labels == ["", "(a)", "(a)(1)", "(a)(2)", "(b)", "(a)", "(b)"]
