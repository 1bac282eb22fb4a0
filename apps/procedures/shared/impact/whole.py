"""A capable model's note: one call, which reads the whole provision."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

from apps.amendments.draft import Draft
from apps.amendments.quotations import QuotationChecker
from apps.bills.provisions import cite
from apps.journal.interface import Journal
from apps.llm.replies import form, list_of, tags, words
from apps.procedures.shared.impact.comparison import Difference
from apps.procedures.shared.impact.note import MOST_EFFECTS, Direction, Effect, ImpactNote, Size
from apps.procedures.shared.prompting import PROMPTS
from apps.procedures.shared.showing import effect_on_the_law, tagged_text, words_shown
from apps.procedures.shared.working_text import WorkingText, sources_of

NOTE_TOKENS = 900


class Findings(NamedTuple):
    """What a model made of a text or a change, with its figures checked, and the calls that said so."""

    now: str
    instead: str
    effects: list[Effect]
    calls: list[str]


async def explain_whole(
    journal: Journal,
    key: str,
    working_text: WorkingText,
    draft: Draft,
    changes: Sequence[Difference],
    earlier: ImpactNote | None,
    since: Sequence[Difference],
) -> Findings | None:
    """Of the changes to the draft or, if there are none, of the draft against current law.

    `earlier` is a note to follow, and `since` is what the draft has changed in the words that it was about.
    """
    provision = draft.provision
    on_the_law = effect_on_the_law(working_text, draft, changes)
    prompt = PROMPTS.render(
        "write_note",
        shared=tagged_text(working_text, draft),
        sources=sources_of([provision], working_text.background(provision)),
        differences=changes,
        on_the_law=on_the_law.text,
        earlier=earlier,
        since=since,
        most=MOST_EFFECTS,
    )
    reply = await journal.ask(key, prompt, _reply_type(len(draft.live)), tier="strong", tokens=NOTE_TOKENS)
    if reply is None:
        return None
    check = QuotationChecker(
        [*words_shown(working_text, [draft]), *(each.after for each in changes), *on_the_law.quotable]
    ).check_figures
    effects = []
    for each in reply.effects:
        line = draft.live[int(each.passage[1:]) - 1]
        # A new passage has no citation in the print, and that of the one before it would mislead.
        is_new = line.added or (changes and not any(change.before for change in changes))
        effects.append(
            Effect(
                group=check(each.group),
                direction=each.direction,
                what=check(each.what),
                size=each.size,
                passage=line.origin.id,
                citation=provision.label if is_new else cite(provision.section, line.origin),
            )
        )
    return Findings(check(reply.now), check(reply.instead), effects, [key])


@functools.lru_cache(maxsize=256)
def _reply_type(passages: int) -> Any:
    effect = form(
        "Effect",
        group=(words(120, None), ...),
        what=(words(200, None), ...),
        direction=(Direction, ...),
        size=(Size, ...),
        passage=(tags("P", passages), ...),
    )
    return form(
        "ImpactNote",
        now=(words(400), ...),
        instead=(words(600, None), ...),
        effects=list_of(effect, MOST_EFFECTS),
    )
