"""Puts one question to one persona exactly as a consensus run would. The accuracy checks use only this."""

from apps.amendments.draft import Draft, DraftChange
from apps.journal.interface import Journal
from apps.personas.persona import Member
from apps.procedures.consensus.asking import PanelQuestions, reading_type
from apps.procedures.shared.opinion import Opinion
from apps.procedures.shared.working_text import WorkingText


async def rate_proposal(
    journal: Journal, key: str, working_text: WorkingText, change: DraftChange, member: Member
) -> Opinion | None:
    """Their rating of a proposed change to the text's first provision. None means no answer."""
    questions = PanelQuestions(journal, working_text, Draft.of(working_text.provisions[0]))
    prompt = questions.prompt("rate", member, first_reading=False, **questions.describe(change))
    return await journal.ask(key, prompt, Opinion)


async def first_reading(
    journal: Journal, key: str, working_text: WorkingText, member: Member
) -> Opinion | None:
    """Their rating of the text's first provision as it is printed. None means no answer."""
    draft = Draft.of(working_text.provisions[0])
    questions = PanelQuestions(journal, working_text, draft)
    prompt = questions.prompt("rate", member, first_reading=True, proposal="")
    return await journal.ask(key, prompt, reading_type(len(draft.live)))


async def worst_passage(journal: Journal, key: str, working_text: WorkingText, member: Member) -> str | None:
    """The passage that they name as worst for them in a first reading of the text's first provision.

    It is empty if they name none, and None if they give no answer.
    """
    reply = await first_reading(journal, key, working_text, member)
    if reply is None:
        return None
    tag = getattr(reply, "passage", None)
    return working_text.provisions[0].passages[int(tag[1:]) - 1].text if tag else ""
