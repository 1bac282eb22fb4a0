"""Whole papers: how they are split, in which files they come, and whether they fit the print."""

import json
import subprocess
import sys

import docx
import pymupdf
import pytest

from apps.amendments.anchors import PrintText
from apps.amendments.filed.grammar import parse
from apps.amendments.filed.judging import place_papers
from apps.amendments.filed.naming import names_of
from apps.amendments.filed.paper import split_paper
from apps.amendments.money import net_change, sum_changes
from apps.reader.amendment_papers.files import read_paper
from apps.reader.formats.text.plain import read_text
from apps.reader.reading import read_file
from tests.amendments.altering import reading_of
from tests.filed.reading_back import placed
from tests.filed.test_instructions import ACCOUNTS, sample
from tests.needs import ROOT, SAMPLE, real_bill, real_data

DHS = "us-hr8752-dhs-approps-rh.pdf"
STRIKE = "Page 1, line 5, strike “1” and insert “2”."
MONEY = "Page {}, line {}, after the dollar amount, insert “(reduced by $5)”."
AT_THE_END = "At the end of the bill, add the following:\nSEC. __. None of it applies on Sundays."


def paper_of(*texts):
    return "\n\n".join(f"Amendment No. {n} offered by Ms. Doe\n\n{text}" for n, text in enumerate(texts, 1))


def paper_in(path):
    text = read_paper(path)
    assert not text.refusal
    return split_paper(path.name, text.lines, text.warnings)


def judged(path, reading):
    names = names_of(reading.title, "", reading.sections)
    return place_papers([paper_in(path)], PrintText(reading.sections), names)


@pytest.mark.parametrize(
    ("heading", "number", "sponsor"),
    [
        ("AMENDMENT NO. 25 OFFERED BY MRS. O’DOE OF NEW\nYORK", "25", "MRS. O’DOE OF NEW YORK"),
        (
            "2. An Amendment To Be Offered by Representative Doe of Iowa or His Designee, "
            "Debatable for 10 Minutes",
            "2",
            "Representative Doe of Iowa",
        ),
        ("Doe #3", "3", "Doe"),
        ("amendment no. 7 offerd by mr. doe of ohio", "7", "mr. doe of ohio"),
        ("AMENDMENT TO H.R. 12\nOFFERED BY MR. DOE OF OHIO", "", "MR. DOE OF OHIO"),
        ("Amendment 4\nOffered by Jo Doe", "4", "Jo Doe"),
        (
            "SA 120. Mr. DOE (for himself and Ms. Roe) submitted an\namendment to S. 9; as follows:",
            "120",
            "Mr. DOE",
        ),
        ("Doe moves to amend H.F. No. 3 as follows:", "", "Doe"),
        ("Senator Doe moved the following:\n\nSenate Amendment", "", "Senator Doe"),
        ("Sir Jo Doe _NC12\nAl Roe\nDr Kim Poe", "NC12", "Sir Jo Doe"),
        ("Jo Doe\n14\nAl Roe", "14", "Jo Doe"),
    ],
)
def test_each_chambers_heading_gives_the_number_and_the_sponsor(heading, number, sponsor):
    paper = split_paper("", f"{heading}\n\n{STRIKE}\n\n{heading}\n\n{STRIKE}".splitlines())
    assert [(each.number, each.sponsor, each.text) for each in paper.amendments] == [
        (number, sponsor, STRIKE)
    ] * 2


def test_the_debate_and_the_page_marks_of_the_record_are_no_part_of_an_amendment():
    record = """Amendment No. 3 Offered by Mr. Doe

  The Acting CHAIR. It is now in order to consider amendment No. 3.
  The text of the amendment is as follows:

       At the end of the bill, add the following:
       Sec. __. None of the funds may be used for

[[Page H12]]

     buses.
       Amendments to the plan submitted by the Secretary count.

  The Acting CHAIR. The Chair recognizes the gentleman.
  Mr. DOE. Mr. Chair, I rise in support.
"""
    (found,), warnings = placed(record, sample())
    assert found.alterations[0].text == (
        "Sec. __. None of the funds may be used for buses.\n"
        "Amendments to the plan submitted by the Secretary count."
    )
    assert "belong" in warnings[0]


def test_a_statement_is_kept_apart_whether_it_comes_before_or_after():
    paper = paper_of(
        f"(Purpose: To allow two.)\n\n{STRIKE}", f"{STRIKE}\nMember's explanatory statement\nIt allows two."
    )
    found = [each.filed for each in placed(paper, sample()).placements]
    assert [(each.text, each.statement) for each in found] == [
        (STRIKE, "To allow two."),
        (STRIKE, "It allows two."),
    ]


def test_a_line_that_fits_by_chance_is_not_believed_when_the_others_do_not_fit():
    found, warnings = placed(
        paper_of(MONEY.format(1, 7), MONEY.format(1, 5), MONEY.format(1, 9), AT_THE_END), sample()
    )
    assert [bool(each.alterations) for each in found] == [False, False, False, True]
    assert "only by chance" in found[0].reason
    assert "2 of the 3 places" in warnings[0]


def test_one_slip_does_not_spoil_a_paper_that_otherwise_fits():
    fitting = [MONEY.format(*each) for each in ((1, 4), (1, 7), (2, 2))]
    found, warnings = placed(paper_of(*fitting, MONEY.format(1, 5)), sample())
    assert ([bool(each.alterations) for each in found], warnings) == ([True, True, True, False], [])


def test_files_that_come_together_are_judged_together():
    papers = [split_paper(f"{line}.txt", [MONEY.format(1, line)]) for line in (7, 5, 9)]
    assert not any(each.alterations for each in place_papers(papers, PrintText(sample())).placements)


@pytest.mark.parametrize(
    ("heading", "cause"),
    [
        ("Amendment to H.R. 99 offered by Mr. Doe", "It amends H.R. 99"),
        ("Amendment to Rules Committee Print 118-38 offered by Mr. Doe", "Rules Committee Print 118-38"),
        ("Sentencing Bill\n\nAmendment 3", "It amends the Sentencing Bill"),
    ],
)
def test_a_paper_that_names_another_bill_or_print_is_taken_at_its_word(heading, cause):
    (found,), _ = placed(
        f"{heading}\n\n{MONEY.format(1, 7)}", sample(), "Night Buses and Parking Bill\nH.R. 12"
    )
    assert not found.alterations
    assert cause in found.reason


def as_word(text, path):
    document = docx.Document()
    for paragraph in text.splitlines():
        document.add_paragraph(paragraph)
    document.save(path)


def as_pdf(text, path):
    """An amendment to a page, so that the instructions repeat as running heads do."""
    document = pymupdf.open()
    for number, part in enumerate(text.split("\n\nAmendment"), 1):
        page = document.new_page()
        page.insert_text(
            (72, 50), ("Amendment" if number > 1 else "") + part.replace("“", '"').replace("”", '"')
        )
        page.insert_text((290, 810), str(number))
    document.save(path)


def as_windows_text(text, path):
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-16"))


@pytest.mark.parametrize("save", [as_word, as_pdf, as_windows_text])
def test_a_paper_reads_the_same_in_each_format(save, tmp_path):
    text = paper_of(*(MONEY.format(*each) for each in ((1, 4), (1, 7), (2, 2), (1, 4))), STRIKE, AT_THE_END)
    save(text, tmp_path / "paper")
    found, warnings = judged(tmp_path / "paper", read_file(SAMPLE))
    meant = placed(text, sample()).placements
    assert [(each.filed.number, each.alterations) for each in found] == [
        (each.filed.number, each.alterations) for each in meant
    ]
    assert all(each.alterations for each in found)
    assert warnings == []


def test_two_columns_in_word_are_read_as_the_european_parliament_means_them(tmp_path):
    before = sample()[1].passages[0].text
    document = docx.Document()
    document.add_paragraph("Amendment 1")
    document.add_paragraph("Section 1 – point a")
    table = document.add_table(2, 2)
    for cell, words in zip(
        table._cells, ["Text proposed", "Amendment", before, before.replace("240", "90")], strict=True
    ):
        cell.text = words
    document.save(tmp_path / "paper.docx")
    (found,), _ = judged(tmp_path / "paper.docx", read_file(SAMPLE))
    assert [edit.new for edit in found.alterations[0].edits] == ["$90"]


def test_all_of_the_fitted_paper_is_placed_as_the_house_placed_it():
    truth = json.loads(real_data("filed/truth.json").read_text())
    text = PrintText(reading_of(DHS).sections)
    found, warnings = judged(real_data("filed/hr8752-fitted.txt"), reading_of(DHS))
    assert warnings == []
    for meant, each in zip(truth, found, strict=True):
        assert (each.filed.number, each.filed.sponsor) == (meant["number"], meant["sponsor"])
        if "adds" in meant["changes"][0]:
            assert [(one.kind, one.section) for one in each.alterations] == [("add_section", "s552")]
            continue
        assert [(c.page, c.line, c.new_text) for c in each.changes] == [
            (c["page"], c["line"], c["new_text"]) for c in meant["changes"]
        ]
        before = [
            one.passages(text.sections[one.section])[0].text[: edit.start].split()[-1]
            for one in each.alterations
            for edit in one.edits
        ]
        assert before == [change["after"] for change in meant["changes"]]
    nets = {each.filed.number: net_change(sum_changes(text, each.alterations)) for each in found}
    # Each of these repeats its increase in the sums that are set aside within the account.
    assert (nets["6"], nets["47"], nets["60"], nets["1"]) == (-1_000_000, 0, -1_000_000, None)


def test_none_of_the_paper_as_filed_is_placed_by_its_lines():
    found, warnings = judged(real_data("filed/hr8752-as-filed.txt"), reading_of(DHS))
    assert len(found) == 29
    assert all(bool(each.alterations) == each.filed.text.startswith("At the end") for each in found)
    assert "another print" in warnings[0]


def test_both_new_clauses_of_a_commons_paper_follow_the_last_clause():
    reading = read_file(real_data("filed/uk-dpdi/bill-314-as-amended-in-committee.xml"))
    found, warnings = judged(real_data("filed/uk-dpdi/amendment-paper-2023-08-25.xml"), reading)
    last = [each for each in reading.sections if each.number][-1]
    assert [(each.filed.number, each.filed.sponsor, each.alterations[0].section) for each in found] == [
        ("NC1", "Jane Hunt", last.key),
        ("NC2", "John Penrose", last.key),
    ]
    assert len(found[1].alterations[0].text.splitlines()) == 5
    assert found[1].filed.statement.startswith("This new clause")
    assert warnings == []


def test_every_amendment_of_a_printed_commons_paper_is_found_and_followed():
    paper = paper_in(real_bill("uk-sentencing-bill-amendment-paper.pdf"))
    assert [each.number for each in paper.amendments] == [f"HoC{n}" for n in range(18, 100)]
    assert all(each.sponsor and len(parse(each.text)) == 1 for each in paper.amendments)


def command(*arguments, home):
    code = "import sys, portal.cli; portal.cli.main(); assert 'django' not in sys.modules"
    environment = {"PYTHONPATH": str(ROOT), "PLENUM_HOME": str(home)}
    return subprocess.run(
        [sys.executable, "-c", code, "read_amendments", *arguments],
        capture_output=True,
        text=True,
        env=environment,
    )


@pytest.mark.slow
def test_the_command_prints_the_places_and_stores_nothing(tmp_path):
    (tmp_path / "paper.txt").write_text(paper_of(STRIKE, "Strike all after the enacting clause."))
    done = command(tmp_path / "paper.txt", "--bill", SAMPLE, home=tmp_path / "home")
    assert done.returncode == 0, done.stderr
    first, second = json.loads(done.stdout)["amendments"]
    assert (first["number"], first["sponsor"], first["status"], first["reason"]) == (
        "1",
        "Ms. Doe",
        "placed",
        "",
    )
    assert first["changes"] == [{"page": 1, "line": "5", "old_text": "1", "new_text": "2"}]
    assert (second["status"], second["changes"]) == ("unplaced", [])
    assert not (tmp_path / "home").exists()


def test_the_command_refuses_a_file_that_is_no_paper_in_one_sentence(tmp_path):
    (tmp_path / "letter.txt").write_text("Dear Chair,\n\nThank you for lunch.")
    done = command(tmp_path / "letter.txt", "--bill", SAMPLE, home=tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("letter.txt: It has no amendment")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" ", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "kind of file"),
        (b"<?xml version='1.0'?><bill/>", "not an amendment paper"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(content, cause, tmp_path):
    (tmp_path / "paper").write_bytes(content)
    assert cause in read_paper(tmp_path / "paper").refusal


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"AMENDMENT TO THE AMENDMENT OFFERED BY MR. ROE\n{AT_THE_END}", "amends another amendment"),
        (
            "SA 2. Mr. DOE submitted an amendment intended to be proposed to amendment SA 1 proposed by "
            f"Mr. ROE; as follows:\n{AT_THE_END}",
            "amends another amendment",
        ),
        (f"{AT_THE_END}\n\nRoe, second of 2\n\nStrike section 1.", "head another amendment"),
        (
            "At the end of the bill, add the following:\nSEC. __. The Roads Act is amended as follows:\n"
            "(1) Strike section 1.",
            "may be an instruction, or a part of the text",
        ),
    ],
)
def test_what_may_be_meant_for_some_other_text_is_not_placed(text, reason):
    (found,) = placed(text, sample()).placements
    assert not found.alterations
    assert reason in found.reason


def test_a_purpose_within_a_new_section_is_no_statement():
    text = "At the end of the bill, add the following:\nSEC. __. (a) Bikes.\n\nPurpose: rest.\n\n(b) Cars."
    (amendment,) = split_paper("", text.splitlines()).amendments
    assert (amendment.statement, amendment.text[-9:]) == ("", "(b) Cars.")


@pytest.mark.parametrize(
    ("instruction", "net"),
    [
        ("In section 101, strike “$5,000,000” and insert “$6 Million”.", 1_000_000),
        ("In section 101, strike “$5,000,000” and insert “$6M”.", None),
        (
            "In section 101, strike “$5,000,000” and insert “$6,000,000, of which $1,000,000 is for ice”.\n"
            "In section 201, strike “$2.5” and insert “$1.5”.",
            None,
        ),
        ("In section 202, after the dollar amount, insert “(increased by $5)”.", 0),
        ("In section 203, strike “$900” and insert “$500”.", None),
    ],
)
def test_the_net_change_counts_only_money_that_is_given(instruction, net):
    sections = read_text(
        f"{ACCOUNTS}SEC. 202. Of the total amount made available for rail, $700 is for bells.\n"
        "SEC. 203. The agency shall report each grant in excess of $900.\n"
    ).sections
    (found,) = placed(instruction, sections).placements
    assert found.alterations
    assert net_change(sum_changes(PrintText(sections), found.alterations)) == net
