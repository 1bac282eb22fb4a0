"""The least that a procedure can be. The architecture page points here."""

from pathlib import Path

from apps.journal.interface import together
from apps.llm.prompts import Prompts
from apps.llm.replies import form
from apps.procedures.interface import CallBatch, ComparableResult, Estimate, Outcome, Procedure
from apps.procedures.settings import Settings
from apps.procedures.shared.working_text import matter_of

PROMPTS = Prompts(Path(__file__).parent)
Hand = form("Hand", raised=(bool, ...))


class StrawOutcome(Outcome):
    hands: dict[str, bool]


class Straw(Procedure[Settings, StrawOutcome]):
    name = "straw"
    title = "Show of hands"
    settings_type = Settings
    outcome_type = StrawOutcome

    def estimate(self, setup):
        calls = CallBatch(len(setup.members), len(setup.members), shared=0, task=400, reply=20)
        return Estimate([calls], 1, 1, sent="The title, and each persona's description.")

    async def run(self, journal, setup):
        matter = await matter_of(journal, setup)
        journal.emit("asking", "stage", {"headline": "Hands are going up."})
        replies = await together(
            journal.ask(each.id, PROMPTS.render("hand", speaker=each.id, who=each, title=setup.title), Hand)
            for each in setup.members
        )
        hands = {each.id: reply.raised for each, reply in zip(setup.members, replies, strict=True) if reply}
        return StrawOutcome(
            coverage=matter.coverage(()),
            amendments=[],
            undecided=[],
            notices=[],
            finding=f"{sum(hands.values())} of {len(hands)} raised a hand.",
            hands=hands,
        )

    def summing(self, outcome):
        return ComparableResult("for" if 2 * sum(outcome.hands.values()) > len(outcome.hands) else "against")
