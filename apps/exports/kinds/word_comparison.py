"""The comparative print as a Word file. It has the same words as the PDF."""

from apps.exports.kinds import comparison

make = comparison.make
