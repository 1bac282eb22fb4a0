import csv
import io

import openpyxl

from apps.personas.importing.interface import ImportOptions
from apps.personas.importing.reader import read_pool
from apps.tables.grids import NamedBytes


def as_csv(rows, delimiter=",", encoding="utf-8", **style):
    written = io.StringIO()
    csv.writer(written, delimiter=delimiter, **style).writerows(rows)
    return written.getvalue().encode(encoding)


def as_xlsx(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    written = io.BytesIO()
    book.save(written)
    return written.getvalue()


def imported(*contents, name="people.csv", **options):
    return read_pool(
        [each if isinstance(each, NamedBytes) else NamedBytes(name, each) for each in contents],
        ImportOptions(**options),
    )
