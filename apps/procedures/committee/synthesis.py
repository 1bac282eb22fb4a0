"""The strong model draws the final ballots together. Code has already counted them."""

from collections.abc import Sequence
from typing import Any

from apps.amendments.quotations import QuotationChecker
from apps.journal.interface import Journal
from apps.llm.replies import form, list_of, one_of
from apps.procedures.committee.counting import finding
from apps.procedures.committee.prompting import PROMPTS
from apps.procedures.committee.record import Ballot, Condition, Minutes, Synthesis, SynthesisPoint
from apps.procedures.committee.replies import Line
from apps.procedures.committee.turns import Remark, fitting
from apps.procedures.shared.bill_lookup import BillLookup

MOST_FINDINGS, MOST_CONDITIONS = 4, 6
TOKENS_EACH = 130


async def synthesise(
    journal: Journal, papers: BillLookup, minutes: Minutes, counted: Synthesis, window: int, terse: bool
) -> tuple[Synthesis, int]:
    """With the number of final ballots that there was no room to show."""
    journal.emit("synthesising", "stage", {"headline": "Drawing the ballots together."})
    ballots = [ballot for ballot in minutes.ballots if ballot.round == 3]
    journal.random("synthesis/order").shuffle(ballots)
    numbers = {seat.id: seat.number for seat in minutes.members}
    cited = {mark.cites.provision for ballot in ballots for mark in ballot.marks}
    listed = {tag: each.title for tag, each in papers.tagged.items() if papers.whole or each.key in cited}
    most = (MOST_FINDINGS // 2, MOST_CONDITIONS // 2) if terse else (MOST_FINDINGS, MOST_CONDITIONS)
    tokens = TOKENS_EACH * (2 * most[0] + most[1])
    values: dict[str, Any] = {"papers": papers, "listed": listed, "count": finding(counted), "most": most}
    bare = PROMPTS.render("synthesis", remarks=[], **values)
    for reasons in (True, False):
        remarks = [
            Remark(each.member, _ballot(each, numbers[each.member], papers, reasons)) for each in ballots
        ]
        if len(shown := fitting(remarks, bare, window, tokens)) == len(remarks):
            break
    if not shown:
        return counted, 0
    members = {f"Member {numbers[remark.key]}": remark.key for remark in shown}
    prompt = PROMPTS.render("synthesis", remarks=shown, **values)
    reply = await journal.ask(
        "synthesis", prompt, _reply_type(list(members), list(listed), most), tier="strong", tokens=tokens
    )
    if reply is None:
        return counted, 0

    texts = [each.whole for each in papers.matter.provisions] + papers.matter.dossier.open_texts
    quotable = QuotationChecker([*texts, *papers.matter.preamble, *(remark.text for remark in shown)])

    def found(given: Sequence[Any], demand: bool = False) -> list[tuple[Any, dict[str, Any]]]:
        return [
            (
                each,
                {
                    "text": quotable.check(text, demand),
                    "members": [members[name] for name in dict.fromkeys(each.members)],
                },
            )
            for text, each in {each.point: each for each in given}.items()
        ]

    written = {
        "consensus": [SynthesisPoint(**fields) for _, fields in found(reply.consensus)],
        "tensions": [SynthesisPoint(**fields) for _, fields in found(reply.tensions)],
        "conditions": [
            Condition(
                key=f"condition/{n}",
                provision=papers.tagged[e.provision].key if e.provision else "",
                **fields,
            )
            for n, (e, fields) in enumerate(found(reply.conditions, demand=True), 1)
        ],
    }
    return counted.model_copy(update={**written, "written": True}), len(ballots) - len(shown)


def _ballot(ballot: Ballot, number: int, papers: BillLookup, reasons: bool) -> str:
    marks = []
    for mark in ballot.marks:
        why = f": {mark.reason}" if reasons else "."
        marks.append(
            f"{mark.criterion} {mark.score or 'not scored'} ({papers.tags[mark.cites.provision]}){why}"
        )
    condition = f" Condition: {ballot.condition}" * bool(ballot.condition)
    return f"Member {number}: {ballot.verdict or 'abstains'}. {ballot.reason}{condition} {' '.join(marks)}"


def _reply_type(members: Sequence[str], provisions: Sequence[str], most: tuple[int, int]) -> Any:
    holders = list_of(one_of(members), len(members), fewest=1)
    point = form("Point", point=(Line, ...), members=holders)
    condition = form(
        "Condition", point=(Line, ...), members=holders, provision=(one_of(provisions) | None, ...)
    )
    return form(
        "Synthesis",
        consensus=list_of(point, most[0]),
        tensions=list_of(point, most[0]),
        conditions=list_of(condition, most[1], binding=True),
    )
