"""A model's change to one provision, and the amendments that drafts leave."""

import re
from collections.abc import Iterable
from typing import ClassVar, Self

from pydantic import create_model, model_validator

from apps.amendments.amendment import Amendment, amendment_of
from apps.amendments.anchors import PrintText
from apps.amendments.draft import Action, Draft, DraftChange
from apps.amendments.net_changes import alterations_of
from apps.amendments.print_marks import sparing_current_law
from apps.amendments.wording.style import WordingStyle
from apps.amendments.words import has_letters, words_of
from apps.llm.replies import Prose, ReplyModel, Sentence, one_line, tags
from apps.procedures.shared.working_text import WorkingText

ECHOED_TAG = re.compile(r"^(?:\[P\d+\]:?|P\d+:) *")
# A rewrite given as its changed words alone, where the provider will not reprint the passage.
REPLACEMENT = re.compile(r"REPLACE\s*«(.+?)»\s*WITH\s*«(.*?)»")


# One change to one passage, with its reason. A docstring would be sent to the model.
class Proposal(ReplyModel):  # noqa: D101
    reason: Sentence
    passage: str
    action: Action
    new_text: Prose

    without_reprinting: ClassVar[str] = (
        'For a "rewrite", do not reprint the passage. Give "new_text" as: REPLACE «a few words that occur '
        "once in it» WITH «the words that take their place». Repeat that for each change."
    )

    @property
    def change(self) -> DraftChange:
        return DraftChange(self.action, int(self.passage[1:]) - 1, ECHOED_TAG.sub("", self.new_text))


def proposal_type(draft: Draft) -> type[Proposal]:
    """Names only this text's passages, and rejects a change that changes nothing."""

    class Checked(Proposal):
        @property
        def change(self) -> DraftChange:
            given = super().change
            if not REPLACEMENT.search(given.text) or given.action == "strike":
                return sparing_current_law(draft, given)
            if given.action != "rewrite":
                raise ValueError('REPLACE is only for a "rewrite"')
            return DraftChange(given.action, given.index, _replaced(draft.live[given.index].text, given.text))

        @model_validator(mode="after")
        def changes_something(self) -> Self:
            draft.wording(self.change)
            return self

    return create_model("Proposal", __base__=Checked, passage=(tags("P", len(draft.live)), ...))


def _replaced(passage: str, replacements: str) -> str:
    if has_letters(REPLACEMENT.sub("", replacements)):
        raise ValueError("new_text has other words beside its replacements")
    for old, new in REPLACEMENT.findall(replacements):
        words = words_of(passage)
        wanted = [word.plain for word in words_of(old)]
        runs = (words[start : start + len(wanted)] for start in range(len(words)))
        places = [run for run in runs if run and [word.plain for word in run] == wanted]
        if len(places) != 1:
            raise ValueError(f"the words to replace occur {len(places)} times in the passage, and not once")
        passage = passage[: places[0][0].start] + new + passage[places[0][-1].end :]
    return one_line(passage)


def proposal_tokens(draft: Draft) -> int:
    return 300 + max(len(line.text) for line in draft.live) // 2


def amendments_of(working_text: WorkingText, drafts: Iterable[Draft], style: WordingStyle) -> list[Amendment]:
    text = PrintText(working_text.sections)
    return [
        amendment_of(text.locator(net.section), net, style).model_copy(update={"sources": sources})
        for draft in drafts
        for net, sources in alterations_of(draft)
    ]
