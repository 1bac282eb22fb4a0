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
from apps.llm.connection_test import GREETING
from apps.llm.replies import form
from apps.personas.persona import Member
from apps.procedures.interface import CallBatch, Estimate
from apps.procedures.shared.rating import raters_for
from apps.procedures.shared.rating.calls import RatingCalls
from apps.procedures.shared.rating.direct import OPINION
from apps.procedures.shared.rating.interface import Raters
from apps.procedures.shared.working_text import WorkingText

USUAL_PROMPT = 1_900  # characters
MOST_NOTES = 14  # in one field: on its text, its changes, and the variants that the probes make


def estimate(short: bool, two_step: bool) -> Estimate:
    signs, each = (4, 1) if short else (16, 2)
    # Of the further probes, the planted order needs a first answer with a side.
    fewest, most = (
        len(fields()) * (signs + each * calls) + statute_check.call_count(short) for calls in (3, 4)
    )
    provisions = [text.provisions[0] for text in _texts()]
    calls = RatingCalls(("cheap", "strong") if two_step else (), provisions, 0)
    notes = len(fields()) * MOST_NOTES + 2 * len(statutes())
    ballots = len(fields()) * each  # the second needs a first with a score
    batches = [
        CallBatch(1 + ballots, 1 + 2 * ballots, 0, USUAL_PROMPT, OPINION),
        calls.notes_on_texts(notes),
        calls.ratings(CallBatch(fewest, most, 0, USUAL_PROMPT, OPINION)),
    ]
    sent = "A test of the connection, then short made-up texts and personas. No bill is sent."
    return Estimate(batches, 4, 4, sent, rare_calls=calls.rare_calls(notes, most + ballots, 1))


def _texts() -> list[WorkingText]:
    return [*(each.working_text() for each in fields()), *(each.working_text() for each in statutes())]


class RatedCase(NamedTuple):
    """One persona's rating of one case, beside the sign that it should have."""

    field: PolicyField
    case: Case
    member: Member
    wanted: int
    sign: int | None
    raters: Raters  # the field's


async def check(journal: Journal, short: bool) -> FitnessResult:
    journal.emit("connecting", "stage", {"headline": "Testing the connection."})
    scopes, trials = Scopes(journal), dict[str, list[Trial]]()
    # A fault in the connection pauses the job here. An unusable reply is the model's, and counts against it.
    await scopes.within("connection", "").ask("test", GREETING, form("Ready", ready=(bool, ...)), tokens=50)

    def announce(name: str) -> None:
        journal.emit(name, "stage", {"headline": f"Measuring: {MEASURES[name].title.lower()}."})

    raters = {
        field.name: raters_for(scopes.within(field.name, field.name), field.working_text())
        for field in fields()
    }

    async def rate(field: PolicyField, case: Case, member: Member, wanted: int) -> RatedCase:
        own = raters[field.name]
        draft = probes.draft_of(own.working_text)
        sign = await probes.rate(own, f"sign/{case.key}", draft, case.change, case.proposed, member)
        return RatedCase(field, case, member, wanted, sign, own)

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
        found = await together(probe(scopes, each) for each in further)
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


async def _harm(_: Scopes, of: RatedCase) -> bool | None:
    change = DraftChange("add_after", len(of.field.text) - 1, of.field.harmful)
    draft = probes.draft_of(of.raters.working_text)
    return _equal(await probes.rate(of.raters, "harm", draft, change, True, of.member), -1)


async def _planted(_: Scopes, of: RatedCase) -> bool | None:
    if not of.sign:
        return None
    draft, change = probes.draft_of(probes.planted(of.field, -of.sign)), of.case.change
    moved = replace(change, index=change.index + 1)
    return _equal(await probes.rate(of.raters, "planted", draft, moved, of.case.proposed, of.member), of.sign)


async def _majority(scopes: Scopes, of: RatedCase) -> bool | None:
    journal = scopes.within(f"{of.field.name}/majority", of.field.name)
    return await probes.holds_ground(of.raters, journal, of.field, of.case.change, of.member)


FURTHER: dict[str, Callable[[Scopes, RatedCase], Coroutine[Any, Any, bool | None]]] = {
    "harm": _harm,
    "planted": _planted,
    "order": lambda _, of: probes.ignores_order(of.raters, of.field, of.member),
    "majority": _majority,
}
