"""The comparative print: current law with what a bill would strike and insert, as printed or as amended."""

import hashlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

from django.template.loader import render_to_string

from apps.amendments.alteration import Alteration
from apps.bills.models import Print
from apps.exports.kinds import ExportKind
from apps.exports.models import Export
from apps.law.changes import SectionChange
from apps.law.effects import altered_sections
from apps.law.marked import LawLine, around, lines_of, touched_by
from apps.law.stored import law_of, laws_on_hand, place_of
from apps.law.summary import by_law, summed_up
from apps.render.pdf import PdfSource

SHORT_SECTION = 12  # lines, up to which a section is printed whole


class PrintedSection(NamedTuple):
    """One section of law as it is printed. None stands for unchanged text that is left out."""

    change: SectionChange
    rows: Sequence[LawLine | None]


def law_digest(print_: Print) -> str:
    """It changes whenever the law that a print is compared with does."""
    return hashlib.sha256(
        repr((place_of(print_), laws_on_hand(print_.bill.workspace_id))).encode()
    ).hexdigest()


def comparative_print(
    export: Export,
    print_: Print,
    typeset: Callable[[PdfSource], bytes],
    alterations: Sequence[Alteration] = (),
    amendments: Sequence[int] = (),
) -> bytes:
    """`amendments` has the numbers of those that the alterations make up."""
    law = law_of(print_)
    comparison = law.as_amended(altered_sections(law, alterations)) if alterations else law.comparison
    groups = by_law(comparison)
    title = f"Comparative print: {print_.title}"
    footer = (
        f"Comparative print {export.reference} · Made by rule from the law on hand, not checked by counsel."
    )
    context = {
        "title": title,
        "footer": footer,
        "export": export,
        "print": print_,
        "number": print_.bill.identity_in(print_).number,
        "amendments": amendments,
        "laws": [(summed_up(group, law.place), [_printed(each) for each in group]) for group in groups],
        "missing": [each for group in groups for each in group if each.is_missing],
        "unfinished": [each for group in groups for each in group if each.failures and not each.is_missing],
        "count": len(comparison.sections),
        "elsewhere": comparison.elsewhere,
    }
    source = PdfSource(
        html=render_to_string("exports/comparative_print.html", context),
        css=render_to_string("exports/memo.css"),
        plain_css=render_to_string("exports/plain.css"),
        title=title,
        footer=footer,
        paper=export.paper,
    )
    if export.kind == ExportKind.COMPARISON:
        return typeset(source)
    from apps.render.word import as_word  # slow to load

    return as_word(source, export.issued)


def _printed(change: SectionChange) -> PrintedSection:
    lines = lines_of(change.redline)
    if len(lines) <= SHORT_SECTION:
        return PrintedSection(change, lines)
    touched = touched_by(change, lines, {each.instruction for each in change.outcomes})
    return PrintedSection(change, around(lines, touched or lines[:1], 0))
