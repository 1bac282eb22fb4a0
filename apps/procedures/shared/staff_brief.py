"""What staff have asked of the run: what to aim for, what to leave alone, and what no change may do."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import create_model

from apps.amendments.draft import Draft
from apps.amendments.quotations import QuotationChecker
from apps.bills.provisions import Provision
from apps.journal.interface import Journal
from apps.llm.replies import ReplyModel, Sentence, one_of
from apps.procedures.settings import SettingError, Settings, lines_in
from apps.procedures.shared.prompting import PROMPTS
from apps.procedures.shared.section_names import RANGE, bare, names_in
from apps.procedures.shared.showing import tagged_text, words_shown
from apps.procedures.shared.working_text import WorkingText, sources_of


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

    def __init__(self, settings: Settings, provisions: Sequence[Provision], pinned: str = "") -> None:
        self.locked = _named("locked", settings.locked, provisions)
        self.pinned = _named("pinned", pinned, provisions)
        if both := [each.section.label for each in provisions if each.key in self.locked & self.pinned]:
            raise SettingError("pinned", f"{both[0]} is both locked and pinned.")
        if self.locked and all(each.key in self.locked for each in provisions):
            raise SettingError("locked", "Every section is locked, so there is nothing to deliberate.")
        lines = lines_in(settings.constraints)
        if settings.purpose:
            lines.insert(0, f"Do not defeat the chair's goal: {settings.purpose}")
        self.rules = {f"R{number}": line for number, line in enumerate(lines, 1)}
        self.steering = steering_of(settings)
        if self.rules:
            self._reply = create_model(
                "Screening", __base__=Screening, breaches=(one_of(self.rules) | None, ...)
            )

    async def screen(
        self, journal: Journal, key: str, working_text: WorkingText, draft: Draft, proposal: str
    ) -> Screened:
        """With no answer the proposal stands, marked as unchecked: a failed call rules nothing out."""
        if not self.rules:
            return Screened()
        prompt = PROMPTS.render(
            "screen",
            shared=tagged_text(working_text, draft),
            sources=sources_of([draft.provision], working_text.background(draft.provision)),
            rules=self.rules,
            proposal=proposal,
        )
        reply = await journal.ask(key, prompt, self._reply, tier="strong")
        if reply is None or reply.breaches is None:
            return Screened(checked=reply is not None)
        checker = QuotationChecker([*words_shown(working_text, [draft]), proposal, *self.rules.values()])
        return Screened(f"It breaches “{self.rules[reply.breaches]}”. {checker.check(reply.reason)}")


def steering_of(settings: Settings) -> str:
    """The brief as those who draft are told it. Those who rate never are."""
    limits, support = lines_in(settings.constraints), lines_in(settings.support)
    return PROMPTS.part("steering", purpose=settings.purpose, limits=limits, support=support)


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
