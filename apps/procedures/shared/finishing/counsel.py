"""One pass as legislative counsel. It raises questions, each tied to a passage, and answers none."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice
from typing import Any

from apps.amendments.amendment import Amendment, alterations_kept
from apps.amendments.counsel import Concern, CounselPass, CounselQuestion
from apps.amendments.draft import Draft
from apps.amendments.net_changes import drafts_with
from apps.amendments.print_marks import inline, line_pieces
from apps.amendments.quotations import QuotationChecker
from apps.bills.provisions import cite
from apps.journal.interface import together
from apps.llm.replies import ONE_QUESTION, form, list_of, tags, words
from apps.procedures.shared.prompting import PROMPTS
from apps.procedures.shared.rating.interface import Raters
from apps.procedures.shared.room import WindowShare
from apps.procedures.shared.working_text import sources_of

TEXT_SHARE = WindowShare(Fraction(3, 8), most=40_000)
MOST_CALLS = 6  # so a long bill has its amended and weightiest provisions read, and the result says so
MOST_QUESTIONS = 6  # from one call
TOKENS = 900
TAG_LENGTH = 8


async def counsel_pass(raters: Raters, amendments: Sequence[Amendment], window: int) -> CounselPass | None:
    """Of the text as the amendments would leave it. None for a small model, which would invent the law."""
    if "strong" in raters.journal.two_step_tiers:
        return None
    provisions = raters.working_text.provisions
    amended = {each.provision.key: each for each in drafts_with(provisions, alterations_kept(amendments))}
    weights = {note.provision: note.weight for note in await raters.notes.on_every_provision()}
    ranked = sorted(provisions, key=lambda each: (each.key not in amended, -weights.get(each.key, 0)))
    drafts = (amended.get(each.key) or Draft.of(each) for each in ranked)
    position = {each.key: place for place, each in enumerate(provisions)}
    parts = [
        sorted(part, key=lambda draft: position[draft.provision.key])
        for part in islice(_packed(drafts, TEXT_SHARE.room(window)), MOST_CALLS)
    ]
    found = await together(_read(raters, f"counsel/{number}", part) for number, part in enumerate(parts, 1))
    return CounselPass(
        questions=[question for questions in found for question in questions or ()],
        read=sum(len(part) for part, questions in zip(parts, found, strict=True) if questions is not None),
        provisions=len(provisions),
    )


def _packed(drafts: Iterator[Draft], room: int) -> Iterator[list[Draft]]:
    part: list[Draft] = []
    used = 0
    for draft in drafts:
        size = sum(len(inline(line_pieces(draft, line))) + TAG_LENGTH for line in draft.live)
        if part and used + size > room:
            yield part
            part, used = [], 0
        part.append(draft)
        used += size
    if part:
        yield part


async def _read(raters: Raters, key: str, drafts: Sequence[Draft]) -> list[CounselQuestion] | None:
    lines = [(draft, line) for draft in drafts for line in draft.live]
    if not lines:
        return []
    shown = [
        (draft.provision, inline(line_pieces(draft, line)), line.text != line.printed)
        for draft, line in lines
    ]
    title = raters.working_text.title
    sources = sources_of(each.provision for each in drafts)
    cut = {
        each.provision.key for each in drafts if any(line.printed and not line.text for line in each.lines)
    }
    prompt = PROMPTS.render(
        "counsel", sources=sources, title=title, shown=shown, cut=cut, most=MOST_QUESTIONS
    )
    query = form(
        "Query",
        passage=(tags("P", len(lines)), ...),
        concern=(Concern, ...),
        question=(words(500, ONE_QUESTION), ...),
    )
    reply_type = form("Queries", queries=list_of(query, MOST_QUESTIONS))
    reply: Any = await raters.journal.ask(key, prompt, reply_type, tier="strong", tokens=TOKENS)
    if reply is None:
        return None
    checker = QuotationChecker([title, *(text for _, text, _ in shown), *(each.text for each in drafts)])
    questions = []
    for each in dict.fromkeys(reply.queries):
        draft, line = lines[int(each.passage[1:]) - 1]
        citation = cite(draft.provision.section, line.origin)
        questions.append(
            CounselQuestion(
                concern=each.concern,
                question=checker.check(_as_a_question(each.question)),
                section_key=draft.provision.section.key,
                passage=line.origin.id,
                citation=f"After {citation}" if line.added else citation,
                as_amended=line.text != line.printed,
                call=key,
            )
        )
    return questions


def _as_a_question(words: str) -> str:
    """A model's view of the law must never be printed as advice."""
    return words if "?" in words else f"Is this so? {words}"
