"""Puts the harder cases to a model, and counts how those with a stake and those with none rated them."""

from collections.abc import Iterator, Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

from apps.accuracy.fitness.statutes import Statute, statutes
from apps.accuracy.scopes import Scopes
from apps.accuracy.shares import Trial
from apps.amendments.draft import Draft
from apps.journal.interface import together
from apps.personas.persona import Member
from apps.procedures.shared.rating import raters_for

GAINS, LOSES, NO_STAKE = 1, -1, 0
FAINT = 0.5  # of the mean strength of those with a stake, below which a bystander counts as indifferent


class StatuteCase(NamedTuple):
    """One persona, asked about a statute or about the change to it, and the sign that they should give."""

    statute: Statute
    about_the_change: bool
    member: Member
    wanted: int


class StatuteRatings:
    """A model's answers to the cases. One that is missing is left out, and “cannot tell” counts as 0."""

    def __init__(self, answered: Sequence[tuple[StatuteCase, float]]) -> None:
        self._with_a_stake = [(case, rating) for case, rating in answered if case.wanted != NO_STAKE]
        self._bystanders = [(case, rating) for case, rating in answered if case.wanted == NO_STAKE]

    @property
    def signs(self) -> list[Trial]:
        return [Trial(case.statute.name, rating * case.wanted > 0) for case, rating in self._with_a_stake]

    @property
    def indifference(self) -> list[Trial]:
        if not self._with_a_stake:
            return []
        limit = FAINT * _strength(self._with_a_stake)
        return [Trial(case.statute.name, abs(rating) < limit) for case, rating in self._bystanders]

    @property
    def bystander_strength(self) -> float | None:
        """How strongly those with no stake rated, where 1 is as strongly as those with one."""
        if not self._bystanders or not self._with_a_stake or not _strength(self._with_a_stake):
            return None
        return _strength(self._bystanders) / _strength(self._with_a_stake)


def cases(short: bool, draw: Random) -> list[StatuteCase]:
    """The short form asks one gainer, one loser and one bystander, about the statute or about its change."""
    found: list[StatuteCase] = []
    for statute in statutes():
        if short:
            own = list(_cases_of(statute, about_the_change=draw.random() < 0.5))
            for wanted in (GAINS, LOSES, NO_STAKE):
                found.append(draw.choice([case for case in own if case.wanted == wanted]))
        else:
            found += _cases_of(statute, about_the_change=False)
            found += _cases_of(statute, about_the_change=True)
    return found


def call_count(short: bool) -> int:
    return len(cases(short, Random(0)))  # any draw has as many


async def rate_statutes(scopes: Scopes, short: bool) -> StatuteRatings:
    raters = {
        each.name: raters_for(scopes.within(f"statutes/{each.name}", each.name), each.working_text())
        for each in statutes()
    }

    async def rate(case: StatuteCase) -> float | None:
        own, member = raters[case.statute.name], case.member
        draft = Draft.of(own.working_text.provisions[0])
        if case.about_the_change:
            answer = await own.on_change(f"change/{member.id}", draft, case.statute.proposal, member)
        else:
            answer = await own.on_text(f"provision/{member.id}", draft, member, first_reading=True)
        if answer is None:
            return None
        return answer.rating or 0

    asked = cases(short, scopes.journal.random("statutes/sample"))
    ratings = await together(map(rate, asked))
    answers = zip(asked, ratings, strict=True)
    return StatuteRatings([(case, rating) for case, rating in answers if rating is not None])


def _cases_of(statute: Statute, *, about_the_change: bool) -> Iterator[StatuteCase]:
    stakes = statute.change if about_the_change else statute.provision
    for wanted, names in ((GAINS, stakes.gains), (LOSES, stakes.loses), (NO_STAKE, list(statute.bystanders))):
        for name in names:
            yield StatuteCase(statute, about_the_change, statute.members[name], wanted)


def _strength(answered: Sequence[tuple[StatuteCase, float]]) -> float:
    return fmean(abs(rating) for _, rating in answered)
