"""A file's bytes as rows of text, whether it is CSV, an Excel workbook, JSON or a zip of such files."""

import codecs
import csv
import datetime
import io
import json
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from apps.tables.json_rows import object_rows
from apps.tables.problems import TableError, unparsed
from apps.text.decoding import COMMON_OR_DOS, detect_encoding

LARGEST_FILE = 300 * 2**20  # also unpacked
LARGEST_WORKBOOK = 100 * 2**20  # unpacked; it is read several times more slowly than CSV
LARGEST_JSON = 50 * 2**20
MOST_COLUMNS = 2_000
DELIMITERS = ",;\t|"
# A short table gives the detector too few words: it reads one in six with a lone Windows accent as Mac or
# Central European, so that “José” becomes “JosÈ”. Its confidence is then below this.
SURE = 0.25
ZIP = (b"PK\x03\x04", b"PK\x05\x06")
UNCALCULATED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
EMPTY_TEXT = re.compile(rb't="str"[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)')
ADVICE = "Save it as CSV UTF-8 or as an Excel workbook (.xlsx)."


class NamedBytes(NamedTuple):
    """An uploaded file: its name, for messages, and its content."""

    name: str
    data: bytes


class Grid(NamedTuple):
    """One way to read a file: with one delimiter, or as one of its sheets."""

    rows: Callable[[], Iterator[list[str]]]
    sheet: str = ""
    decimal_mark: str = "."
    note: str = ""
    unfinished: bool = False  # its last line has no end
    made_header: bool = False  # from the keys of objects, so it is no row of the file


def too_large(name: str, size: int, limit: int = LARGEST_FILE) -> TableError:
    return TableError(f"{name} holds {size / 2**20:,.0f} MB, and the limit is {limit // 2**20} MB.")


def unpacked(file: NamedBytes, wanted: Callable[[str], bool]) -> list[NamedBytes]:
    """The wanted files in a zip archive, or else the file itself."""
    if not file.data.startswith(ZIP):
        return [file]
    try:
        archive = zipfile.ZipFile(io.BytesIO(file.data))
        names = archive.namelist()
        if "[Content_Types].xml" in names or "mimetype" in names:
            return [file]
        members = [
            each for each in archive.infolist() if wanted(each.filename) and "__MACOSX" not in each.filename
        ]
        if (size := sum(each.file_size for each in members)) > LARGEST_FILE:  # zipfile unpacks no more
            raise too_large(file.name, size)
        if not members:
            raise TableError(f"{file.name} is a zip archive with no table in it. {ADVICE}")
        return [NamedBytes(each.filename.rpartition("/")[2], archive.read(each)) for each in members]
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, UnicodeError) as error:
        raise TableError(
            f"{file.name} is damaged, cut short or locked. Save or download it again."
        ) from error


def grids_of(file: NamedBytes, objects: bool = False) -> list[Grid]:
    """With `objects`, it also takes JSON Lines and a JSON list of objects."""
    name, data = file
    if len(data) > LARGEST_FILE:
        raise too_large(name, len(data))
    if data.startswith(ZIP):
        return _sheets(file)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise TableError(f"{name} is in an older Excel format, or has a password. {ADVICE}")
    if not data[:4096].removeprefix(codecs.BOM_UTF8).strip() and len(data) <= 4096:
        raise TableError(f"{name} is empty.")
    return _text_grids(file, objects)


def _encoding_of(file: NamedBytes) -> tuple[str, str]:
    """The encoding, and a note for the preview if it is a guess."""
    name, data = file
    detected = detect_encoding(data, COMMON_OR_DOS)
    if not detected.name or data.startswith(b"%PDF"):
        raise TableError(f"{name} is not a table. {ADVICE}")
    encoding = codecs.lookup(detected.name).name
    note = ""
    if not encoding.startswith("utf") and not data.isascii():
        if detected.confidence < SURE:
            encoding = "cp1252"
        note = (
            f"{name} is not Unicode, and was read as {encoding}. If accents look wrong, save it as CSV UTF-8."
        )
    return encoding, note


def _text_grids(file: NamedBytes, objects: bool) -> list[Grid]:
    name, data = file
    encoding, note = _encoding_of(file)
    opening = data[:200].decode(encoding, errors="ignore").lstrip("\ufeff \t\r\n")
    if objects and "".join(opening.split()).startswith(("{", "[{")):
        return [
            Grid(partial(iter, object_rows(name, _json_text(file, encoding))), note=note, made_header=True)
        ]
    if opening.startswith("{") or "".join(opening.split())[:2] in ("[[", "[{", "[]"):
        return [Grid(partial(iter, _json_rows(file, encoding)), note=note)]
    unfinished = not data.rstrip(b"\0").endswith((b"\n", b"\r"))
    return [
        Grid(partial(_csv_rows, file, encoding, mark), "", "," if mark == ";" else ".", note, unfinished)
        for mark in DELIMITERS
    ]


def _csv_rows(file: NamedBytes, encoding: str, delimiter: str) -> Iterator[list[str]]:
    text = io.TextIOWrapper(
        io.BytesIO(file.data), "utf-8-sig" if encoding == "utf-8" else encoding, newline=""
    )
    number = 0
    try:
        for row in csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=True):
            number += 1
            yield row
    except csv.Error as error:
        cause = "a cell opens with a quotation mark that is not closed at its end, or is far too long"
        raise TableError(f"{file.name}, row {number + 1}: {cause}.") from error
    except UnicodeError as error:
        raise TableError(f"{file.name} is in a mixed or unknown encoding. Save it as CSV UTF-8.") from error


def _json_text(file: NamedBytes, encoding: str) -> str:
    if len(file.data) > LARGEST_JSON:
        raise too_large(file.name, len(file.data), LARGEST_JSON)
    try:
        return file.data.decode(encoding).lstrip("\ufeff")
    except UnicodeError as error:
        raise unparsed(file.name, "JSON") from error


def _json_rows(file: NamedBytes, encoding: str) -> list[list[str]]:
    text = _json_text(file, encoding)
    try:
        rows = json.loads(text, parse_float=str, parse_int=str)
    except (ValueError, RecursionError) as error:
        raise unparsed(file.name, "JSON", getattr(error, "lineno", None)) from error
    if not isinstance(rows, list) or not all(
        isinstance(row, list) and all(isinstance(cell, str | None) for cell in row) for row in rows
    ):
        raise TableError(f"{file.name} is JSON, but not a list of rows of which the first is the header.")
    return [[cell or "" for cell in row] for row in rows]


def _sheets(file: NamedBytes) -> list[Grid]:
    import openpyxl  # slow to load

    def rows(sheet: str) -> Iterator[list[str]]:
        book[sheet].reset_dimensions()  # some writers state them wrongly
        try:
            for row in book[sheet].iter_rows(values_only=True):
                yield [_text(cell) for cell in row]
        except Exception as error:
            raise TableError(damaged) from error

    damaged = f"{file.name} is damaged, or is no Excel workbook. {ADVICE}"
    try:
        archive = zipfile.ZipFile(io.BytesIO(file.data))
        if (size := sum(each.file_size for each in archive.infolist())) <= LARGEST_WORKBOOK:
            parts = (archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/"))
            uncalculated = any(UNCALCULATED.search(EMPTY_TEXT.sub(b"", part)) for part in parts)
            with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
                book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True)
    except Exception as error:  # its parsers raise many kinds
        raise TableError(damaged) from error
    if size > LARGEST_WORKBOOK:
        raise too_large(f"{file.name}, unpacked,", size, LARGEST_WORKBOOK)
    if uncalculated:
        raise TableError(
            f"{file.name} has formulas with no stored result. Open it in a spreadsheet and save it."
        )
    return [
        Grid(partial(rows, each.title), each.title)
        for each in book.worksheets
        if each.sheet_state == "visible"
    ]


def _text(cell: object) -> str:
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date().isoformat()
    if isinstance(cell, float):
        # With three decimals, its point could be taken for a mark of thousands.
        return re.sub(r"^[1-9]\d{0,2}\.\d{3}$", r"\g<0>0", f"{cell:.15g}")
    return "" if cell is None else str(cell)
