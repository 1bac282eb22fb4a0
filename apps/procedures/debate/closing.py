"""An agreement on a bill becomes amendments. No deal ends with what still divides the sides."""

from collections.abc import Sequence
from typing import Any

from apps.amendments.amendment import Amendment
from apps.amendments.print_marks import whole_with_marks
from apps.journal.interface import together
from apps.llm.marks import unmarked
from apps.llm.replies import form, list_of, one_of, words
from apps.procedures.debate.agent import Agent
from apps.procedures.debate.context import DebateContext
from apps.procedures.debate.negotiation import Negotiation
from apps.procedures.debate.negotiation_rules import NegotiationState
from apps.procedures.debate.prompting import PROMPTS
from apps.procedures.debate.record import NEEDS_NO_CHANGE, Difference, Term
from apps.procedures.interface import RunSetup
from apps.procedures.shared import drafting
from apps.procedures.shared.provision_index import ProvisionIndex
from apps.procedures.shared.staff_brief import steering_of

MOST_MATCHED = 6  # provisions that a search offers as the place for a term
LONGEST_GIST = 300  # characters shown of each


async def amend(
    context: DebateContext,
    index: ProvisionIndex,
    named: Sequence[str],
    terms: Sequence[Term],
    setup: RunSetup[Any],
) -> list[Amendment]:
    assert context.bill

    async def placed(term: Term) -> drafting.TermToDraft | None:
        text = unmarked(term.text)
        matched = [index.tags[each.key] for each in index.search(text, MOST_MATCHED)]
        listed = {
            tag: whole_with_marks(index.tagged[tag]) for tag in [*matched, *named, *list(index.tagged)[:1]]
        }
        prompt = PROMPTS.render("place", shared=context.opening, term=text, listed=listed, most=LONGEST_GIST)
        reply_type = form(
            "Place", reason=(words(context.sizes.speech), ...), provision=(one_of(listed) | None, ...)
        )
        reply: Any = await context.journal.ask(f"{term.key}/place", prompt, reply_type, tier="strong")
        if reply and reply.provision:
            return drafting.TermToDraft(term.key, text, index.tagged[reply.provision].key)
        term.problem = NEEDS_NO_CHANGE if reply else "No usable draft was made of it."
        return None

    found = [each for each in await together(map(placed, terms)) if each]
    steering = steering_of(setup.settings)
    amendments = await drafting.draft_terms(context.journal, context.bill, found, setup.style, steering)
    for term in terms:
        if not term.problem and not any(term.key in each.sources for each in amendments):
            term.problem = "No usable draft was made of it."
    return amendments


async def differences(agents: Sequence[Agent], negotiation: Negotiation) -> list[Difference]:
    context = agents[0].context
    sizes = context.sizes
    line = (words(sizes.line), ...)
    reply_type = form(
        "Differences",
        differences=list_of(form("Difference", issue=line, first=line, second=line), sizes.items, 1),
    )
    said = negotiation.memory.everything
    prompt = PROMPTS.render("differences", question=context.question, agents=agents, said=said, sizes=sizes)
    reply: Any = await context.journal.ask(
        "differences", prompt, reply_type, tier="strong", tokens=sizes.reply_tokens
    )
    heard = context.checker.besides([each for agent in agents for each in agent.heard])
    return [
        Difference(**{name: heard.check(text) for name, text in each})
        for each in dict.fromkeys(reply.differences if reply else [])
    ]


def finding(state: NegotiationState) -> str:
    turns = state.turns
    if state.agreed:
        checks = turns[-1].checks
        unchecked = sum(each.crossed is None for each in checks)
        lines = "A model found that they cross no red line" if checks else "Neither had a red line on record"
        if unchecked:
            lines = f"{unchecked} of the {len(checks)} red lines could not be checked"
        return f"Agreement: both sides confirmed the terms by turn {len(turns)}. {lines}."
    passes = sum(turn.action == "pass" for turn in turns)
    no_deal = f"No deal after {len(turns)} turns."
    if passes:
        no_deal += (
            f" With {passes} of them lost to unusable replies, that does not show that none was possible."
        )
    return no_deal
