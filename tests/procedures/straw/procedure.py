"""The least that a procedure can be. The architecture page points here."""

from pathlib import Path

from apps.journal.interface import together
from apps.llm.prompts import Prompts
from apps.llm.replies import form
from apps.procedures.interface import CallBatch, ComparableResult, Estimate, Outcome, Procedure
from apps.procedures.settings import Settings
from apps.procedures.shared.working_text import working_text_of

PROMPTS = Prompts(Path(__file__).parent)
Hand = form("Hand", raised=(bool, ...))


class StrawOutcome(Outcome):
    """What every result has, and whether each persona who answered raised a hand."""

    hands: dict[str, bool]


class Straw(Procedure[Settings, StrawOutcome]):
    """A procedure that asks each persona one question. These three methods are all that one must have."""

    name = "straw"
    title = "Show of hands"
    settings_type = Settings
    outcome_type = StrawOutcome

    def estimate(self, setup):
        calls = CallBatch(len(setup.members), len(setup.members), shared=0, task=400, reply=20)
        return Estimate(
            [calls], fewest_steps=1, most_steps=1, sent="The title, and each persona's description."
        )

    async def run(self, journal, setup):
        working_text = await working_text_of(journal, setup)
        journal.emit("asking", "stage", {"headline": "Hands are going up."})

        async def ask(member):
            prompt = PROMPTS.render("hand", speaker=member.id, who=member, title=setup.title)
            return await journal.ask(member.id, prompt, Hand)

        replies = await together(ask(member) for member in setup.members)
        # A failed call gives None, and counts neither for nor against.
        hands = {each.id: reply.raised for each, reply in zip(setup.members, replies, strict=True) if reply}
        return StrawOutcome(
            coverage=working_text.coverage(examined=()),
            amendments=[],
            undecided=[],
            notices=[],
            finding=f"{sum(hands.values())} of {len(hands)} raised a hand.",
            hands=hands,
        )

    def comparable_result(self, outcome):
        raised = sum(outcome.hands.values())
        return ComparableResult("for" if raised > len(outcome.hands) / 2 else "against")
