"""The memo for the chair, as a Word file that staff can go on editing. It has the same words as the PDF."""

from apps.exports.kinds.memo import memo_source
from apps.exports.making import ExportInputs
from apps.render.word import as_word


def make(inputs: ExportInputs) -> bytes:
    return as_word(memo_source(inputs), inputs.export.issued)
