"""What all the runs on a print found, and where the procedures disagree. No model is asked."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.core.cache import caches
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from apps.accuracy.card import AccuracyCard
from apps.amendments.amendment import Amendment
from apps.bills.models import Print
from apps.experiments.recurrence import AmendedPlace, FinishedRun, Variant, places_of
from apps.journal.models import Result, Status
from apps.procedures.interface import Outcome, Procedure
from apps.procedures.registry import PROCEDURES
from apps.runs.models import Run
from apps.runs.results import assurance

NEWEST_RUNS = 10  # runs of each procedure


class RunFindings(NamedTuple):
    """One finished run, with the sections that it amended and those that it left as they were."""

    run: Run
    outcome: Outcome

    @property
    def amendments(self) -> list[Amendment]:
        """Without those that the run itself set aside."""
        return [each for each in self.outcome.amendments if not each.set_aside]

    @property
    def amended(self) -> set[str]:
        return {each.alteration.section for each in self.amendments}

    @property
    def kept(self) -> frozenset[str]:
        """The sections in which it weighed a change, and made none."""
        return self.run.procedure.section_findings(self.outcome).weighed - self.amended


@dataclass
class ProcedureColumn:
    """One procedure's runs, the newest first."""

    procedure: Procedure[Any, Any]
    found: list[RunFindings]
    more: bool  # whether it has older runs, which are not shown

    @property
    def decisions(self) -> dict[str, int]:
        return dict(
            Counter(self.procedure.comparable_result(f.outcome).decision or "undecided" for f in self.found)
        )

    def runs_that(self, favour: bool) -> list[Run]:
        """Each run on an open question judges a draft of its own, so those are not compared."""
        shared = (each for each in self.found if not each.outcome.starting_text)
        return [
            each.run for each in shared if self.procedure.section_findings(each.outcome).favours is favour
        ]


class FindingsCell(NamedTuple):
    """What one procedure's runs did to one section."""

    column: ProcedureColumn
    amended: list[tuple[Run, int]]  # with the number of its first amendment there
    kept: list[Run]


class FindingsRow(NamedTuple):
    """One section, with what each procedure did to it."""

    key: str
    label: str
    cells: list[FindingsCell]

    @property
    def contested(self) -> bool:
        """One procedure amended it, and another weighed a change and always left it."""
        return any(c.amended for c in self.cells) and any(c.kept and not c.amended for c in self.cells)


class SharedWording(NamedTuple):
    """One wording of a change, and the procedures that arrived at it."""

    variant: Variant
    procedures: list[str]


class Findings:
    """The finished runs on a print, as a table of sections by procedures."""

    def __init__(self, print_: Print, runs: Sequence[Run]) -> None:
        self.print = print_
        results = dict(Result.objects.filter(job__in=[run.pk for run in runs]).values_list("job", "data"))
        self.columns = []
        for name, procedure in PROCEDURES.items():
            own_runs = [run for run in runs if run.procedure_name == name and run.pk in results]
            found = [
                RunFindings(run, procedure.outcome_type.model_validate(results[run.pk]))
                for run in own_runs[:NEWEST_RUNS]
            ]
            if found:
                self.columns.append(ProcedureColumn(procedure, found, more=len(own_runs) > NEWEST_RUNS))
        shown = [each for column in self.columns for each in column.found]
        self._on_the_print = [each for each in shown if not each.outcome.starting_text]

    @cached_property
    def split(self) -> list[tuple[ProcedureColumn, list[Run], list[Run]]]:
        """Each procedure's runs for the bill and against, if one procedure is for and another against."""
        sides = [(each, each.runs_that(True), each.runs_that(False)) for each in self.columns]
        supporting = [column for column, in_favour, _ in sides if in_favour]
        opposing = [column for column, _, against in sides if against]
        if not any(one is not other for one in supporting for other in opposing):
            return []
        return [(column, in_favour, against) for column, in_favour, against in sides if in_favour or against]

    @cached_property
    def rows(self) -> list[FindingsRow]:
        amended = defaultdict[tuple[str, str], list[tuple[Run, int]]](list)
        kept = defaultdict[tuple[str, str], list[Run]](list)
        for each in self._on_the_print:
            for key in each.amended:
                first = next(one for one in each.amendments if one.alteration.section == key)
                amended[key, each.run.procedure_name].append(
                    (each.run, each.outcome.amendments.index(first) + 1)
                )
            for key in each.kept:
                kept[key, each.run.procedure_name].append(each.run)
        sections = self.print.sections.filter(key__in={key for key, _ in (*amended, *kept)})
        rows = []
        for section in sections.defer("content", "text"):
            label = section.label
            if section.heading and section.heading not in label:
                label += f" {section.heading}"
            cells = []
            for column in self.columns:
                cell = (section.key, column.procedure.name)
                cells.append(FindingsCell(column, amended[cell], kept[cell]))
            rows.append(FindingsRow(section.key, label, cells))
        return rows

    @property
    def contested(self) -> list[FindingsRow]:
        return [row for row in self.rows if row.contested]

    @property
    def agreed(self) -> list[SharedWording]:
        """Changes that more than one procedure made in the same words."""
        return [each for place in self._places for each in place if len(each.procedures) > 1]

    @property
    def rivals(self) -> list[list[SharedWording]]:
        """Passages that several procedures changed, with no wording that they all share."""
        return [place for place in self._places if not _one_wording_for_all(place)]

    @cached_property
    def _places(self) -> list[list[SharedWording]]:
        titles = {str(each.run.pk): each.run.procedure.title for each in self._on_the_print}
        runs = {
            str(each.run.pk): FinishedRun(each.run.pk, each.outcome.amendments) for each in self._on_the_print
        }
        places = [list(_wordings(place, titles)) for place in places_of(runs)]
        return [wordings for wordings in places if wordings]


def _one_wording_for_all(wordings: list[SharedWording]) -> bool:
    procedures = {procedure for wording in wordings for procedure in wording.procedures}
    return any(len(wording.procedures) == len(procedures) for wording in wordings)


def _wordings(place: AmendedPlace, titles: dict[str, str]) -> Iterable[SharedWording]:
    for variant in place.variants:
        if standing := [each for each in variant.sightings if not each.amendment.set_aside]:
            yield SharedWording(Variant(standing), sorted({titles[each.run] for each in standing}))


def bill_page_context(print_: Print) -> dict[str, Any]:
    """A bill page's context. Arms change the conditions and forks copy answers, so both are left out."""
    finished = print_.runs.filter(job__status=Status.FINISHED, observation=None, job__forked_from=None)
    finished = finished.exclude(cell__arm__gt="").select_related("job")
    runs = [run for name in PROCEDURES for run in finished.filter(procedure_name=name)[: NEWEST_RUNS + 1]]
    runs = [run for run in runs if not run.job.recorded] or runs
    if not runs:
        return {}
    key = f"findings/{hash(tuple(run.pk for run in runs))}"  # a finished run never changes
    if (html := caches["process"].get(key)) is None:
        html = render_to_string("overview/findings.html", {"findings": Findings(print_, runs)})
        caches["process"].set(key, html, 3_600)
    return {
        "findings": SafeString(html),
        **assurance(print_.bill, AccuracyCard.of(*(run.job for run in runs))),
    }
