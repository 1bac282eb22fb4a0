"""The issue or the bill becomes one scoped policy question."""

from dataclasses import replace
from typing import Any

from apps.amendments.quotations import QuotationChecker
from apps.bills.provisions import whole_text
from apps.journal.interface import JobFailedError
from apps.llm.fitting import in_parts
from apps.llm.marks import told
from apps.llm.replies import form, one_line, words
from apps.procedures.debate.context import DebateContext
from apps.procedures.debate.prompting import PROMPTS
from apps.procedures.debate.record import Proceedings
from apps.procedures.debate.settings import LONGEST_QUESTION, DebateSettings
from apps.procedures.interface import RunSetup
from apps.procedures.shared.structured_summary import StructuredSummary

FRAMING = form("Framing", policy_question=(words(LONGEST_QUESTION), ...))
LONGEST_TITLE = 200


async def frame(
    context: DebateContext, setup: RunSetup[DebateSettings], proceedings: Proceedings, notes: str
) -> DebateContext:
    """Returns the context with its question and its opening, and records who framed it."""
    journal, settings = context.journal, context.settings
    briefing = proceedings.briefing
    issue = "" if context.bill else whole_text(setup.sections)
    points = [f"Purpose: {told(briefing.purpose)}", *_points(context, briefing)] if briefing else []
    values: dict[str, Any] = {"title": setup.title if context.bill else "", "most": LONGEST_TITLE}
    question = one_line(settings.question)
    proceedings.framed_by = "staff"
    if not question:
        prompt = PROMPTS.render("framing", issue=issue, points=points, **values)
        reply: Any = await journal.ask("framing", prompt, FRAMING, tier="strong")
        question = reply.policy_question if reply else _unframed(issue)
        proceedings.framed_by = "model" if reply else "default"
        if settings.edit_question:
            journal.emit("framing/draft", "stage", {"question": question})
            reason = "It is waiting for you to edit or accept the question."
            edited = one_line(await journal.offer("framing/question", "question", reason) or "")
            if edited not in ("", question):
                question = edited
                proceedings.framed_by = "staff"
    if not question:
        raise JobFailedError(
            "The issue could not be framed. Start again, with a policy question of your own."
        )
    given = [setup.title, issue]
    if context.bill:
        given += context.bill.quotable(context.bill.provisions)
    # A model's own question must not vouch for a figure that it made up.
    if proceedings.framed_by == "staff":
        given.append(question)
    proceedings.question = QuotationChecker(given).check(question)
    journal.emit("framed", "stage", {"question": proceedings.question, "framed_by": proceedings.framed_by})
    shown = points[next(in_parts(points, context.sizes.bill_summary))]
    opening = PROMPTS.part(
        "framed", question=question, points=shown, left_out=len(points) - len(shown), **values
    )
    if context.bill:
        given += context.bill.letters.texts_on()
    return replace(context, question=question, opening=f"{notes}\n\n{opening}".strip(), given=[*given, notes])


def _points(context: DebateContext, briefing: StructuredSummary) -> list[str]:
    assert context.bill
    return [f"[{context.bill.tags[point.provision]}] {told(point.text)}" for point in briefing.points]


def _unframed(issue: str) -> str:
    if not issue:
        return "Should this bill pass, and with what changes?"
    return one_line(issue) if len(issue) <= LONGEST_QUESTION else ""
