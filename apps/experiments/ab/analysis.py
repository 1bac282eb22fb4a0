"""What an experiment found: each arm against the baseline, on every measure that applies."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple

from apps.debate_quality.measures import DETAIL, OUTCOMES, QUALITY, QualityMeasure
from apps.debate_quality.models import QualityMeasurement
from apps.experiments.ab.progress import Progress, ProgressCell
from apps.experiments.ab.snapshot import ArmSnapshot
from apps.experiments.ab.statistics import Effect, effects
from apps.render.charts import Bar, forest_chart
from apps.tables.cells import Rows

TESTED = (*QUALITY, *OUTCOMES)


class NoComparison(NamedTuple):
    """Why the arms could not be compared, as the page says it."""

    headline: str
    cause: str


TOO_FEW_FINISHED = NoComparison(
    "Too few runs finished to compare the arms", "It takes two pairs in which both runs finished."
)
TOO_FEW_MEASURED = NoComparison(
    "Too few runs had anything to measure",
    "It takes two pairs in which both runs had a debate, or tested or voted on something.",
)
NOTHING_TO_MEASURE = NoComparison(
    "These runs had nothing to measure",
    "None had a debate, or tested or voted on anything. Seat confirmers, or choose a procedure that debates.",
)


class ArmEffect(NamedTuple):
    """How one arm differs from the baseline on one measure, in words."""

    arm: ArmSnapshot
    measure: QualityMeasure
    effect: Effect

    @property
    def difference(self) -> str:
        mean, low, high = (self.measure.shown(each, sign=True) for each in self.effect[:3])
        # With no spread there is no interval, and no certainty either.
        if self.effect.low == self.effect.high:
            return f"{mean} in every pair"
        return f"{mean} ({low} to {high})"

    @property
    def verdict(self) -> str:
        effect = self.effect
        if not effect.found and not effect.detectable:
            return "No detectable difference: too few pairs to show one"
        if not effect.found:
            return "No detectable difference"
        reach = "on these bills, and likely on others like them" if effect.general else "on these bills"
        verdict = f"{'Higher' if effect.mean > 0 else 'Lower'}, {reach}"
        return f"{verdict}, by chance alone" if self.arm.noise else verdict


class MeasureChart(NamedTuple):
    """Every arm's effect on one measure, with its chart."""

    measure: QualityMeasure
    baseline: str
    rows: list[ArmEffect]

    @property
    def chart(self) -> str:
        scale = self.measure.scale
        bars = [
            Bar(r.arm.name, r.effect.mean * scale, (r.effect.low * scale, r.effect.high * scale))
            for r in self.rows
        ]
        unit = ", in points" if scale > 1 else ""
        return forest_chart(
            bars, [row.effect.found for row in self.rows], x=f"Difference from the baseline{unit}"
        )


class ArmSummary(NamedTuple):
    """One arm's row in the table of results."""

    arm: ArmSnapshot
    runs: int
    means: list[str]
    flips: list[tuple[ProgressCell, ProgressCell]]
    decided: int  # pairs in which both reached a decision
    missing: str  # the share of calls
    undecided: int  # runs that left something so
    calls: int
    cost: float


class Analysis:
    """The results of an experiment that has ended, as its page, report and CSV show them."""

    def __init__(self, progress: Progress) -> None:
        self._progress, self._arms = progress, progress.arms
        self._cells: list[dict[tuple[Hashable, int], ProgressCell]] = [{} for _ in self._arms]
        for cell in (each for each in progress.cells if each.measured):
            row = cell.observation
            self._cells[row.arm][row.run.print_id, row.repeat] = cell
        self.measures = [
            m for m in TESTED if any(self._value(cell, m) is not None for cell in progress.cells)
        ]

    @cached_property
    def panels(self) -> list[MeasureChart]:
        comparisons = {
            (m, arm): self._differences(m, arm) for m in self.measures for arm in range(1, len(self._arms))
        }
        found = effects(comparisons)
        rows = [ArmEffect(self._arms[arm], measure, effect) for (measure, arm), effect in found.items()]
        panels = (
            MeasureChart(m, self._mean(m, 0), [row for row in rows if row.measure == m])
            for m in self.measures
        )
        return [panel for panel in panels if panel.rows]

    @property
    def findings(self) -> list[ArmEffect]:
        return [row for panel in self.panels for row in panel.rows if row.effect.found]

    @property
    def comparisons(self) -> int:
        return sum(len(panel.rows) for panel in self.panels)

    @property
    def no_comparison(self) -> NoComparison | None:
        """Why the arms could not be compared on any measure, if they could not."""
        if self.panels:
            return None
        if all(len(list(self._pairs(arm))) < 2 for arm in range(1, len(self._arms))):
            return TOO_FEW_FINISHED
        return TOO_FEW_MEASURED if self.measures else NOTHING_TO_MEASURE

    @property
    def too_few(self) -> bool:
        return not any(row.effect.detectable for panel in self.panels for row in panel.rows)

    @cached_property
    def summaries(self) -> list[ArmSummary]:
        return [self._summary(arm) for arm in range(len(self._arms))]

    def _summary(self, arm: int) -> ArmSummary:
        cells = self._cells[arm].values()
        jobs = [cell.observation.run.job for cell in cells]
        decided = [pair for _, pair in self._pairs(arm) if all(_decision(each) for each in pair)]
        failed = sum(job.failed for job in jobs)
        asked = failed + sum(job.answered for job in jobs)
        return ArmSummary(
            arm=self._arms[arm],
            runs=len(cells),
            means=[self._mean(measure, arm) for measure in self.measures],
            flips=[(base, own) for base, own in decided if _decision(base) != _decision(own)],
            decided=len(decided) if arm else 0,  # the baseline is not paired with itself
            missing=f"{failed / asked:.1%}" if failed else "",
            undecided=sum(1 for cell in cells if cell.measured and cell.measured.values.get("undecided")),
            calls=round(fmean(job.sent for job in jobs)) if jobs else 0,
            cost=fmean(job.spent for job in jobs) if jobs else 0.0,
        )

    @property
    def real(self) -> list[tuple[QualityMeasurement, list[str]]]:
        """The workspace's transcripts, on the same measures."""
        if QUALITY[0] not in self.measures:
            return []
        workspace = self._progress.experiment.workspace
        taken = QualityMeasurement.objects.filter(transcript__workspace=workspace, taken=True)
        rows = taken.select_related("transcript").defer("transcript__said")
        return [(row, [m.shown(row.value(m.key, self.embedded_by)) for m in self.measures]) for row in rows]

    @property
    def problems(self) -> list[str]:
        measured = (cell.measured for cell in self._progress.cells if cell.measured)
        return list(dict.fromkeys(each.problem for each in measured if each.problem))

    @property
    def languages_differ(self) -> bool:
        return any({"language", "chamber"} & arm.mechanics.keys() for arm in self._arms)

    @cached_property
    def embedded_by(self) -> str:
        """The embedding model whose figures count: the one that measured the most runs."""
        models = Counter(sorted(self._embedding_models()))
        return models.most_common(1)[0][0] if models else ""

    @property
    def embedded_otherwise(self) -> int:
        """How many runs another model measured."""
        return sum(model != self.embedded_by for model in self._embedding_models())

    def _embedding_models(self) -> list[str]:
        measured = (cell.measured for cell in self._progress.cells if cell.measured)
        return [each.embedded_by for each in measured if each.embedded_by]

    def table(self) -> Rows:
        """Every run, finished or not, and even if a rerun replaced it."""
        measures = (*TESTED, *DETAIL)
        yield [
            "bill",
            "arm",
            "arm_changes",
            "repeat",
            "seed",
            "run",
            "status",
            "reruns",
            "decision",
            *(f"{m.key}_accepted" if m in OUTCOMES else m.key for m in measures),
            "undecided",
            "failed_calls",
            "calls",
            "cost",
        ]
        for cell in (*self._progress.cells, *self._progress.replaced):
            row, job = cell.observation, cell.observation.run.job
            arm, values = self._arms[row.arm], [self._value(cell, each) for each in measures]
            about: list[Any] = [
                row.run.title,
                arm.name,
                arm.nature,
                row.repeat + 1,
                job.seed,
                str(job.pk),
                cell.state,
                row.reruns,
            ]
            yield [
                *about,
                _decision(cell),
                *values,
                cell.measured.values.get("undecided") if cell.measured else None,
                job.failed,
                job.sent,
                job.cost,
            ]

    def _pairs(self, arm: int) -> Iterator[tuple[Hashable, tuple[ProgressCell, ProgressCell]]]:
        baseline = self._cells[0]
        return ((key[0], (baseline[key], cell)) for key, cell in self._cells[arm].items() if key in baseline)

    def _differences(self, measure: QualityMeasure, arm: int) -> dict[Hashable, list[float]]:
        found = defaultdict(list)
        for bill, pair in self._pairs(arm):
            base, own = (self._value(cell, measure) for cell in pair)
            if base is not None and own is not None:
                found[bill].append(own - base)
        return found

    def _value(self, cell: ProgressCell, measure: QualityMeasure) -> float | None:
        return cell.measured.value(measure.key, self.embedded_by) if cell.measured else None

    def _mean(self, measure: QualityMeasure, arm: int) -> str:
        values = [
            value for cell in self._cells[arm].values() if (value := self._value(cell, measure)) is not None
        ]
        return measure.shown(fmean(values) if values else None)


def _decision(cell: ProgressCell) -> str:
    return cell.measured.decision if cell.measured else ""
