"""The files that law comes in, the styles besides the federal one, and `plenum compare`."""

import datetime
import json
import re
import subprocess
import sys
import textwrap
import zipfile

import pytest

from apps.law.bill_law import BillLaw
from apps.law.files.reading import read_law
from apps.law.instructions import Unread
from apps.law.outline import outline_of
from apps.law.shelf import HeldSections
from apps.law.text import plain_text
from apps.reader.document import UnreadableError
from apps.reader.formats.text.plain import read_text
from apps.reader.reading import read_file
from tests.law.statutes import FERRIES, SHARE, USLM, amending, bill, changed, section_of
from tests.needs import ROOT, real_bill, real_data


def sections_in(tmp_path, content, name="law"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_law(tmp_path / name))


def paths_in(unit):
    return [path for child in unit.children for path in (child.path, *paths_in(child))]


def test_a_title_gives_its_sections_without_their_notes(tmp_path):
    grants, reports = sections_in(tmp_path, USLM)
    assert plain_text(grants.text).splitlines() == [
        "§ 901. Ferry grants",
        "(a) Grants.—The Secretary may make a grant to a State for a ferry. The grant shall be 50 per centum "
        "of the cost.",
        "(b)(1) A State that—",
        "(A) gets a grant; or",
        "(B) asks for one,",
        "shall keep the ferry safe.",
    ]
    assert (grants.divisions, grants.origin) == (("chapter 9",), ("Pub. L. 90-2", "7"))
    assert (str(reports.citation), reports.as_of) == ("46 U.S.C. 902", datetime.date(2025, 3, 4))
    closing = amending("in the matter following subparagraph (B), by striking “safe”.", "901(b)(1)")
    assert changed(closing, laws=[grants]).after.endswith("shall keep the ferry.")


def test_a_raised_figure_stays_apart_from_the_one_before(tmp_path):
    _, reports = sections_in(tmp_path, USLM.replace("each ferry", "1<sup>3</sup>⁄<sub>32</sub>-inch rope"))
    assert "1³⁄32-inch" in reports.text


def test_a_title_is_read_from_its_zip_file(tmp_path):
    with zipfile.ZipFile(tmp_path / "usc46.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("usc46.xml", USLM)
    assert list(read_law(tmp_path / "usc46.zip")) == sections_in(tmp_path, USLM)


@pytest.mark.parametrize(
    "saved",
    [
        FERRIES.replace("\n", "\r\n").encode("utf-16"),
        FERRIES.encode("cp1252"),
        b"\xef\xbb\xbf\n" + FERRIES.replace("46 U.S.C. 901", "46 USC § 901").replace("\n", "\n\n").encode(),
        "\n".join(textwrap.fill(line, 72) for line in FERRIES.splitlines()).encode(),
        FERRIES.replace("Grants\n", "Grants ").replace("Ferry\n", "Ferry.—").encode(),
        f"{FERRIES}(Added Pub. L. 90–2, § 7, Jan. 2, 1967, 81 Stat. 3.)\nEditorial Notes\n".encode(),
    ],
)
def test_one_section_reads_the_same_however_it_was_saved(tmp_path, saved):
    assert sections_in(tmp_path, saved) == [section_of(FERRIES)]


def test_a_clause_is_told_from_a_subsection_with_the_same_label():
    lines = [*(f"({letter}) A rule." for letter in "abcdefg"), "(h)(1) These—", "(A) if—", "(i) one; or"]
    text = "\n".join(
        ["1 U.S.C. 1", *lines, "(ii) two; and", "(B) else.", "(2) Those.", "(i) Last.", "(j) End."]
    )
    assert paths_in(outline_of(section_of(text).text))[7:] == [
        "(h)", "(h)(1)", "(h)(1)(A)", "(h)(1)(A)(i)", "(h)(1)(A)(ii)", "(h)(1)(B)", "(h)(2)", "(i)", "(j)",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (USLM[:900], "damaged or truncated"),
        ("46 U.S.C. 901\n", "has no text under that line"),
        ("Some words that cite nothing.", "put its citation on the first line|which law it is"),
        (b"PK\x03\x04 half a download", "damaged or truncated"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, problem):
    with pytest.raises(UnreadableError, match=problem):
        sections_in(tmp_path, content)


def test_an_act_is_kept_by_its_own_name_and_a_style_that_is_not_executed_shows_the_cited_section(tmp_path):
    act = (
        "Ferries Act 2004\n\n1 Fares\n(1) A fare is £5.\n\n"
        "2 Title\nThis Act may be cited as the Ferries Act 2004."
    )
    text = (
        "Fares Bill\n\n1 Fares\n(1) The Ferries Act 2004 is amended as follows.\n\n(2) In section 1—\n\n"
        "(a) in subsection (1), for “£5” substitute “£9”.\n\n2 Extent\nThis Act extends to Wales."
    )
    law = BillLaw(read_text(text).sections, "United Kingdom", HeldSections(sections_in(tmp_path, act)))
    (change,) = law.comparison.sections
    assert (str(change.citation), change.status) == ("Ferries Act 2004, section 1", "not_applied")
    assert "A fare is £5." in change.after
    assert "cannot yet carry out" in change.failures[0].reason


def test_a_state_bill_needs_no_outside_law():
    sections = read_file(real_bill("us-fl-hb991-defamation.pdf")).sections
    changes = BillLaw(sections, "Florida", HeldSections()).comparison.sections
    privilege = next(each for each in changes if each.citation.section == "90.5015")
    assert (privilege.citation.law, privilege.status) == ("Florida Statutes", "applied")
    assert ("defamation" in privilege.before, "defamation" in privilege.after) == (False, True)


def compare(*arguments):
    command = [sys.executable, "-c", "from portal.cli import main; main()", "compare", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=ROOT)


@pytest.mark.slow
def test_the_command_prints_each_section_and_refuses_a_bad_file_plainly(tmp_path):
    (tmp_path / "bill.txt").write_text(bill(SHARE, "Section 5 of title 1, United States Code, is repealed."))
    (tmp_path / "usc46.xml").write_text(USLM)
    applied, missing = json.loads(compare(tmp_path / "bill.txt", "--law", tmp_path / "usc46.xml").stdout)[
        "sections"
    ]
    assert (applied["citation"], applied["status"], applied["reasons"]) == ("46 U.S.C. 901", "applied", [])
    assert applied["after"] == applied["before"].replace("50 per centum", "25 percent")
    assert (missing["status"], missing["reasons"]) == (
        "not_applied",
        ["Section 3: 1 U.S.C. 5 is not on hand."],
    )
    (tmp_path / "usc46.xml").write_text(USLM[:900])
    refused = compare(tmp_path / "bill.txt", "--law", tmp_path / "usc46.xml")
    assert (refused.returncode, refused.stderr[:29]) == (1, "usc46.xml: The XML is damaged")


def words(text):
    """Without the section's number, case or punctuation."""
    return re.findall(r"\w+", text.replace("\xad", "").lower().partition(". ")[2])


def test_real_laws_give_the_codes_own_words():
    folder, checked = real_data("law"), 0
    for law in json.loads((folder / "truth.json").read_text())["laws"]:
        held = [each for s in law["sections"] if s["before"] for each in read_law(folder / s["before"])]
        found = BillLaw(read_file(folder / law["file"]).sections, "United States", HeldSections(held))
        changes = {str(each.citation): each for each in found.comparison.sections}
        for section in law["sections"]:
            if not re.search(
                "into Code citations|as a date", section.get("note", "")
            ):  # the Code rewords those
                change = changes[section["citation"]]
                assert change.status == "applied", change.failures
                assert words(change.after) == words((folder / section["after"]).read_text()), change.citation
                checked += 1
    assert checked == 38


@pytest.mark.full
def test_nearly_every_instruction_of_a_long_bill_is_read():
    sections = read_file(real_bill("us-hr1-reconciliation-eh.pdf")).sections
    instructions = BillLaw(sections, "United States", HeldSections()).instructions.all
    unread = {each.source for each in instructions if isinstance(each.action, Unread)}
    assert len(unread) < 0.02 * len({each.source for each in instructions}) > 20
