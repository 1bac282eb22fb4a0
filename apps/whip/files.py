"""A whip sheet from a spreadsheet, and back to one."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.http import HttpResponse
from django.utils.http import content_disposition_header

from apps.accounts import audit
from apps.accounts.models import User
from apps.bills.models import Bill
from apps.chambers.importing.record import some
from apps.chambers.names import NameIndex
from apps.reader.big_imports import parse_import
from apps.tables.cells import Cell, cleaned
from apps.tables.grids import NamedBytes, too_large
from apps.tables.problems import TableError
from apps.tables.sizes import unpacked_size
from apps.whip.actions import SheetEditor, identity
from apps.whip.amendments import SheetAmendments
from apps.whip.count import WhipCount
from apps.whip.naming import in_full
from apps.whip.positions import Entry
from apps.whip.rows import MemberRow
from apps.whip.spreadsheet import LARGEST_SHEET, NOT_RECORDED, ReadSheet, SheetRow, read_sheet

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
COLUMNS = {
    "member": Entry("name"),
    "party": Entry("party"),
    "district": Entry("district"),
    "bill": Entry("stance"),
    "won by": Entry("won_by"),
    "lost by": Entry("lost_by"),
    "note": Entry("note"),
}
MOST_BLANK_COLUMNS = 300  # with more amendments, only those that someone has spoken on get one


class SheetImport(NamedTuple):
    """What a spreadsheet changed."""

    added: int
    changes: dict[str, str]  # by member, for those who were on the sheet before
    notes: list[str]


def import_sheet(
    actor: User, bill: Bill, file: "File[Any]", add_members: bool = False, bare_names: bool = False
) -> SheetImport:
    """All of it or nothing. A blank cell, and a member whom the file leaves out, stay as they are."""
    name = cleaned(file.name or "")
    try:
        if (file.size or 0) > LARGEST_SHEET:
            raise too_large(name, file.size or 0, LARGEST_SHEET)
        given = NamedBytes(name, file.read())
        known = SheetAmendments(bill).all_names
        sheet = parse_import(partial(read_sheet, given, known), unpacked_size(given))
        with transaction.atomic():
            editor = SheetEditor(actor, bill)
            _Merger(editor, sheet, add_members).merge(bare_names)
            editor.save(f"From {name}.")
    except TableError as error:
        raise ValidationError({"file": error.problems}) from error
    changed = {row: lines for row, lines in editor.changes.items() if row not in editor.added}
    changes = {str(row.member): " ".join(lines) for row, lines in changed.items()}
    return SheetImport(len(editor.added), changes, sheet.notes)


class _Merger:
    """Matches a spreadsheet's rows to the members of a sheet, and writes them."""

    def __init__(self, editor: SheetEditor, sheet: ReadSheet, add_members: bool) -> None:
        self._editor = editor
        self._sheet = sheet
        self._known = list(editor.rows)
        self._index = NameIndex([row.member.named for row in self._known])
        self._may_add = add_members or not self._known
        self._found: dict[tuple[str, ...], MemberRow] = {}
        self._listed: dict[tuple[MemberRow, str], int] = {}  # the row for each member and amendment
        self._given: dict[tuple[MemberRow, Entry], tuple[str, int]] = {}  # each value, and its row

    def merge(self, bare_names: bool) -> None:
        for each in self._sheet.rows:
            try:
                self._write(each)
            except ValueError as error:
                self._sheet.problems.add(each.number, error)
        self._sheet.problems.raise_any()
        if not bare_names:
            self._refuse_bare_names()

    def _refuse_bare_names(self) -> None:
        """Among filled rows, a name alone may be a heading or a footnote, which would raise the majority."""
        filled = {self._found[identity(each.member)] for each in self._sheet.rows if not each.is_bare}
        bare = [row.member.name for row in self._editor.added if row not in filled]
        if filled and bare:
            raise TableError(
                f"Some rows of {self._sheet.name} have only a name, and would change the votes needed: "
                f"{some(bare, 100)}. Remove any that is no member. If the rest are members, write “not "
                "asked” beside them, or tick “Rows with only a name are members”."
            )

    def _write(self, given: SheetRow) -> None:
        key = identity(given.member)
        if key not in self._found:
            self._found[key] = self._match(given)
        row = self._found[key]
        if (first := self._listed.setdefault((row, given.amendment), given.number)) != given.number:
            raise ValueError(f"{row.member} is in row {first} too. If they are two, give their districts")
        entries = {}
        for written, text in given.entries.items():
            # A file's “R” does not replace a roster's “Republican”.
            if written.field in ("party", "district") and row.read(written) and row not in self._editor.added:
                continue
            entry, value = row.resolved(written, text)
            earlier, number = self._given.setdefault((row, entry), (value, given.number))
            if earlier != value:
                raise ValueError(f"row {number} gives another {entry} for {row.member}")
            entries[entry] = value
        self._editor.write(row, entries, {})

    def _match(self, given: SheetRow) -> MemberRow:
        if (place := self._index.find(*given.member)) is not None:
            return self._known[place]
        name = str(given.member)[:60]
        namesakes = self._index.with_surname_of(given.member.name)
        neighbours = [place for place in namesakes if self._index.is_from(place, given.member.district)]
        if len(neighbours) == 1 and not self._may_add:
            row = self._known[neighbours[0]]
            self._sheet.notes.append(f"“{name}” was taken to be {row.member}, by surname and district.")
            return row
        similar = " or ".join(str(self._known[place].member) for place in namesakes[:3])
        if not self._may_add:
            advice = f"If you mean {similar}, write that" if similar else "Correct it, or choose to add names"
            raise ValueError(f"“{name}” is not on the sheet. {advice}")
        if similar:
            self._sheet.notes.append(f"“{name}” was added. Check that it is not {similar} again.")
        row = self._editor.add()
        self._editor.write(row, {Entry("name"): given.member.name}, {})
        return row


def download(actor: User, bill: Bill, ending: str) -> HttpResponse:
    """The sheet as CSV or XLSX, which imports again unchanged."""
    from apps.tables.writing import csv_file, workbook  # slow to load

    rows = _rows(WhipCount(bill))
    if ending == "csv":
        response = HttpResponse(csv_file(rows), "text/csv; charset=utf-8")
    else:
        response = HttpResponse(workbook({"Whip sheet (confidential)": rows}), XLSX)
    response["Content-Disposition"] = content_disposition_header(True, f"whip-sheet.{ending}") or ""
    audit.record(actor, "download whip sheet", bill, bill.workspace_id)
    return response


def _rows(count: WhipCount) -> Iterator[list[Cell]]:
    columns = dict(COLUMNS)
    spoken_on = {name for row in count.rows for name in row.spoke_on}
    for name in count.amendments.by_name:
        if name in spoken_on or len(count.amendments.by_name) <= MOST_BLANK_COLUMNS:
            columns[in_full(name)] = Entry("stance", name)
        if name in spoken_on and any(row.read(Entry("note", name)) for row in count.rows):
            columns[f"{in_full(name)} note"] = Entry("note", name)
    yield list(columns)
    for row in count.rows:
        cells = {heading: _cell(entry, row.read(entry)) for heading, entry in columns.items()}
        if not any(value for heading, value in cells.items() if heading != "member"):
            cells["bill"] = NOT_RECORDED
        yield list(cells.values())


def _cell(entry: Entry, value: str) -> str:
    """“Not asked” is left blank, or an old copy would wipe what a colleague has since recorded."""
    if entry.field != "stance":
        return value
    return "" if value == "not_asked" else entry.shown(value)
