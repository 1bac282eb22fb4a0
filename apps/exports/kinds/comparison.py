"""The comparative print of the bill as a run's or a package's amendments would leave it."""

from apps.exports.comparative_print import comparative_print
from apps.exports.making import ExportInputs


def make(inputs: ExportInputs) -> bytes:
    bundle = inputs.bundle
    numbers = sorted(each.number for each in bundle.entries)
    return comparative_print(inputs.export, bundle.print, inputs.typeset, bundle.alterations, numbers)
