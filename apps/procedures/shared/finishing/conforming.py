"""Code finds what must move with an amendment, and a drafter supplies each change or leaves it flagged."""

from collections.abc import Sequence
from typing import Any, Literal

from apps.amendments.alteration import Alteration, live_passages
from apps.amendments.amendment import Amendment
from apps.amendments.anchors import PrintText
from apps.amendments.clashes import clashes_in
from apps.amendments.conforming_changes import AffectedPassage, Dependants
from apps.amendments.draft import Draft, DraftChange, NoChangeError
from apps.amendments.net_changes import alterations_of, drafts_with
from apps.amendments.print_marks import sparing_current_law
from apps.amendments.wording.style import WordingStyle
from apps.bills.provisions import Provision
from apps.journal.interface import together
from apps.llm.replies import Prose, Sentence, form
from apps.procedures.shared.finishing.explaining import as_proposed
from apps.procedures.shared.prompting import PROMPTS
from apps.procedures.shared.rating.interface import Raters
from apps.procedures.shared.staff_brief import StaffBrief
from apps.procedures.shared.working_text import sources_of

MOST_CONFORMING = 4  # passages that a drafter is asked about for one amendment; the rest stay flagged
REPLY = form(
    "ConformingChange",
    reason=(Sentence, ...),
    needs=(Literal["no change", "rewrite", "strike"], ...),
    new_text=(Prose, ...),
)


async def supply_conforming_changes(
    raters: Raters, amendments: Sequence[Amendment], brief: StaffBrief, style: WordingStyle
) -> None:
    """A small model is not asked, as it would spoil the passage. Its amendments keep their flags."""
    standing = {number: each for number, each in enumerate(amendments, 1) if not each.set_aside}
    if not standing or "strong" in raters.journal.two_step_tiers:
        return
    working_text = raters.working_text
    text = PrintText(working_text.sections)
    dependants = Dependants(text)
    barred = {
        passage.id
        for each in working_text.provisions
        if each.key in brief.locked
        for passage in each.passages
    }
    # A passage that has an amendment of its own was deliberated, which a drafter must not overrule.
    barred |= {each.alteration.passage for each in standing.values() if not each.alteration.text}

    async def draft_for(number: int, amendment: Amendment) -> list[list[Alteration]]:
        flags = (each for each in dependants.disturbed_by(amendment.alteration) if not each.is_of_renumbering)
        affected: dict[str, tuple[AffectedPassage, str]] = {}
        for flag in flags:
            for use in flag.uses:
                if use.passage.id not in barred:
                    affected.setdefault(use.passage.id, (use, flag.problem))
        asked = list(affected.values())[:MOST_CONFORMING]
        return await together(_draft(raters, brief, f"a{number}/conform", amendment, *each) for each in asked)

    drafted = await together(draft_for(*each) for each in standing.items())
    made = [each.alteration for each in standing.values()]
    for amendment, changes in zip(standing.values(), drafted, strict=True):
        for alterations in changes:
            clashes = clashes_in(text, [*made, *alterations])
            if all(each.other < len(made) for each in clashes):
                made += alterations
                amendment.conform(text, alterations, style)


async def _draft(
    raters: Raters, brief: StaffBrief, key: str, amendment: Amendment, use: AffectedPassage, problem: str
) -> list[Alteration]:
    section, passage = use
    provision = Provision(section.key, section.label, section, tuple(live_passages(section)))
    amended = drafts_with(raters.working_text.provisions, [amendment.alteration])
    prompt = PROMPTS.render(
        "conform",
        sources=sources_of([*(each.provision for each in amended), provision]),
        amendment=amendment,
        proposal=as_proposed(amended),
        problem=problem,
        use=use,
    )
    tokens = 300 + len(passage.text) // 2
    reply: Any = await raters.journal.ask(f"{key}/{passage.id}", prompt, REPLY, tier="strong", tokens=tokens)
    if reply is None or reply.needs == "no change":
        return []
    change = DraftChange(reply.needs, provision.passages.index(passage), reply.new_text)
    try:
        printed = Draft.of(provision)
        draft = printed.apply(sparing_current_law(printed, change), key)
    except NoChangeError:
        return []
    found = [each.alteration for each in alterations_of(draft)]
    # Striking a whole section is a policy of its own, and no conforming change.
    if any(each.strikes_all_of(section) for each in found):
        return []
    changed = drafts_with(raters.working_text.provisions, found)
    if changed and section.kind != "front":
        # With its amendment, as alone it would be a change that nobody proposed.
        whole = drafts_with(raters.working_text.provisions, [amendment.alteration, *found])
        printed, proposal = Draft.of(changed[0].provision), as_proposed(whole)
        screened = await brief.screen(
            raters.journal, f"{key}/{passage.id}/screen", raters.working_text, printed, proposal
        )
        if screened.breach or not screened.checked:
            return []
    return found
