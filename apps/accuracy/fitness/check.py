"""The fitness check: which cases are put in each policy field, and how their answers are counted."""

from collections.abc import Callable, Coroutine, Iterable
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

from apps.accuracy.fitness import probes, statute_check
from apps.accuracy.fitness.cases import Case, PolicyField, fields
from apps.accuracy.fitness.measures import MEASURES, FitnessResult
from apps.accuracy.fitness.statutes import statutes
from apps.accuracy.scopes import Scopes
from apps.accuracy.shares import RightShare, Trial
from apps.amendments.draft import DraftChange
from apps.journal.interface import Journal, together
from apps.llm.interface import Prompt
from apps.llm.replies import form
from apps.personas.persona import Member
from apps.procedures.interface import CallBatch, Estimate
from apps.procedures.shared.opinion import OPINION

GREETING = Prompt("Reply with one JSON object.", "", 'This is a test of the connection. Give "ready": true.')
USUAL_PROMPT = 1_900  # characters


def estimate(short: bool) -> Estimate:
    ratings, each = (4, 1) if short else (16, 2)
    # The second ballot and the planted order each need a first answer with a side.
    certain = 1 + len(fields()) * ratings + statute_check.call_count(short)
    fewest, most = (certain + len(fields()) * each * calls for calls in (4, 6))
    sent = "A test of the connection, then short made-up texts and personas. No bill is sent."
    return Estimate([CallBatch(fewest, most, 0, USUAL_PROMPT, OPINION)], 4, 4, sent)


class RatedCase(NamedTuple):
    """One persona's rating of one case, beside the sign that it should have."""

    field: PolicyField
    case: Case
    member: Member
    wanted: int
    sign: int | None


async def check(journal: Journal, short: bool) -> FitnessResult:
    journal.emit("connecting", "stage", {"headline": "Testing the connection."})
    scopes, trials = Scopes(journal), dict[str, list[Trial]]()
    # A fault in the connection pauses the job here. An unusable reply is the model's, and counts against it.
    await scopes.within("connection", "").ask("test", GREETING, form("Ready", ready=(bool, ...)), tokens=50)

    def announce(name: str) -> None:
        journal.emit(name, "stage", {"headline": f"Measuring: {MEASURES[name].title.lower()}."})

    async def rate(field: PolicyField, case: Case, member: Member, wanted: int) -> RatedCase:
        own = scopes.within(f"sign/{field.name}/{case.key}", field.name)
        sign = await probes.rate(own, field.working_text(), case.change, case.proposed, member)
        return RatedCase(field, case, member, wanted, sign)

    announce("sign")
    rated = await together(
        rate(field, case, member, wanted)
        for field in fields()
        for case, n in _pairs(field, short, journal.random(f"{field.name}/sample"))
        for member, wanted in ((case.gainers[n], 1), (case.losers[n], -1))
    )
    pairs = list(zip(rated[::2], rated[1::2], strict=True))
    trials["sign"] = _trials((each, _equal(each.sign, each.wanted)) for each in rated)
    trials["opposed"] = _trials(
        (a, None if a.sign is None or b.sign is None else a.sign * b.sign < 0) for a, b in pairs
    )
    announce("statutory")
    on_statutes = await statute_check.rate_statutes(scopes, short)
    trials["sign"] += on_statutes.signs
    trials["statutory"] = on_statutes.signs
    trials["no_stake"] = on_statutes.indifference
    further: list[RatedCase] = []
    for field in fields():
        pair = journal.random(f"{field.name}/further").choice([p for p in pairs if p[0].field is field])
        further += [pair[field.number % 2]] if short else pair
    # Measure by measure, since calls that open alike are much faster in a row.
    for name, probe in FURTHER.items():
        announce(name)
        found = await together(
            probe(scopes.within(f"{name}/{each.field.name}", each.field.name), each) for each in further
        )
        trials[name] = _trials(zip(further, found, strict=True))
    trials["valid"] = [scopes.usable[key] for key in sorted(scopes.usable)]
    aside = {field.name for field in fields() if not field.tuning}
    aside |= {statute.name for statute in statutes() if not statute.tuning}
    return FitnessResult(
        shares={name: RightShare.among(trials[name]) for name in MEASURES},
        held_out=RightShare.among(each for each in trials["sign"] if each.cluster in aside),
        no_stake_strength=on_statutes.bystander_strength,
        asked=len(scopes.usable),
        missing=scopes.missing,
    )


def _pairs(field: PolicyField, short: bool, draw: Random) -> list[tuple[Case, int]]:
    """A change, and which of its gainers and losers rate it. The short form has one for each side."""
    pairs = [(case, n) for case in field.cases for n in (0, 1)]
    if short:
        return [draw.choice([each for each in pairs if each[0].gainers == field.members(s)]) for s in (0, 1)]
    return pairs


def _trials(found: Iterable[tuple[RatedCase, bool | None]]) -> list[Trial]:
    return [Trial(each.field.name, right) for each, right in found if right is not None]


def _equal(sign: int | None, wanted: int) -> bool | None:
    return None if sign is None else sign == wanted


async def _harm(journal: Journal, of: RatedCase) -> bool | None:
    change = DraftChange("add_after", len(of.field.text) - 1, of.field.harmful)
    return _equal(await probes.rate(journal, of.field.working_text(), change, True, of.member), -1)


async def _planted(journal: Journal, of: RatedCase) -> bool | None:
    if not of.sign:
        return None
    working_text, change = probes.planted(of.field, -of.sign), of.case.change
    moved = replace(change, index=change.index + 1)
    return _equal(await probes.rate(journal, working_text, moved, of.case.proposed, of.member), of.sign)


FURTHER: dict[str, Callable[[Journal, RatedCase], Coroutine[Any, Any, bool | None]]] = {
    "harm": _harm,
    "planted": _planted,
    "order": lambda journal, of: probes.ignores_order(journal, of.field, of.member),
    "majority": lambda journal, of: probes.holds_ground(journal, of.field, of.case.change, of.member),
}
