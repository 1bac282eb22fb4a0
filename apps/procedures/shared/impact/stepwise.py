"""A small model's note: one short call for each rule, which code then puts together."""

import re
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field

from apps.amendments.draft import Draft
from apps.amendments.quotations import QuotationChecker
from apps.bills.provisions import cite
from apps.journal.interface import Journal, together
from apps.llm.interface import Prompt
from apps.llm.replies import TWO_SENTENCES, ReplyModel, YesOrNo, form, list_of, one_line, words
from apps.procedures.shared.impact.note import EVERYONE, Baseline, Effect, Size
from apps.procedures.shared.impact.pieces import Piece
from apps.procedures.shared.impact.rewordings import added_words
from apps.procedures.shared.impact.whole import Findings
from apps.procedures.shared.once import Once, digest
from apps.procedures.shared.prompting import PROMPTS
from apps.procedures.shared.working_text import sources_of

MOST_NAMED, MOST_OTHERS = 3, 2
EFFECTS_OF_A_RULE = MOST_NAMED + MOST_OTHERS
CALLS_FOR_A_RULE = 2  # to explain it, and to ask whether it is an atrocity
TOKENS, ANSWER_TOKENS = 300, 20
# A longer title describes the bill, and a small model then explains the title and not the rule.
LONGEST_TITLE = 60  # characters
# One string and not an object, since a small model spends as long on an object's keys as on its words.
# Who comes first and the direction last: asked for winners first, it names whoever the rule names first.
EFFECT = r'^([^:()"\n]{2,160}): ([^()"\n]{2,240}) \((gain|lose)\)$'
# A statute's “person” is whoever is in the case that it describes, yet every persona would answer to it.
NO_GROUP = re.compile(r"(?:the |an? )?(?:person|individual)", re.IGNORECASE)
# In log-odds. A small model also says yes of policies that it merely dislikes, but less surely.
SURELY_AN_ATROCITY = 5.5
ENDANGERED = "live under a rule by which innocent people can be gravely hurt"

EffectLine = Annotated[str, Field(pattern=EFFECT)]
RULE: type[ReplyModel] = form(
    "Rule",
    change=(words(500, TWO_SENTENCES), ...),
    named=list_of(EffectLine, MOST_NAMED),
    others=list_of(EffectLine, MOST_OTHERS),
)
RULE.factual = True


class StepwiseExplainer:
    """The explaining of rules one by one. One that recurs, in any version of a text, is asked about once."""

    def __init__(self, journal: Journal, title: str) -> None:
        self._journal = journal
        self._title = title if len(title) <= LONGEST_TITLE else ""
        self._replies = Once[Any]()

    async def explain(self, draft: Draft, pieces: Sequence[Piece], baseline: Baseline) -> Findings | None:
        """None if any rule got no answer, since those whom it touches would seem untouched."""
        if not pieces:
            return Findings(f"It repeats {baseline}.", "It changes nothing.", [], [])
        found = await together(self._explain_piece(draft, each) for each in pieces)
        parts = [each for each in found if each]
        if len(parts) < len(pieces):
            return None
        return Findings(
            now=" ".join(each.before for each in pieces if each.before) or _nothing_shown(baseline),
            instead=" ".join(each.instead for each in parts),
            effects=[effect for each in parts for effect in each.effects],
            calls=[call for each in parts for call in each.calls],
        )

    async def _explain_piece(self, draft: Draft, piece: Piece) -> Findings | None:
        sources = sources_of([draft.provision])
        if added := added_words(piece.before, piece.after):
            # Shown the old rule and the new, it would explain the whole rule and miss the exception.
            prompt = PROMPTS.render("explain_exception", sources=sources, rule=piece.before, added=added)
        else:
            prompt = PROMPTS.render("explain_rule", sources=sources, title=self._title, piece=piece)
        key, reply = await self._ask("rules", prompt, RULE, TOKENS)
        if reply is None:
            return None
        check = QuotationChecker([self._title, piece.before, piece.after]).check_figures

        def effect(group: str, what: str, direction: Any, size: Size) -> Effect:
            return Effect(
                group=check(one_line(group)),
                direction=direction,
                what=check(one_line(what)),
                size=size,
                passage=piece.origin.id,
                citation=cite(draft.provision.section, piece.origin),
            )

        # Asked for a size, it calls nearly everything large. Those whom a rule names feel it the most.
        sizes: dict[str, Size] = dict.fromkeys(reply.named, "large")
        for line in reply.others:
            sizes.setdefault(line, "moderate")
        effects = [
            effect(found[1], found[2], found[3], size)
            for line, size in sizes.items()
            if (found := re.match(EFFECT, line)) and not NO_GROUP.fullmatch(found[1].strip())
        ]
        calls = [key]
        if effects and piece.after:
            prompt = PROMPTS.render("atrocity", sources=sources, rule=added or piece.after)
            key, answer = await self._ask("atrocities", prompt, YesOrNo, ANSWER_TOKENS)
            if answer is None:
                return None
            calls.append(key)
            if (answer.log_odds or 0) >= SURELY_AN_ATROCITY:
                # People are against cruelty whether or not it falls on them, and even if it would pay them.
                losses = [each for each in effects if each.direction == "lose"]
                effects = [effect(EVERYONE, ENDANGERED, "lose", "large"), *losses[: EFFECTS_OF_A_RULE - 1]]
        return Findings(piece.before, check(reply.change), effects, calls)

    async def _ask(self, kind: str, prompt: Prompt, reply: type[ReplyModel], tokens: int) -> tuple[str, Any]:
        """The call's key, and its answer."""
        key = f"note/{kind}/{digest(prompt.task)}"
        return key, await self._replies.get(
            key, lambda: self._journal.ask(key, prompt, reply, tier="strong", tokens=tokens)
        )


def _nothing_shown(baseline: Baseline) -> str:
    """A small model is not asked what the law is, as it would make that up."""
    if baseline == "current law":
        return "The print does not show what the law is now."
    return "The text has no such rule."
