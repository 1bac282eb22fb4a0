"""Runs' simulated panels beside the real letters, for the memo and the API."""

from collections.abc import Collection, Sequence

from apps.letters.carrying import carried
from apps.letters.comparison import Compared, compared
from apps.letters.tally import Tally
from apps.runs.models import Run


def beside_the_letters(tally: Tally, runs: Sequence[Run], amended: Collection[str]) -> list[Compared]:
    """On each section, it is the first run that gave a view of these very words that speaks."""
    views = {}
    for run in reversed(runs):
        had_letters = bool(run.letters.sections)
        for key, view in (run.procedure.panel_views(run.outcome) if run.outcome else {}).items():
            place = carried(key, run.print_id, tally.print.pk)
            if place and not place.reworded:
                views[place.key] = view._replace(after_letters=view.after_letters and had_letters)
    return compared(tally.sections, views, amended)
