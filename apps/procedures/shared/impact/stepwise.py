"""A small model's note: one short call for each rule, which code then puts together."""

import re
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field

from apps.amendments.draft import Draft
from apps.amendments.quotations import QuotationChecker
from apps.bills.provisions import cite
from apps.journal.interface import Journal, together
from apps.llm.replies import TWO_SENTENCES, ReplyModel, form, list_of, one_line, words
from apps.procedures.shared.impact.comparison import Difference
from apps.procedures.shared.impact.note import Baseline, Direction, Effect, Size
from apps.procedures.shared.impact.pieces import Piece, pieces_of
from apps.procedures.shared.impact.whole import Findings
from apps.procedures.shared.once import Once, digest
from apps.procedures.shared.prompting import PROMPTS
from apps.procedures.shared.working_text import sources_of

EFFECTS_OF_A_RULE = 4
TOKENS = 300
# A longer title describes the bill, and a small model then explains the title and not the rule.
LONGEST_TITLE = 60  # characters
# One string and not an object, since a small model spends as long on an object's keys as on its words.
# Who comes first and the direction last: asked for winners first, it names whoever the rule names first.
EFFECT = (
    r'^([^:()"\n]{2,160}): ([^()"\n]{2,240}) \((?:(much |a little |)(better|worse) off|neutral|no change)\)$'
)
SIZES: dict[str, Size] = {"much ": "large", "": "moderate", "a little ": "slight"}
DIRECTIONS: dict[str, Direction] = {"better": "gain", "worse": "lose"}

EffectLine = Annotated[str, Field(pattern=EFFECT)]
RULE: type[ReplyModel] = form(
    "Rule", change=(words(500, TWO_SENTENCES), ...), effects=list_of(EffectLine, EFFECTS_OF_A_RULE)
)
RULE.factual = True


class StepwiseExplainer:
    """The explaining of rules one by one. One that recurs, in any version of a text, is asked about once."""

    def __init__(self, journal: Journal, title: str) -> None:
        self._journal = journal
        self._title = title if len(title) <= LONGEST_TITLE else ""
        self._replies = Once[Any]()

    async def explain(
        self, draft: Draft, differences: Sequence[Difference], baseline: Baseline
    ) -> Findings | None:
        """None if any rule got no answer, since those whom it touches would seem untouched."""
        pieces = pieces_of(draft, differences)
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
        provision = draft.provision
        prompt = PROMPTS.render(
            "explain_rule",
            sources=sources_of([provision]),
            title=self._title,
            piece=piece,
        )
        key = f"note/rules/{digest(prompt.task)}"
        reply = await self._replies.get(
            key, lambda: self._journal.ask(key, prompt, RULE, tier="strong", tokens=TOKENS)
        )
        if reply is None:
            return None
        check = QuotationChecker([self._title, piece.before, piece.after]).check_figures
        effects = [
            Effect(
                group=check(one_line(found[1])),
                direction=DIRECTIONS[found[4]],
                what=check(one_line(found[2])),
                size=SIZES[found[3]],
                passage=piece.origin.id,
                citation=cite(provision.section, piece.origin),
            )
            for line in dict.fromkeys(reply.effects)
            if (found := re.match(EFFECT, line)) and found[4]
        ]
        return Findings(piece.before, check(reply.change), effects, [key])


def _nothing_shown(baseline: Baseline) -> str:
    """A small model is not asked what the law is, as it would make that up."""
    if baseline == "current law":
        return "The print does not show what the law is now."
    return "The text has no such rule."
