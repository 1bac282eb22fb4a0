"""Rows as CSV and XLSX. Text stays text: no cell is ever a formula, and none is cut short."""

import csv
import io
from collections.abc import Iterator, Mapping
from itertools import chain, count, islice

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from apps.tables.cells import Cell, Rows, defused
from apps.text.xml import xml_safe

LONGEST_CELL = 16_000  # characters; Excel takes 32,767 and counts some twice
MOST_ROWS = 1_000_000
WIDE = {"instruction", "old_text", "new_text", "statement", "to_check", "reason", "subject", "description"}
WRAPPED = Alignment(wrap_text=True, vertical="top")


def csv_file(rows: Rows) -> bytes:
    """With the byte-order mark that Excel needs to read accents."""
    written = io.StringIO()
    csv.writer(written).writerows([defused(cell) for cell in row] for row in rows)
    return written.getvalue().encode("utf-8-sig")


def workbook(sheets: Mapping[str, Rows]) -> bytes:
    book = Workbook(write_only=True)
    for name, rows in sheets.items():
        header = next(rows)
        rest = (part for row in rows for part in _continued(row))
        for number in count(1):
            first = list(islice(rest, 1))
            if number > 1 and not first:
                break
            sheet = book.create_sheet(name if number == 1 else f"{name} {number}")
            sheet.freeze_panes = "A2"
            for column, title in enumerate(header, 1):
                sheet.column_dimensions[get_column_letter(column)].width = _width(title, len(header))
            for line, row in enumerate(chain([header], first, islice(rest, MOST_ROWS - 1))):
                cells = [
                    WriteOnlyCell(sheet, xml_safe(each) if isinstance(each, str) else each) for each in row
                ]
                for cell in cells:
                    if isinstance(cell.value, str):
                        cell.data_type = "s"
                    if not line:
                        cell.font = Font(bold=True)
                    elif name != "Ratings":
                        cell.alignment = WRAPPED
                sheet.append(cells)
    written = io.BytesIO()
    book.save(written)
    return written.getvalue()


def _width(title: Cell, columns: int) -> int:
    if columns == 1:
        return 110
    return 50 if title in WIDE else 16


def _continued(row: list[Cell]) -> Iterator[list[Cell]]:
    """Text too long for a cell goes on in the rows below."""
    yield [cell[:LONGEST_CELL] if isinstance(cell, str) else cell for cell in row]
    longest = max(len(cell) if isinstance(cell, str) else 0 for cell in row)
    for start in range(LONGEST_CELL, longest, LONGEST_CELL):
        more = (cell[start : start + LONGEST_CELL] if isinstance(cell, str) else None for cell in row[1:])
        yield ["(continued)", *more]
