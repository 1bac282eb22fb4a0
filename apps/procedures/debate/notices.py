"""What a reader of a debate's result must be told that it lacks."""

from collections.abc import Iterator, Sequence

from apps.evidence.restrictions import WITHHELD
from apps.personas.persona import Member
from apps.procedures.debate.context import DebateContext
from apps.procedures.debate.record import Proceedings


def notices(
    context: DebateContext, record: Proceedings, members: Sequence[Member], read: int, stale: int
) -> Iterator[str]:
    yield from _of_the_text(context, record, read)
    yield from _of_the_research(context, record, members)
    names = {side.id: side.name for side in record.sides}
    turns = record.turns
    for side in names:
        if not any(each.asker == side for each in record.crossfire):
            yield f"{names[side]} gave no usable crossfire questions."
    if unanswered := sum(each.answer is None for each in record.crossfire):
        yield f"{unanswered} of the {len(record.crossfire)} crossfire questions got no usable answer."
    if passes := sum(turn.action == "pass" for turn in turns):
        yield f"{passes} of the {len(turns)} turns got no usable reply, and count as neither a yes nor a no."
    if stale:
        yield f"After {stale} of the turns the running summary failed, so what followed lacked some turns."
    if record.outcome == "no_deal" and not record.differences:
        yield "The account of the remaining differences got no usable answer."
    if undrafted := sum(bool(term.problem) for term in record.terms):
        yield f"{undrafted} of the {len(record.terms)} agreed terms have no amendment."
    if WITHHELD in record.model_dump_json(include={"theses", "crossfire", "turns"}):
        yield f"“{WITHHELD}” stands for words or a figure that a side took from a document restricted to it."


def _of_the_text(context: DebateContext, record: Proceedings, read: int) -> Iterator[str]:
    if record.framed_by == "default":
        yield "The framing got no usable answer, so the question is a plain one."
    if context.bill:
        had = (
            "a summary of the bill"
            if record.briefing
            else "no summary of the bill, since it got no usable answer"
        )
        yield f"The sides had {had}. They read {read} of its {len(context.bill.provisions)} provisions whole."


def _of_the_research(context: DebateContext, record: Proceedings, members: Sequence[Member]) -> Iterator[str]:
    papers = context.library.holdings.papers
    if not papers and not context.settings.web:
        yield "The sides had no library and no web to draw on."
    if closed := [each.title for each in papers if not any(each.open_to(member.names) for member in members)]:
        yield f"Neither side could see these restricted documents: {'; '.join(closed)}."
    if failed := [each.problem for each in record.lookups if each.problem]:
        causes = " ".join(dict.fromkeys(failed))
        yield f"{len(failed)} of the {len(record.lookups)} rounds of research gave nothing. {causes}"
    for member, thesis in zip(members, record.theses, strict=True):
        if thesis.missing:
            yield f"{member.name} gave no usable {' or '.join(thesis.missing).replace('_', ' ')}."
    claims = [claim for thesis in record.theses for claim in thesis.evidence]
    if unsupported := sum(claim.unsupported for claim in claims):
        yield f"{unsupported} of the {len(claims)} claims in evidence are marked as unsupported."
    if unchecked := sum(claim.borne_out is None and not claim.unsupported for claim in claims):
        yield f"{unchecked} of the {len(claims)} claims quote truly, but no model said if they are borne out."
