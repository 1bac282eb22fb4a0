import csv
import io
import json
import subprocess
import zipfile

import openpyxl
import pytest
from lxml import etree

from apps.tables import writing
from tests import panel
from tests.amendments.test_packages import BILL
from tests.desk.desk import Desk
from tests.exports.exporting import exported
from tests.needs import libreoffice

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
LINES = BILL.splitlines()
AMENDED = [
    *LINES[:3],
    "(a) A small firm shall pay a fee of €7 & <no> more within 30 days of notice.",
    "(b) Київ pays nothing.",
    LINES[7],
    *LINES[10:],
    "SEC. 5. REVIEW.",
    "The board reports yearly.",
]


@pytest.fixture
def word_file(office):
    desk = Desk(office)
    package = desk.package(
        desk.write("s2.1", change=("$5", "€7 & <no> more")),
        desk.write("s2.1", change=("each ", "")),
        desk.write("s2.2", "strike"),
        desk.write("s2.2", "add", addition="(b) Київ pays nothing."),
        desk.write("s3.1", "strike_section"),
        desk.write("s4.1", "add_section", addition="SEC. 5. REVIEW.\nThe board reports yearly."),
    )
    return exported(office, package, "tracked-changes.docx")


def resolved(content, dropped):
    """As Word does it: a paragraph whose mark goes runs on into the next."""
    text = ""
    for paragraph in etree.fromstring(zipfile.ZipFile(io.BytesIO(content)).read("word/document.xml")).iter(
        f"{W}p"
    ):
        words = paragraph.iter(f"{W}t", f"{W}delText")
        text += "".join(each.text for each in words if not list(each.iterancestors(f"{W}{dropped}")))
        text += "\n" * (paragraph.find(f"{W}pPr/{W}rPr/{W}{dropped}") is None)
    return text.strip().splitlines()


def test_rejecting_all_changes_gives_the_print_and_accepting_them_the_amended_text(word_file):
    assert resolved(word_file, "ins") == LINES
    assert resolved(word_file, "del") == AMENDED


@pytest.mark.full
def test_libreoffice_opens_the_word_file_and_keeps_its_tracked_changes(word_file, tmp_path):
    (tmp_path / "bill.docx").write_bytes(word_file)
    command = [
        libreoffice(),
        f"-env:UserInstallation=file://{tmp_path}/profile",
        "--headless",
        "--convert-to",
    ]
    subprocess.run(
        [*command, "docx:MS Word 2007 XML", "--outdir", "saved", "bill.docx"],
        cwd=tmp_path,
        check=True,
        timeout=300,
    )
    saved = (tmp_path / "saved" / "bill.docx").read_bytes()
    assert (resolved(saved, "ins"), resolved(saved, "del")) == (LINES, AMENDED)


@pytest.mark.slow
def test_the_raw_ratings_are_all_there_and_no_cell_is_a_formula(office, standin):
    formula = '=HYPERLINK("http://127.0.0.1/","é")'

    def script(seen):
        undecided = {"rating": None} if sum(panel.kind(each) == "rate" for each in standin.calls) == 1 else {}
        return panel.amending(seen) | {"reason": formula} | undecided

    standin.script = script
    settings = {"agents": 16, "provisions": 2, "max_rounds": 1, "confirmers": 12, "concurrency": 1}
    run = office.run(settings=settings)
    rows = list(csv.DictReader(io.StringIO(exported(office, run, "ratings.csv").decode("utf-8-sig"))))
    assert len(rows) == sum(panel.kind(seen) == "rate" for seen in standin.calls)
    assert [each["rating"] for each in rows if each["answer"] != "rated"] == [""]
    assert rows[5]["reason"].startswith("'=HYPERLINK")
    assert any(each["rating"].startswith("-0.") for each in rows)

    book = openpyxl.load_workbook(io.BytesIO(exported(office, run, "workbook.xlsx")))
    assert (book["Ratings"].max_row, book["Amendments"].max_row) == (len(rows) + 1, 3)
    assert book["Ratings"]["I7"].value.startswith("=HYPERLINK")
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]

    whole = json.loads(exported(office, run, "data.json"))
    assert whole == office.api().get(f"/api/v1/runs/{run.pk}/result/").json()


def test_what_is_too_long_for_a_cell_or_a_sheet_goes_on_in_the_next(monkeypatch):
    monkeypatch.setattr(writing, "MOST_ROWS", 2)
    long = "word " * 8000 + "\x0b"
    book = openpyxl.load_workbook(io.BytesIO(writing.workbook({"A": iter([["n", "text"], [1, long]])})))
    assert book.sheetnames == ["A", "A 2"]
    assert "".join(row[1] for sheet in book for row in list(sheet.values)[1:]) == long[:-1] + "\ufffd"


def test_the_api_orders_an_export_and_says_when_it_is_not_ready(office, standin):
    api, run = office.api(), office.run()
    ordered = api.post("/api/v1/exports/", {"run": run.pk, "kind": "amendments.csv"}).json()
    assert "still being made" in api.get(f"/api/v1/exports/{ordered['id']}/file/").json()["detail"]
    content = exported(office, run, "amendments.csv")
    assert api.get(f"/api/v1/exports/{ordered['id']}/file/").getvalue() == content
