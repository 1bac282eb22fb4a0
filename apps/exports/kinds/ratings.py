"""Every rating that a persona gave, in the runs and in the re-tests, as CSV."""

from collections.abc import Iterator, Mapping

from apps.amendments.confirmation import PanelRatings
from apps.desk.bundle import Bundle
from apps.desk.models import Retest
from apps.exports.making import ExportInputs
from apps.procedures.interface import RawRating
from apps.runs.models import Run
from apps.tables.cells import Rows
from apps.tables.writing import csv_file


def make(inputs: ExportInputs) -> bytes:
    return csv_file(rating_rows(inputs.bundle))


def rating_rows(bundle: Bundle) -> Rows:
    yield ["source", "stage", "subject", "text", "rater", "persona", "rating", "answer", "reason"]
    for run in bundle.runs:
        outcome = run.procedure.outcome_type.model_validate(run.whole_result())
        yield from _with_names(run, run.procedure.ratings(outcome))
    scored = [(f"Amendment {entry.number}", entry.score) for entry in (*bundle.entries, *bundle.left_out)]
    if len(bundle.entries) > 1:
        scored.append(("The package", bundle.score))
    controlled = set()  # the tests of one panel share their controls
    for subject, score in scored:
        for test in score.tests:
            words = "as amended" if test.fingerprint == score.fingerprint else "as amended, in other words"
            for found in test.confirmation.panels:
                versions = [(subject, "as printed", found.before), (subject, words, found.after)]
                if found.controls and (test.source, found.controls.calls) not in controlled:
                    controlled.add((test.source, found.controls.calls))
                    versions.append(("Control", "as printed, a second time", found.controls.again))
                    versions.append(("Control", "with a plainly harmful change", found.controls.harmed))
                ratings = (each for version in versions for each in _confirming_ratings(found, *version))
                yield from _with_names(test.source, ratings)


def _confirming_ratings(
    panel: PanelRatings, subject: str, text: str, given: Mapping[str, float | None]
) -> Iterator[RawRating]:
    stage = "Confirmation, by stake" if panel.of_stakeholders else "Confirmation"
    for rater in panel.panel:
        rating = given.get(rater)
        row = RawRating(stage, subject, text, rater, rating)
        if rating is None:
            row = row._replace(answer="could not tell" if rater in given else "no answer")
        yield row


def _with_names(source: Run | Retest, ratings: Iterator[RawRating]) -> Rows:
    """Each rating's row, with its source first and the persona's name after the rater's id."""
    names = {member.id: member.name for member in source.members()}
    label = str(source)
    for each in ratings:
        yield [label, *each[:4], names[each.rater], *each[4:]]
