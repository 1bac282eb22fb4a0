"""A model's change to one provision, and the amendments that drafts leave."""

import re
from collections.abc import Iterable
from typing import Self

from pydantic import create_model, model_validator

from apps.amendments.amendment import Amendment, amendment_of
from apps.amendments.anchors import Text
from apps.amendments.draft import Action, Change, Draft
from apps.amendments.netting import alterations_of
from apps.amendments.wording.chamber import Chamber
from apps.llm.replies import Prose, ReplyModel, Sentence, tags
from apps.procedures.matter import Matter

ECHOED_TAG = re.compile(r"^(?:\[P\d+\]:?|P\d+:) *")


class Proposal(ReplyModel):
    reason: Sentence
    passage: str
    action: Action
    new_text: Prose

    @property
    def change(self) -> Change:
        return Change(self.action, int(self.passage[1:]) - 1, ECHOED_TAG.sub("", self.new_text))


def proposal_type(draft: Draft) -> type[Proposal]:
    """Names only this text's passages, and rejects a change that changes nothing."""

    class Checked(Proposal):
        @model_validator(mode="after")
        def changes_something(self) -> Self:
            draft.wording(self.change)
            return self

    return create_model("Proposal", __base__=Checked, passage=(tags("P", len(draft.live)), ...))


def proposal_tokens(draft: Draft) -> int:
    return 300 + max(len(line.text) for line in draft.live) // 2


def amendments_of(matter: Matter, drafts: Iterable[Draft], chamber: Chamber) -> list[Amendment]:
    text = Text(matter.sections)
    return [
        amendment_of(text.locator(net.section), net, chamber).model_copy(update={"sources": sources})
        for draft in drafts
        for net, sources in alterations_of(draft)
    ]
