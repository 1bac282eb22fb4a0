import random

import pytest

from apps.tables.grids import NamedBytes, grids_of
from apps.text.decoding import decode

CZECH = "Nájemce platí nájemné předem na každý měsíc. Tento zákon nabývá účinnosti dnem vyhlášení."
FRENCH = (
    "Le locataire paie le loyer à l’échéance prévue. La présente loi entre en vigueur dès sa publication."
)


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        ("A landlord shall not enter the tenant’s home.", "cp1252"),
        ("A café shall close by midnight.", "cp1252"),
        (FRENCH, "mac_roman"),
        (CZECH, "cp1250"),
        (CZECH, "iso8859_2"),
        (CZECH, "utf-8"),
        (CZECH, "utf-8-sig"),
        (CZECH, "utf-16"),
    ],
)
def test_text_reads_as_it_was_saved(words, encoding):
    text = f"Section 1.\r\n{words}\r\n"
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("word", ["José", "Muñoz", "£500", "tenant’s"])
def test_a_short_table_from_windows_keeps_its_one_accent(word):
    data = f"name,description\r\n{word},You rent a flat.\r\nBob,You own a shop.\r\n".encode("cp1252")
    assert list(grids_of(NamedBytes("pool.csv", data))[0].rows())[1][0] == word


def test_binary_data_is_not_text():
    assert decode(random.Random(1).randbytes(3000)) is None


def test_a_short_text_is_not_taken_for_a_dos_code_page():
    text = "Chair: Order.\nSmith: I support it.\nJones: Section\xa012 applies.\nSmith: I do not.\n"
    assert decode(text.encode("cp1252")) == text
