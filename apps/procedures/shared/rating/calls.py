"""The calls that notes and ratings take, for estimates. Lengths are in characters."""

from collections.abc import Iterable
from statistics import fmean

from apps.amendments.draft import Draft
from apps.bills.provisions import Provision
from apps.journal.interface import Tier
from apps.law.extracts import LawExtracts
from apps.procedures.interface import CallBatch
from apps.procedures.shared.impact.law_rules import rules_of
from apps.procedures.shared.impact.note import MOST_EFFECTS
from apps.procedures.shared.impact.stepwise import CALLS_FOR_A_RULE, EFFECTS_OF_A_RULE

NOTE = 800  # a capable model's, both as it is written and as raters are shown it
NOTE_TASK = 1_800
RULE_PROMPT, RULE_REPLY = 1_500, 170  # the mean of a rule's calls
PLACING_PROMPT, PLACING_REPLY = 900, 20
RULES_IN_A_DRAFT = 6  # the most clauses that answer an open question, whose text is not yet known


class RatingCalls:
    """Turns counts of notes and ratings into batches of calls, for the way in which each model is asked."""

    def __init__(
        self,
        two_step_tiers: Iterable[Tier],
        provisions: Iterable[Provision],
        shared: int,
        law: LawExtracts | None = None,
    ) -> None:
        """`provisions` is empty for a text not yet drafted. `shared` is a provision's usual prompt."""
        tiers = set(two_step_tiers)
        self.in_two_steps = "cheap" in tiers
        self._rule_by_rule = "strong" in tiers
        self._shared = shared
        self._rules = [1]  # calls for each provision's note
        if self._rule_by_rule:
            drafts = [Draft.of(each) for each in provisions]
            self._rules = [len(rules_of(each, law or LawExtracts())) for each in drafts] or [RULES_IN_A_DRAFT]
        self._groups_a_call = EFFECTS_OF_A_RULE if self._rule_by_rule else MOST_EFFECTS
        self._notes_a_change = 2 if self.in_two_steps else 1  # the second is on undoing it

    def notes_on_all(self, count: int) -> CallBatch:
        """On each of the `count` provisions, as printed."""
        calls = sum(self._rules) if self._rule_by_rule else count
        return self._notes(calls, calls)

    def notes_on_changes(self, fewest: int, most: int) -> CallBatch:
        """Each on one passage."""
        return self._notes(fewest, most * self._notes_a_change)

    def most_groups(self, provisions: int) -> int:
        """That the notes on all the provisions can name."""
        return (sum(self._rules) if self._rule_by_rule else provisions) * self._groups_a_call

    def notes_on_texts(self, most: int) -> CallBatch:
        """Each on some provision, as printed or amended."""
        return self._notes(0, most * self._usual_rules)

    def ratings(self, direct: CallBatch, *, of_changes: bool = False) -> CallBatch:
        """`direct` is what a capable model would be asked, without the note that it is also shown."""
        if not self.in_two_steps:
            return direct._replace(
                shared=direct.shared + NOTE, task=direct.task + (NOTE if of_changes else 0)
            )
        groups = self._groups_a_call * (self._notes_a_change if of_changes else self._usual_rules)
        return self.placings(direct.most * groups)._replace(fewest=direct.fewest)

    def placings(self, most: int) -> CallBatch:
        return CallBatch(0, most, 0, PLACING_PROMPT, PLACING_REPLY)

    def rare_calls(self, notes: int, ratings: int, changes: int) -> int:
        """Beyond the batches, if every text is the one with the most rules, and has `changes` more."""
        if not self.in_two_steps:
            return notes * CALLS_FOR_A_RULE * (max(self._rules) + changes - 1) if self._rule_by_rule else 0
        # An amended text has notes on the print, on additions, on rewordings, and two on undoing.
        further = max(self._rules) + 2 * changes - 1 if self._rule_by_rule else 4
        return (notes * CALLS_FOR_A_RULE + ratings * self._groups_a_call) * further

    @property
    def _usual_rules(self) -> int:
        return max(round(fmean(self._rules)), 1)

    def _notes(self, fewest: int, most: int) -> CallBatch:
        if self._rule_by_rule:
            return CallBatch(fewest, most * CALLS_FOR_A_RULE, 0, RULE_PROMPT, RULE_REPLY, tier="strong")
        return CallBatch(fewest, most, self._shared, NOTE_TASK, NOTE, tier="strong")
