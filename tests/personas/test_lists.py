import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.personas.exporting import persona_rows, sheet_rows
from apps.personas.persona import Member
from apps.tables.cells import cleaned
from apps.tables.problems import TableError
from apps.tables.writing import csv_file, workbook
from tests.personas.files import as_csv, as_xlsx, imported

HEADER = ["name", "description", "weight", "housing"]
ROWS = [
    ["Café owner", "You run a café; rent is €900, and you’re tired.", "1.5", "renter"],
    ["Niño's carer", 'You say "no".\nOften.', "1250", "owner"],
    ["Driver", "You drive.", "0.125", "renter"],
]
CLEAN = [Member("", name, words, float(weight), {"housing": home}) for name, words, weight, home in ROWS]
COMMAS = [[name, words, weight.replace(".", ","), home] for name, words, weight, home in ROWS]
SAVED = {
    "clean": as_csv([HEADER, *ROWS]),
    "semicolons and decimal commas": as_csv([HEADER, *COMMAS], ";"),
    "quoted decimal commas": as_csv([HEADER, *COMMAS]),
    "Windows": as_csv([HEADER, *COMMAS], ";", "cp1252"),
    "a byte-order mark": as_csv([HEADER, *ROWS], encoding="utf-8-sig"),
    "Excel's Unicode text": as_csv([HEADER, *ROWS], "\t", "utf-16"),
    "old Mac line ends": as_csv([HEADER, *ROWS], lineterminator="\r", quoting=1),
    "a separator line": b"sep=;\r\n" + as_csv([HEADER, *ROWS], ";"),
    "a title": as_csv([["Our panel, 2026"], ["Name", "Ward 5"], [], HEADER, *ROWS]),
    "blank rows": as_csv([HEADER, [], ROWS[0], ["", " ", "", ""], *ROWS[1:], [""] * 4]),
    "capitals": as_csv([[" NAME", "Description ", "Weight", "HOUSING"], *ROWS[:2], [*ROWS[2][:3], "Renter"]]),
    "margins": as_csv([["", *row, "", ""] for row in (HEADER, *ROWS)]),
    "row labels": as_csv([["", *HEADER], *([n, *row] for n, row in enumerate(ROWS))]),
    "a repeated header": as_csv([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "thousands": as_csv([HEADER, ROWS[0], [*ROWS[1][:2], "1,250", "owner"], ROWS[2]]),
    "a workbook": as_xlsx(
        [["Read me"]], [["Our panel"], [], HEADER, *([a, b, float(c), d] for a, b, c, d in ROWS)]
    ),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_gives_the_same_pool(way):
    assert imported(SAVED[way]).members == CLEAN


def test_another_windows_encoding_is_recognised_and_named():
    rows = [[f"Житель {n}", "Вы снимаете квартиру и ездите на работу на автобусе."] for n in range(5)]
    found = imported(as_csv([HEADER[:2], *rows], ";", "cp1251"))
    assert (found.members[0].name, "cp1251" in found.notes[0]) == ("Житель 0", True)


def test_every_fault_is_listed_by_its_row():
    rows = [
        ["", "You.", "1"],
        ["A", "", "x"],
        ["B", "You.", "-1"],
        ["b", "You.", "nan"],
        ["C", "You", "rent", "2"],
    ]
    with pytest.raises(TableError) as error:
        imported(as_csv([["A title"], HEADER[:3], *rows, ["D", "#REF!", "1"], ["E", "x" * 1501, ""]]))
    expected = [
        "row 3: the name is empty",
        "row 4: the description is empty",
        "row 4: the weight “x” is not a number",
        "row 5: the weight “-1” is not from",
        "row 6: the name “b” is already in row 5",
        "row 6: the weight “nan” is not a number",
        "row 7: “2” is in a column with no heading",
        "row 8: the description is the spreadsheet error #REF!",
        "row 9: the description has 1,501 characters",
    ]
    assert all(want in got for want, got in zip(expected, error.value.problems, strict=True))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"name,description\n", "nobody in it"),
        (b"name,descripton,weight\nA,You.,1\n", "no column “description”"),
        (b"who,what\nA,You.\n", "It begins “who, what”"),
        (b"name,description,Name\nA,You.,B\n", "two columns headed “name”"),
        (b'name,description\nA,"You.\nB,You.\n', "row 2: a cell opens with a quotation mark"),
        (b'name,description,weight\nA,You.,"1,250"\nB,You.,3\n', "could be 1.25 or 1250"),
        (b"name;description;weight\nA;You.;1.250\n", "could be 1.25 or 1250"),
        (b"%PDF-1.7\n" + bytes(range(256)), "is not a table"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "older Excel format"),
        (SAVED["a workbook"][:2000], "damaged"),
        (as_xlsx([HEADER[:3], ["A", "You.", "=2*3"]]), "formulas with no stored result"),
        (b'{"name": "A"}', "not a list of rows"),
        (b"name,description\n" + b"".join(b"%d,You.\n" % n for n in range(20_001)), "more than 20,000"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(content, cause):
    with pytest.raises(TableError, match=cause):
        imported(content)


WORDS = (
    st.text("=+-@'\",; \tab1é", min_size=1, max_size=8)
    .map(lambda text: " ".join(cleaned(text).split()))
    .filter(bool)
)


@pytest.mark.slow
@given(WORDS, WORDS, WORDS, st.floats(1e-6, 1e12), st.booleans())
def test_an_export_imports_again_as_the_same_personas(name, description, value, weight, excel):
    members = [
        Member("", name, description, float(f"{weight:.15g}"), {"=trait": value}),
        Member("", "Z", "You."),
    ]
    file = workbook({"Personas": sheet_rows(members)}) if excel else csv_file(persona_rows(members))
    assert imported(file).members == members


def test_a_workbooks_own_number_is_never_read_another_way():
    found = imported(as_xlsx([HEADER[:3], ["A", "You.", 1.125], ["B", "You.", "0,5"]]))
    assert [each.weight for each in found.members] == [1.125, 0.5]
