"""The kinds of export: the table below, and beside it one module for each, named like its row.

To add one, add a row and a module with `make(inputs: ExportInputs) -> bytes`, and run `makemigrations`.
The form and the API then offer it.
"""

from django.db import models


class ExportKind(models.TextChoices):
    """A file that staff can order: the end of its name, and what the form calls it."""

    MEMO = "memo.pdf", "Memo (PDF)"
    WORD_MEMO = "memo.docx", "Memo (Word)"
    SHEET = "amendment-sheet.pdf", "Amendment sheet for counsel (PDF)"
    WORD = "tracked-changes.docx", "The bill with tracked changes (Word)"
    COMPARISON = "comparative-print.pdf", "Comparative print of current law (PDF)"
    WORD_COMPARISON = "comparative-print.docx", "Comparative print of current law (Word)"
    WORKBOOK = "workbook.xlsx", "Amendments and raw ratings (Excel)"
    AMENDMENTS = "amendments.csv", "Amendments (CSV)"
    RATINGS = "ratings.csv", "Raw ratings (CSV)"
    JSON = "data.json", "Everything (JSON)"


MEMOS = (ExportKind.MEMO, ExportKind.WORD_MEMO)
# These can also be made of a print alone, with no amendments.
COMPARISONS = (ExportKind.COMPARISON, ExportKind.WORD_COMPARISON)
