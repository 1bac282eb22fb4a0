"""Where a filed amendment breaches the bill's brief.

Code sees a change to a locked section. The goal and the limits take a model, which is asked during a test.
"""

from typing import Any

from apps.amendments.anchors import PrintText
from apps.bills.models import Bill
from apps.bills.provisions import Provision, operative
from apps.desk.entries import DeskEntry
from apps.desk.models import Retest
from apps.journal.models import Status
from apps.procedures.settings import SettingError, Settings
from apps.procedures.shared.staff_brief import StaffBrief

RULES = ("purpose", "constraints")


def rules_of(bill: Bill) -> dict[str, Any]:
    """The parts of its brief that a model checks."""
    return {name: bill.brief[name] for name in RULES if bill.brief.get(name)}


class BriefCheck:
    """The brief as it now stands, with the newest finding on each amendment's present words."""

    def __init__(self, bill: Bill, text: PrintText) -> None:
        self._text = text
        self.has_rules = bool(rules_of(bill))
        self.problem = ""
        whole = [
            Provision(each.key, each.label, each, each.passages) for each in operative(text.sections.values())
        ]
        try:
            self._locked = StaffBrief(Settings(locked=bill.brief.get("locked", "")), whole).locked
        except SettingError as error:
            self._locked = set()
            self.problem = f"The brief's locked sections could not be checked. {error}"
        self._findings: dict[str, str] = {}  # by fingerprint; empty for no breach
        if self.has_rules:
            finished = Retest.objects.filter(
                print__bill=bill, item=None, package=None, job__status=Status.FINISHED
            )
            for retest in finished.reverse():
                if retest.brief == rules_of(bill):
                    self._findings |= retest.result.get("breaches", {})

    def of(self, entry: DeskEntry) -> tuple[list[str], bool]:
        """Its breaches, and whether it has yet to be checked against the rules."""
        changed = dict.fromkeys(
            each.section for each in entry.amendment.alterations if each.kind != "add_section"
        )
        found = [
            f"It changes {self._text.sections[key].label}, which is locked."
            for key in changed
            if key in self._locked
        ]
        if finding := self._findings.get(entry.fingerprint):
            found.append(f"A model finds: {finding}")
        return found, self.has_rules and entry.fingerprint not in self._findings
