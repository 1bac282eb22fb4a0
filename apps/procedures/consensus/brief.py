"""What staff have asked of the run: what to leave alone, what to look at, and what no change may do."""

import re
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from pydantic import create_model

from apps.amendments.draft import Change
from apps.bills.provisions import Provision
from apps.journal.interface import Journal
from apps.llm.replies import ReplyModel, Sentence
from apps.procedures.consensus.asking import Floor
from apps.procedures.consensus.settings import ConsensusSettings
from apps.procedures.interface import SettingError


class Screening(ReplyModel):
    reason: Sentence
    breaches: str | None


class Screened(NamedTuple):
    breach: str = ""
    checked: bool = True


class Brief:
    def __init__(self, settings: ConsensusSettings, provisions: Sequence[Provision]) -> None:
        self.locked = _named("locked", settings.locked, provisions)
        self.pinned = _named("pinned", settings.pinned, provisions)
        if both := [each.section.label for each in provisions if each.key in self.locked & self.pinned]:
            raise SettingError("pinned", f"{both[0]} is both locked and pinned.")
        if provisions and len(self.locked) == len(provisions):
            raise SettingError("locked", "Every section is locked, so there is nothing to deliberate.")
        purpose = [f"Do not defeat the bill's purpose: {settings.purpose}"] * bool(settings.purpose)
        lines = [*purpose, *filter(None, map(str.strip, settings.constraints.splitlines()))]
        self.rules = {f"R{number}": line for number, line in enumerate(lines, 1)}
        one_of: Any = Literal
        if self.rules:
            self._reply = create_model(
                "Screening", __base__=Screening, breaches=(one_of[tuple(self.rules)] | None, ...)
            )

    async def screen(self, journal: Journal, key: str, floor: Floor, change: Change) -> Screened:
        """With no answer the proposal stands, marked as unchecked: a failed call rules nothing out."""
        if not self.rules:
            return Screened()
        prompt = floor.prompt("screen", rules=self.rules, **floor.describe(change))
        reply = await journal.ask(key, prompt, self._reply, tier="strong")
        if reply is None or reply.breaches is None:
            return Screened(checked=reply is not None)
        reason = floor.quotable(change, *self.rules.values()).check(reply.reason)
        return Screened(f"It breaches “{self.rules[reply.breaches]}”. {reason}")


def _named(setting: str, names: str, provisions: Sequence[Provision]) -> set[str]:
    """A number that recurs in several divisions names them all."""
    keys = set()
    for name in filter(None, (name.strip() for name in re.split(r"[,;\n]", names))):
        found = {
            each.key
            for each in provisions
            if name.lower()
            in ((each.section.number or "").lower(), each.section.label.lower(), each.section.key)
        }
        if not found:
            raise SettingError(
                setting, f"This text has no section “{name}”. Give numbers as the outline does."
            )
        keys |= found
    return keys
