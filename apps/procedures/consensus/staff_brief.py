"""What staff have asked of the run: what to leave alone, what to look at, and what no change may do."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import create_model

from apps.amendments.draft import DraftChange
from apps.bills.provisions import Provision
from apps.journal.interface import Journal
from apps.llm.replies import ReplyModel, Sentence, one_of
from apps.procedures.consensus.asking import PanelQuestions
from apps.procedures.consensus.section_names import RANGE, bare, names_in
from apps.procedures.consensus.settings import ConsensusSettings
from apps.procedures.settings import SettingError


# The rule that a proposal breaches, if any. A docstring would be sent to the model.
class Screening(ReplyModel):  # noqa: D101
    reason: Sentence
    breaches: str | None


class Screened(NamedTuple):
    """The result of checking one proposal against the staff's brief."""

    breach: str = ""
    checked: bool = True


class StaffBrief:
    """The staff's instructions: locked and pinned provisions, and rules that no change may breach."""

    def __init__(self, settings: ConsensusSettings, provisions: Sequence[Provision]) -> None:
        self.locked = _named("locked", settings.locked, provisions)
        self.pinned = _named("pinned", settings.pinned, provisions)
        if both := [each.section.label for each in provisions if each.key in self.locked & self.pinned]:
            raise SettingError("pinned", f"{both[0]} is both locked and pinned.")
        if self.locked and all(each.key in self.locked or each.section.kind == "back" for each in provisions):
            raise SettingError("locked", "Every section is locked, so there is nothing to deliberate.")
        lines = [line.strip() for line in settings.constraints.splitlines() if line.strip()]
        if settings.purpose:
            lines.insert(0, f"Do not defeat the bill's purpose: {settings.purpose}")
        self.rules = {f"R{number}": line for number, line in enumerate(lines, 1)}
        if self.rules:
            self._reply = create_model(
                "Screening", __base__=Screening, breaches=(one_of(self.rules) | None, ...)
            )

    async def screen(
        self, journal: Journal, key: str, questions: PanelQuestions, change: DraftChange
    ) -> Screened:
        """With no answer the proposal stands, marked as unchecked: a failed call rules nothing out."""
        if not self.rules:
            return Screened()
        prompt = questions.prompt("screen", None, rules=self.rules, **questions.describe(change))
        reply = await journal.ask(key, prompt, self._reply, tier="strong")
        if reply is None or reply.breaches is None:
            return Screened(checked=reply is not None)
        reason = questions.checker(change, *self.rules.values()).check(reply.reason)
        return Screened(f"It breaches “{self.rules[reply.breaches]}”. {reason}")


def _named(setting: str, names: str, provisions: Sequence[Provision]) -> set[str]:
    """A number that recurs in several divisions names them all."""
    keys = set()
    for name in names_in(names):
        found = _matching(name, provisions)
        if not found:
            raise SettingError(
                setting, f"This text has no section “{name}”. Give numbers as the outline does."
            )
        keys |= found
    return keys


def _matching(name: str, provisions: Sequence[Provision]) -> set[str]:
    def places(name: str) -> list[int]:
        wanted = {name.lower(), bare(name)} - {""}
        sections = enumerate(each.section for each in provisions)
        return [n for n, s in sections if wanted & {(s.number or "").lower(), s.label.lower(), s.key}]

    found = places(name)
    if not found:
        ends = [places(end) for end in RANGE.split(name)]
        if len(ends) == 2 and all(ends):
            found = list(range(ends[0][0], ends[1][-1] + 1))
    return {provisions[place].key for place in found}
