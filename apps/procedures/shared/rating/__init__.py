"""How a persona's rating is obtained. Every procedure asks through `raters_for`."""

from apps.journal.interface import Journal
from apps.procedures.shared.rating.direct import DirectRaters
from apps.procedures.shared.rating.interface import Raters
from apps.procedures.shared.rating.two_step import TwoStepRaters
from apps.procedures.shared.working_text import WorkingText


def raters_for(journal: Journal, working_text: WorkingText) -> Raters:
    """Make one for a whole job, since it remembers the notes and placements that it has asked for."""
    if "cheap" in journal.two_step_tiers:
        return TwoStepRaters(journal, working_text)
    return DirectRaters(journal, working_text)
