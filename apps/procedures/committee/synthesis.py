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

MOST_FINDINGS = 4  # of agreement, and again of tension
MOST_CONDITIONS = 6
TOKENS_EACH = 130


async def synthesise(
    journal: Journal, lookup: BillLookup, minutes: Minutes, counted: Synthesis, window: int, terse: bool
) -> tuple[Synthesis, int]:
    """Returns the synthesis, and the number of final ballots that there was no room to show."""
    journal.emit("synthesising", "stage", {"headline": "Drawing the ballots together."})
    ballots = [ballot for ballot in minutes.ballots if ballot.round == 3]
    journal.random("synthesis/order").shuffle(ballots)
    numbers = {seat.id: seat.number for seat in minutes.members}
    cited = {mark.cites.provision for ballot in ballots for mark in ballot.marks}
    listed = {tag: each.title for tag, each in lookup.tagged.items() if lookup.whole or each.key in cited}
    most = (MOST_FINDINGS // 2, MOST_CONDITIONS // 2) if terse else (MOST_FINDINGS, MOST_CONDITIONS)
    tokens = TOKENS_EACH * (2 * most[0] + most[1])
    values: dict[str, Any] = {"lookup": lookup, "listed": listed, "count": finding(counted), "most": most}
    bare = PROMPTS.render("synthesis", remarks=[], **values)
    for reasons in (True, False):  # the reasons for scores are left out before any ballot is
        remarks = [
            Remark(each.member, _ballot(each, numbers[each.member], lookup, reasons)) for each in ballots
        ]
        shown = fitting(remarks, bare, window, tokens)
        if len(shown) == len(remarks):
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

    texts = [
        *lookup.working_text.quotable(lookup.working_text.provisions),
        *lookup.working_text.persona_evidence.open_texts,
    ]
    checker = QuotationChecker([*texts, *lookup.working_text.preamble, *(remark.text for remark in shown)])

    def point(given: Any, demand: bool = False) -> SynthesisPoint:
        holders = [members[name] for name in dict.fromkeys(given.members)]
        return SynthesisPoint(text=checker.check(given.point, demand), members=holders)

    def condition(number: int, given: Any) -> Condition:
        provision = lookup.tagged[given.provision].key if given.provision else ""
        return Condition(key=f"condition/{number}", provision=provision, **dict(point(given, demand=True)))

    written = {
        "consensus": [point(each) for each in _distinct(reply.consensus)],
        "tensions": [point(each) for each in _distinct(reply.tensions)],
        "conditions": [condition(number, each) for number, each in enumerate(_distinct(reply.conditions), 1)],
        "written": True,
    }
    return counted.model_copy(update=written), len(ballots) - len(shown)


def _distinct(points: Sequence[Any]) -> list[Any]:
    return list({each.point: each for each in points}.values())


def _ballot(ballot: Ballot, number: int, lookup: BillLookup, reasons: bool) -> str:
    marks = []
    for mark in ballot.marks:
        why = f": {mark.reason}" if reasons else "."
        marks.append(
            f"{mark.criterion} {mark.score or 'not scored'} ({lookup.tags[mark.cites.provision]}){why}"
        )
    condition = f" Condition: {ballot.condition}" if ballot.condition else ""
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
