import functools
import re
from random import Random

import pymupdf
import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.amendments import alteration as alter
from apps.amendments.amendment import amendment_of
from apps.amendments.anchors import PrintText
from apps.amendments.marking import marked
from apps.amendments.wording import WORDING_STYLES, guess_style
from apps.reader.formats.text.plain import read_text
from apps.reader.reading import read_file
from tests.amendments import clerk
from tests.amendments.altering import any_alteration, reading_of
from tests.needs import SAMPLE, real_bill

READERS = {"us_house": clerk.house, "us_state": clerk.state, "uk": clerk.commons, "tweede_kamer": clerk.kamer}
LINED = [
    "us-hr8282-icc-sanctions-ih.pdf",
    "us-hr8752-dhs-approps-rh.pdf",
    "us-hr8752-dhs-approps-eh.pdf",
    "uk-sustainable-aviation-fuel-bill.pdf",
    "us-ca-ab1314-amended.pdf",
    "us-fl-hb991-defamation.pdf",
    "us-mn-hf1903.pdf",
    "us-tx-sb17-higher-education.pdf",
]
WET = """Artikel 1
1. De vergunning geldt 90 dagen en de aanvraag wordt binnen 90 dagen na de dag van ontvangst door de \
minister behandeld, tenzij de aanvrager de termijn van de vergunning wil verlengen.
2. De minister weigert de vergunning indien:
a. de aanvraag onvolledig is;
b. de «bijdrage» niet is betaald.
3. Een 90-dagen termijn is 90 dagen.
Artikel 2
Deze wet treedt in werking op een bij koninklijk besluit te bepalen tijdstip.
"""


@functools.cache
def prints():
    return {"lined": read_file(SAMPLE).sections, "unlined": read_text(WET).sections}


def worded(sections, alteration, chamber):
    return amendment_of(PrintText(sections).locator(alteration.section), alteration, WORDING_STYLES[chamber])


def check_with_clerks(sections, alteration, pdf=None):
    """Each clerk gets only the sections nearby, to be quick."""
    at = [each.key for each in sections].index(alteration.section)
    near = sections[max(at - 1, 0) : at + 2]
    meant = "".join(row.after for section in near for row in marked(section, [alteration]))
    for chamber, read in READERS.items():
        instructions = worded(near, alteration, chamber).instructions
        made = clerk.Clerk(near, pdf).amended(read, instructions)
        assert clerk.squeezed(made.replace("|", "")) == clerk.squeezed(meant.replace("|", "")), instructions


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["lined", "unlined"])
@given(st.randoms(use_true_random=False))
def test_a_clerk_with_only_the_print_reproduces_the_alteration(kind, dice):
    check_with_clerks(prints()[kind], any_alteration(prints()[kind], Random(dice.getrandbits(32))))


@pytest.mark.slow
@pytest.mark.parametrize("name", [*LINED, "eu-gdpr-oj.pdf", "ni-climate-change-bill.docx"])
def test_a_clerk_reproduces_seeded_alterations_to_a_real_bill(name):
    sections, dice = reading_of(name).sections, Random(name)
    pdf = pymupdf.open(real_bill(name)) if name in LINED else None
    for _ in range(60):
        check_with_clerks(sections, any_alteration(sections, dice), pdf)


def printed_line(page, mark):
    """The letters of each row that opens with that number, straight from the PDF."""
    words = sorted(word for word in page.get_text("words") if word[2] - word[0] > 2 and word[0] > 30)
    rows = ([w for w in words if abs(w[3] - each[3]) < 5] for each in words if each[4] == mark)
    return [re.sub(r"\W", "", "".join(word[4] for word in row[1:])) for row in rows if row[0][4] == mark]


def rows_of(page):
    """For a print that numbers every fifth line: each row's letters, by the line it is counted as."""
    rows = {}
    for word in sorted(page.get_text("words"), key=lambda word: word[3]):
        rows.setdefault(next((y for y in rows if abs(y - word[3]) < 5), word[3]), []).append(word)
    rows = [sorted(row) for row in rows.values()]
    edge = max(row[-1][2] for row in rows) - 2
    marks = {
        n: int(row[-1][4]) for n, row in enumerate(rows) if row[-1][4].isdigit() and row[-1][2] > edge and n
    }
    for n, row in enumerate(rows):
        if marks:
            nearest = min(marks, key=lambda at: abs(at - n))
            yield (
                str(marks[nearest] + n - nearest),
                re.sub(r"\W", "", "".join(w[4] for w in row[: len(row) - (n in marks)])),
            )


@pytest.mark.parametrize("name", LINED)
def test_the_struck_words_start_on_the_cited_page_and_line(name):
    sections, dice, checked = reading_of(name).sections, Random(name), 0
    pdf = pymupdf.open(real_bill(name))
    while checked < 30:
        amendment = worded(sections, any_alteration(sections, dice), "us_house")
        if not (amendment.line and (struck := re.sub(r"\W", "", amendment.old_text))):
            continue
        page = pdf[amendment.page - 1]
        if name.startswith("uk-"):
            lines = [letters for line, letters in rows_of(page) if line == amendment.line]
        else:
            lines = printed_line(page, amendment.line)
        # They may run on to the next line, or be interrupted by words that the print strikes.
        opening = re.sub(
            r"\W", "", next(word for word in amendment.old_text.split() if re.search(r"\w", word))
        )
        on_line = [opening in line or any(line.endswith(struck[:n]) for n in range(2, 30)) for line in lines]
        assert any(on_line), (amendment.instruction, lines)
        checked += 1


PERMIT = "(a) A resident who parks a car on a public street overnight shall buy a permit for $240 a year."


@pytest.mark.parametrize(
    ("chamber", "replace", "add", "strike"),
    [
        (
            "us_house",
            'Page 1, line 4, strike "$240" and insert "$120".',
            "Page 1, after line 4, insert the following: Carers are exempt.",
            "Page 1, line 2, strike section 1 (and redesignate accordingly).",
        ),
        (
            "us_senate",
            'On page 1, line 4, strike "$240" and insert "$120".',
            "On page 1, between lines 4 and 5, insert the following: Carers are exempt.",
            "On page 1, line 2, strike section 1 (and redesignate accordingly).",
        ),
        (
            "us_state",
            'Page 1, line 4, delete "$240" and insert "$120"',
            'Page 1, after line 4, insert: "Carers are exempt."',
            "Page 1, line 2, delete section 1\n"
            "Renumber the sections in sequence and correct the internal references",
        ),
        (
            "uk",
            'Section 1, page 1, line 4, leave out "$240" and insert "$120"',
            'Section 1, page 1, line 4, at end insert— "Carers are exempt."',
            "Page 1, line 2, leave out Section 1",
        ),
        (
            "european_parliament",
            "Section 1 – point a (page 1, line 3)",
            "Section 1 – point a a (new) (page 1, line 4)",
            "Section 1",
        ),
        (
            "tweede_kamer",
            "In artikel 1, onderdeel a, op bladzijde 1, regel 4, wordt «$240» vervangen door «$120».",
            "Na artikel 1, onderdeel a, op bladzijde 1, regel 4, wordt ingevoegd: «Carers are exempt.»",
            "Artikel 1, op bladzijde 1, regel 2, vervalt.",
        ),
    ],
)
def test_each_chamber_has_its_own_forms(chamber, replace, add, strike):
    sections = prints()["lined"]
    section = next(each for each in sections if each.number == "1")
    first, *_, last = section.passages
    alterations = (
        alter.rewording(section, first, PERMIT.replace("$240", "$120")),
        alter.adding(section, first, "Carers are exempt."),
        alter.striking(section, first, last),
    )
    assert [worded(sections, each, chamber).instruction for each in alterations] == [replace, add, strike]


def test_a_number_that_recurs_is_told_apart_by_its_division():
    text = "".join(
        f"DIVISION {name}—FEES\nSEC. 101. FEE.\nThe fee is $5.\nSEC. 102. FINE.\nNone.\n" for name in "AB"
    )
    sections = read_text(text).sections
    section = [each for each in sections if each.number == "101"][1]
    amendment = worded(sections, alter.rewording(section, section.passages[0], "The fee is $6."), "us_house")
    assert amendment.instruction == 'In section 101 (DIVISION B), strike "$5" and insert "$6".'


@pytest.mark.parametrize(
    ("name", "chamber"),
    [
        ("us-hr8282-icc-sanctions-ih.pdf", "us_house"),
        ("uk-sustainable-aviation-fuel-bill.pdf", "uk"),
        ("ni-climate-change-bill.docx", "uk"),
        ("eu-gdpr-oj.pdf", "european_parliament"),
        *((name, "us_state") for name in LINED[4:]),
    ],
)
def test_the_chamber_is_guessed_from_a_real_bill(name, chamber):
    assert guess_style(reading_of(name).sections).name == chamber


@pytest.mark.slow
def test_the_senate_and_the_tweede_kamer_are_guessed():
    senate = (
        "119TH CONGRESS 1ST SESSION\nS. 12\n\nIN THE SENATE OF THE UNITED STATES\n\nSEC. 1. FEE.\nIt is $5."
    )
    assert guess_style(read_text(senate).sections).name == "us_senate"
    assert guess_style(prints()["unlined"], read_text(WET).language).name == "tweede_kamer"
