"""Amendments are drafted, the minister advises on each item, and movers may hold theirs."""

from collections.abc import Mapping

from apps.amendments.wording.style import WordingStyle
from apps.chambers.snapshot import MINISTER
from apps.journal.interface import together
from apps.llm.marks import told, unmarked
from apps.procedures.plenary import replies
from apps.procedures.plenary.ballot_wording import as_put
from apps.procedures.plenary.context import PlenaryContext
from apps.procedures.plenary.order_of_business import OrderOfBusiness
from apps.procedures.plenary.record import UNDRAFTED, Advice, MovedItem
from apps.procedures.plenary.speaker import Speaker
from apps.procedures.shared.drafting import TermToDraft, draft_terms

OPTIONS: dict[str, tuple[Advice, ...]] = {
    "motion": ("advise against", "take over", "hold", "premature"),
    "amendment": ("advise against", "take over"),
}


async def draft_amendments(context: PlenaryContext, order: OrderOfBusiness, style: WordingStyle) -> None:
    """Each on the text as printed, since any may be adopted without the others."""

    async def draft(item: MovedItem) -> None:
        term = TermToDraft(item.id, unmarked(item.text), item.provision)
        item.drafted = await draft_terms(context.journal, context.lookup.working_text, [term], style)
        if not item.drafted:
            item.settle("out of order", UNDRAFTED)
        elif len(as_put(item, context)) > context.longest_item:
            item.settle("out of order", "Its text is too long for the model to vote on.")
        context.journal.emit(f"{item.id}/drafted", "item", item.model_dump(mode="json"))

    await together(map(draft, order.pending("amendment")))


async def advise(
    context: PlenaryContext,
    order: OrderOfBusiness,
    speakers: Mapping[str, Speaker],
    debate: list[str],
    steering: str,
) -> None:
    """The minister alone is told the staff's brief, and advises by it."""
    # To a senate or a committee, “the House” is another body.
    no_objection: Advice = "leave to the House" if context.chamber.has_government else "leave to the members"

    async def on(item: MovedItem) -> None:
        options = (no_objection, *OPTIONS[item.kind])
        put = as_put(item, context)
        minister = speakers[MINISTER]
        if reply := await minister.ask(
            f"{item.id}/advice",
            "advice",
            replies.advice(options),
            debate,
            informed=True,
            put=put,
            options=options,
            steering=steering,
        ):
            item.advice = reply.advice
            item.advice_reason = minister.checked(reply.reason)
        if item.advice == "hold":
            why = "" if steering else told(item.advice_reason)  # which might give the brief away
            wish = await speakers[item.mover].ask(
                f"{item.id}/hold", "hold", replies.HOLD, [], put=put, why=why
            )
            if wish and wish.hold:
                item.settle("held", f"Its mover held it, as the {context.chamber.adviser} asked.")
        context.journal.emit(f"{item.id}/advised", "item", item.model_dump(mode="json"))

    await together(map(on, order.pending()))
