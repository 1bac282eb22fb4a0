"""A small model's proposal. Code chooses the loss to ease, and the model adds an exception to its passage."""

from itertools import takewhile
from typing import Self

from pydantic import model_validator

from apps.amendments.draft import Draft, DraftChange
from apps.llm.replies import Prose, ReplyModel
from apps.personas.persona import Member
from apps.procedures.consensus.prompting import PROMPTS
from apps.procedures.shared.impact.note import Effect
from apps.procedures.shared.impact.rewordings import with_added_words
from apps.procedures.shared.rating.placing import Stake
from apps.procedures.shared.rating.two_step import TwoStepRaters
from apps.procedures.shared.working_text import sources_of

LONGEST_TITLE = 120  # characters
TOKENS = 150


async def propose_easing(
    raters: TwoStepRaters, key: str, draft: Draft, member: Member
) -> tuple[DraftChange, str] | None:
    """The change, and code's account of why it was asked for."""
    stake = await raters.stake_in(draft, member)
    if stake is None:
        return None
    loss, reason = _loss_to_ease(stake, draft)
    index = _passage_behind(loss, draft)
    passage = draft.live[index].text
    prompt = PROMPTS.render(
        "ease",
        speaker=member.id,
        sources=sources_of([draft.provision]),
        title=raters.working_text.title,
        most=LONGEST_TITLE,
        passage=passage,
        group=loss.group if loss else member.name,
        loss=loss.what if loss else "would gain too little by it",
    )
    prompt = raters.working_text.letters.added_to(prompt, [draft.provision], TOKENS)

    def change_from(added: str) -> DraftChange:
        return DraftChange("rewrite", index, with_added_words(passage, added))

    class Easing(ReplyModel):
        added_words: Prose

        @model_validator(mode="after")
        def adds_something(self) -> Self:
            if len(self.added_words.split()) < 2:
                raise ValueError("Write out the exception in full.")
            draft.wording(change_from(self.added_words))
            return self

    reply = await raters.journal.ask(key, prompt, Easing, tokens=TOKENS)
    return (change_from(reply.added_words), reason) if reply else None


def _loss_to_ease(stake: Stake, draft: Draft) -> tuple[Effect | None, str]:
    """Their own largest loss or, if they have none, the first that the note names."""
    standing = {line.origin.id for line in draft.live}
    loss = Stake([each for each in stake.touches if each.effect.passage in standing]).largest("lose")
    if loss is None:
        return None, "The note names nobody who loses by it, so this is only in their own interest."
    whose = "their own loss, as one of" if loss.likelihood else "a loss to"
    return loss.effect, f"Asked for to ease {whose} {loss.effect.group}: {loss.effect.what}."


def _passage_behind(loss: Effect | None, draft: Draft) -> int:
    """Its place among the live lines. With no loss to go by, it is the longest.

    For words that open a list it is an item, as a small model would write the list again after them.
    """
    live = draft.live
    places = [n for n, line in enumerate(live) if loss is None or line.origin.id == loss.passage]
    place = max(places, key=lambda n: len(live[n].text))
    if live[place].text.endswith("."):
        return place
    items = takewhile(lambda n: live[n].origin.depth > live[place].origin.depth, range(place + 1, len(live)))
    return max(items, key=lambda n: (live[n].text.endswith("."), len(live[n].text)), default=place)
