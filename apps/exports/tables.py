"""Amendments and ratings as rows, the first of which is the header."""

from collections.abc import Iterator

from apps.amendments.confirmation import Confirmation
from apps.desk.bundle import Bundle
from apps.desk.entries import PanelTest
from apps.desk.models import Retest
from apps.procedures.interface import RawRating
from apps.runs.models import Run
from apps.runs.results import SIMULATED, cautions
from apps.tables.cells import Rows

WORDING = "citation page printed_page line instruction old_text new_text statement verdict set_aside".split()  # noqa: SIM905
FIGURES = "gain low high paired asked gainers losers".split()  # noqa: SIM905


def amendments(bundle: Bundle) -> Rows:
    yield ["number", *WORDING, *FIGURES, "review", "origin", "to_check"]
    for entry in (*bundle.entries, *bundle.left_out):
        yield [
            entry.number,
            *(getattr(entry.amendment, name) for name in WORDING),
            *(getattr(entry.amendment.confirmation, name, None) for name in FIGURES),
            entry.item.status if entry.item else "",
            f"{entry.run}{', changed since' * entry.edited}" if entry.run else "Staff",
            "\n".join(
                f"{each.problem} {'; '.join(use.citation for use in each.uses)}."
                for each in entry.disturbances
            ),
        ]


def ratings(bundle: Bundle) -> Rows:
    yield ["source", "stage", "subject", "text", "rater", "persona", "rating", "answer", "reason"]
    for run in bundle.runs:
        yield from _named(
            run, run.procedure.ratings(run.procedure.outcome_type.model_validate(run.whole_result()))
        )
    scored = [(f"Amendment {entry.number}", entry.score) for entry in (*bundle.entries, *bundle.left_out)]
    for subject, score in scored + [("The package", bundle.score)] * (len(bundle.entries) > 1):
        for test in score.tests:
            words = "as amended" if test.fingerprint == score.fingerprint else "as amended, in other words"
            yield from _named(test.source, _confirmers(test, subject, words))


def about(bundle: Bundle) -> Rows:
    yield [bundle.print.title]
    yield [f"{bundle.subject}, on the print {bundle.print.file_name}, worded for the {bundle.style.title}."]
    for caution in (SIMULATED, *cautions(bundle.print.bill, bundle.card), *bundle.card.lines):
        yield [caution]
    yield ["Ratings run from −1 to +1. A gain is the mean difference in them, with its 95% interval."]
    for scale in sorted({run.procedure.scale for run in bundle.runs} - {""}):
        yield [scale]


def _confirmers(test: PanelTest, subject: str, words: str) -> Iterator[RawRating]:
    found: Confirmation = test.confirmation
    for text, given in (("as printed", found.before), (words, found.after)):
        for rater in found.panel:
            rating = given.get(rater)
            row = RawRating("Confirmation", subject, text, rater, rating)
            yield (
                row
                if rating is not None
                else row._replace(answer="could not tell" if rater in given else "no answer")
            )


def _named(source: Run | Retest, found: Iterator[RawRating]) -> Rows:
    names, label = {member.id: member.name for member in source.pool.members()}, str(source)
    for each in found:
        yield [label, *each[:4], names[each.rater], *each[4:]]
