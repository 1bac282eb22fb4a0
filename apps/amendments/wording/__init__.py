"""One edit, worded as each chamber's clerks would."""

from collections.abc import Sequence

from apps.amendments.wording.chamber import Chamber
from apps.amendments.wording.uk import UnitedKingdom
from apps.amendments.wording.us_house import UsHouse
from apps.bills.reading.document import Section


def guess_chamber(sections: Sequence[Section]) -> Chamber:
    return UnitedKingdom() if any(section.label.startswith("Clause ") for section in sections) else UsHouse()
