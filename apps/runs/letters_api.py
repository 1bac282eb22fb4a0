"""The API for setting a run beside the real letters."""

from typing import Any

from apps.accounts.rest.resources import endpoint
from apps.accounts.rest.shapes import Shape, Typed
from apps.amendments.amendment import alterations_kept
from apps.letters.comparison import Compared
from apps.letters.tally import Tally
from apps.procedures.letters import Letters
from apps.runs.api import Runs
from apps.runs.letters import beside_the_letters


class RunLettersSerializer(Shape):
    """The real letters that a run was given, and how its panel compares with the letters as they are now."""

    given = Typed(Letters)
    compared = Typed(list[Compared], help_text="A row for each section that letters speak of.")


class RunLettersViewSet(Runs):
    """A run and the real letters on its bill."""

    @endpoint("get", RunLettersSerializer)
    def letters(self) -> dict[str, Any]:
        """Until the run has finished, its panel has no view."""
        run = self.row
        amended = {each.section for each in alterations_kept(run.outcome.amendments if run.outcome else ())}
        return {"given": run.letters, "compared": beside_the_letters(Tally(run.print), [run], amended)}
