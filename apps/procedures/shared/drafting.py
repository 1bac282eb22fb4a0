"""The strong model drafts, as amendments, the terms that a deliberation ended on."""

from collections.abc import Sequence
from typing import NamedTuple

from apps.amendments.amendment import Amendment
from apps.amendments.draft import Draft
from apps.amendments.wording.style import WordingStyle
from apps.bills.provisions import Provision
from apps.journal.interface import Journal, together
from apps.procedures.shared.prompting import PROMPTS
from apps.procedures.shared.proposals import amendments_of, proposal_tokens, proposal_type
from apps.procedures.shared.showing import tagged_text
from apps.procedures.shared.working_text import WorkingText, sources_of


class TermToDraft(NamedTuple):
    """A change that was asked for in ordinary words, and the provision that it belongs in."""

    key: str  # which becomes a source of its amendment
    text: str
    provision: str


async def draft_terms(
    journal: Journal,
    working_text: WorkingText,
    terms: Sequence[TermToDraft],
    style: WordingStyle,
    steering: str = "",
) -> list[Amendment]:
    """Terms on one provision are drafted in turn, each on what the last left, so they cannot clash."""

    async def amend(provision: Provision) -> Draft:
        draft = Draft.of(provision)
        background = working_text.background(provision)
        for term in terms:
            if term.provision == provision.key and draft.live:
                shared = tagged_text(working_text, draft)
                sources = sources_of([provision], background)
                prompt = PROMPTS.render(
                    "draft", shared=shared, sources=sources, term=term.text, steering=steering
                )
                reply = await journal.ask(
                    f"{term.key}/draft",
                    prompt,
                    proposal_type(draft),
                    tier="strong",
                    tokens=proposal_tokens(draft),
                )
                if reply:
                    draft = draft.apply(reply.change, term.key)
        return draft

    named = {term.provision for term in terms}
    drafts = await together(
        amend(provision) for provision in working_text.provisions if provision.key in named
    )
    return amendments_of(working_text, drafts, style)
