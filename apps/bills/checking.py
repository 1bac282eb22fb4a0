"""What is kept of the check on a reading: the reader's doubts, and staff's corrections."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter

from apps.reader.document import Doubt, Rival


@dataclass(frozen=True, slots=True)
class RaisedDoubt(Doubt):
    """A doubt about a print, and who has said that the reading is right all the same."""

    settled_by: str = ""
    settled_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Correction:
    """One change that staff made to a reading."""

    action: str  # as the API names it, such as "merge"
    text: str  # such as "Merged section 4 into section 3."
    by: str
    at: datetime


DOUBTS = TypeAdapter(list[RaisedDoubt])
CORRECTIONS = TypeAdapter(list[Correction])
RIVALS = TypeAdapter(list[Rival])
RIVAL = "rival"  # the action of choosing another reading


def raised(doubt: Doubt) -> RaisedDoubt:
    return RaisedDoubt(doubt.text, doubt.section, doubt.page)
