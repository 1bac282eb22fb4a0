"""An open question has no text to amend, so the mediator drafts one in a few clauses."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from pydantic import AfterValidator

from apps.amendments.draft import ENUMERATOR
from apps.amendments.words import has_letters
from apps.journal.interface import JobFailedError, Journal
from apps.llm.replies import Prose, form, list_of
from apps.procedures.shared.prompting import PROMPTS
from apps.reader.document import Passage, Section, Span


def _clause(text: str) -> str:
    number = ENUMERATOR.match(text)
    text = text[number.end() :] if number else text
    if not has_letters(text):
        raise ValueError("a clause has no words in it")
    return text


Clause = Annotated[Prose, AfterValidator(_clause)]
STARTING_TEXT = form("StartingText", clauses=list_of(Clause, 8, fewest=2, binding=True))


async def draft_starting_text(journal: Journal, question: str) -> list[str]:
    journal.emit("drafting", "stage", {"headline": "The mediator is drafting a starting text."})
    prompt = PROMPTS.render("starting_text", question=question)
    draft = await journal.ask("starting-text", prompt, STARTING_TEXT, tier="strong", tokens=700)
    if draft is None:
        raise JobFailedError("The mediator gave no usable starting text, so there was nothing to deliberate.")
    clauses = numbered(draft.clauses)
    journal.emit("starting-text", "starting_text", {"clauses": clauses})
    return clauses


def numbered(clauses: Iterable[str]) -> list[str]:
    return [f"({n}) {_clause(text)}" for n, text in enumerate(clauses, 1)]


def starting_section(clauses: Sequence[str]) -> Section:
    passages = (Passage(f"draft.{n}", f"({n})", 1, text, (Span(0),)) for n, text in enumerate(clauses, 1))
    return Section("draft", "unnumbered", None, "Text", None, Span(0), tuple(passages))
