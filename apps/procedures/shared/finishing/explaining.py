"""Plain words on what each amendment does, and on what the bill does. The writer never sees the brief."""

from collections.abc import Sequence
from typing import Any

from apps.amendments.amendment import Amendment, Explanation
from apps.amendments.draft import Draft
from apps.amendments.net_changes import drafts_with
from apps.amendments.quotations import QuotationChecker
from apps.amendments.wording.style import WordingStyle
from apps.journal.interface import together
from apps.llm.replies import A_FEW_WORDS, TWO_SENTENCES, form, words
from apps.procedures.shared.impact.comparison import from_the_print
from apps.procedures.shared.impact.note import ImpactNote, overview_of, with_notes
from apps.procedures.shared.prompting import PROMPTS
from apps.procedures.shared.rating.counting import notes_on_amendments
from apps.procedures.shared.rating.interface import Raters
from apps.procedures.shared.rating.whole_bill import OVERVIEW_SHARE
from apps.procedures.shared.showing import tagged_text, words_shown
from apps.procedures.shared.working_text import sources_of

EXPLANATION = form(
    "Explanation",
    effect=(words(350), ...),
    gains=(words(150, A_FEW_WORDS), ...),
    price=(words(200, A_FEW_WORDS), ...),
    against=(words(600, TWO_SENTENCES), ...),
)
GIST = form("Gist", gist=(words(600, TWO_SENTENCES), ...))
GIST.factual = True
SMALLEST_OVERVIEW = 2_500  # characters, or a small window would have room for one note


def as_proposed(drafts: Sequence[Draft]) -> str:
    """What these drafts change in the print, as a prompt shows it."""
    changes = [(each.provision.label, from_the_print(each)) for each in drafts]
    return PROMPTS.part("amendment", changes=changes)


async def explain_each(raters: Raters, amendments: Sequence[Amendment], style: WordingStyle) -> None:
    explain = _from_its_note if "strong" in raters.journal.two_step_tiers else _asked
    found = await together(explain(raters, f"a{n}/explain", each) for n, each in enumerate(amendments, 1))
    for amendment, explanation in zip(amendments, found, strict=True):
        amendment.explain(explanation, style)


async def _asked(raters: Raters, key: str, amendment: Amendment) -> Explanation | None:
    working_text = raters.working_text
    printed = Draft.of(drafts_with(working_text.provisions, [amendment.alteration])[0].provision)
    note = await raters.notes.on_text(printed)
    proposal = as_proposed(drafts_with(working_text.provisions, amendment.alterations))
    prompt = PROMPTS.render(
        "explain_amendment",
        shared=with_notes(tagged_text(working_text, printed), [note]),
        sources=sources_of([printed.provision], working_text.background(printed.provision)),
        proposal=proposal,
    )
    reply: Any = await raters.journal.ask(key, prompt, EXPLANATION, tier="strong", tokens=500)
    if reply is None:
        return None
    checker = QuotationChecker([*words_shown(working_text, [printed]), proposal])
    return Explanation(
        effect=checker.check_figures(reply.effect),
        gains=checker.check_figures(reply.gains),
        price=checker.check_figures(reply.price),
        against=checker.check(reply.against),
        call=key,
    )


async def _from_its_note(raters: Raters, key: str, amendment: Amendment) -> Explanation | None:
    """A small model has already said what it can, and another asking would only contradict its ratings."""
    draft = drafts_with(raters.working_text.provisions, [amendment.alteration])[0]
    note, share = (await notes_on_amendments(raters.notes, draft))[0]
    if note is None:
        return None
    effect = note.instead if share > 0 else f"Takes this out of the bill: {note.instead}"
    effects = note.effects if share > 0 else [each.avoided() for each in note.effects]
    gain = next((each for each in effects if each.direction == "gain"), None)
    loss = next((each for each in effects if each.direction == "lose"), None)
    return Explanation(
        effect=effect,
        gains=gain.group if gain else "",
        price=f"{loss.group}: {loss.what}" if loss else "",
        call=next(iter(note.calls), ""),
    )


async def gist_of(raters: Raters, window: int) -> str:
    """What the bill does, from the weightiest notes. Empty if that got no answer."""
    working_text = raters.working_text
    binding = {each.key for each in working_text.binding_provisions}
    notes: list[ImpactNote] = await raters.notes.on_every_provision()
    room = max(OVERVIEW_SHARE.room(window), SMALLEST_OVERVIEW)
    overview = overview_of([note for note in notes if note.provision in binding], room)
    if not overview:
        return ""
    prompt = PROMPTS.render("bill_gist", title=working_text.title, overview=overview)
    reply: Any = await raters.journal.ask("gist", prompt, GIST, tier="strong")
    return QuotationChecker([working_text.title, overview]).check_figures(reply.gist) if reply else ""
