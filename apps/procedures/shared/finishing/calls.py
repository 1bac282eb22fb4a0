"""The calls that finishing takes, for estimates. Lengths are in characters."""

import math
from typing import Any

from apps.procedures.interface import CallBatch, RunSetup
from apps.procedures.shared.finishing import counsel
from apps.procedures.shared.finishing.conforming import MOST_CONFORMING
from apps.procedures.shared.rating.calls import NOTE, RatingCalls
from apps.procedures.shared.rating.whole_bill import OVERVIEW_SHARE
from apps.procedures.shared.staff_brief import StaffBrief
from apps.procedures.shared.working_text import WorkingText

TASK = 1_800
REPLY = 500
STEPS = 4  # conforming, explaining, the gist and counsel


def finishing_calls(
    setup: RunSetup[Any], working_text: WorkingText, calls: RatingCalls, amendments: int, shared: int
) -> list[CallBatch]:
    """For at most so many amendments. `shared` is a provision's usual prompt."""
    bill = 0 if setup.kind == "question" else 1
    gist = CallBatch(bill, bill, 0, TASK + OVERVIEW_SHARE.room(setup.window) // 2, REPLY, tier="strong")
    if "strong" in setup.two_step_tiers:
        return [gist, calls.notes_on_changes(0, amendments)]
    calls_a_change = 2 if setup.settings.purpose or setup.settings.constraints else 1  # with its screening
    size = sum(len(each.whole) for each in working_text.provisions)
    room = counsel.TEXT_SHARE.room(setup.window)
    parts = min(math.ceil(size / room), counsel.MOST_CALLS) * bill
    # Provisions are not cut, so some parts are not full.
    most_parts = min(2 * parts + 1, counsel.MOST_CALLS, len(working_text.provisions)) * bill
    return [
        gist,
        CallBatch(0, amendments * MOST_CONFORMING * calls_a_change * bill, 0, TASK, REPLY, tier="strong"),
        CallBatch(0, amendments, shared + NOTE, TASK, REPLY, tier="strong"),
        CallBatch(parts, most_parts, 0, TASK + min(size, room), 3 * REPLY, tier="strong"),
    ]


def screening_calls(
    setup: RunSetup[Any], working_text: WorkingText, amendments: int, shared: int
) -> CallBatch:
    """Raises SettingError if the brief cannot apply to this text."""
    brief = StaffBrief(setup.settings, [] if setup.kind == "question" else working_text.provisions)
    return CallBatch(0, amendments if brief.rules else 0, shared, TASK, REPLY, tier="strong")


def rare_calls_of_conforming(setup: RunSetup[Any], amendments: int, raters: int) -> int:
    """Each change may bring another provision into a test, the package's test and the controls."""
    if "strong" in setup.two_step_tiers:
        return 0
    return amendments * MOST_CONFORMING * 4 * (raters + 2)
