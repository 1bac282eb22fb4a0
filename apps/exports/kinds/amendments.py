"""The amendments as CSV, one to a row."""

from apps.desk.bundle import Bundle
from apps.desk.entries import DeskEntry
from apps.exports.making import ExportInputs
from apps.tables.cells import Rows
from apps.tables.writing import csv_file

TEXT_COLUMNS = [
    "citation",
    "page",
    "printed_page",
    "line",
    "instruction",
    "old_text",
    "new_text",
    "statement",
    "verdict",
    "set_aside",
]
FIGURES = "gain low high paired asked gainers losers".split()  # noqa: SIM905


def make(inputs: ExportInputs) -> bytes:
    return csv_file(amendment_rows(inputs.bundle))


def amendment_rows(bundle: Bundle) -> Rows:
    yield ["number", *TEXT_COLUMNS, *FIGURES, "review", "origin", "to_check"]
    for entry in (*bundle.entries, *bundle.left_out):
        yield [
            entry.number,
            *(getattr(entry.amendment, name) for name in TEXT_COLUMNS),
            *(getattr(entry.amendment.confirmation, name, None) for name in FIGURES),
            entry.item.status if entry.item else "",
            _origin(entry),
            _to_check(entry),
        ]


def _origin(entry: DeskEntry) -> str:
    if not entry.run:
        return "Staff"
    return f"{entry.run}, changed since" if entry.edited else str(entry.run)


def _to_check(entry: DeskEntry) -> str:
    """The conforming changes that it may need, one to a line."""
    return "\n".join(
        f"{each.problem} {'; '.join(use.citation for use in each.uses)}." for each in entry.conforming_flags
    )
