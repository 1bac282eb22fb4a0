"""Redoes a speaker's simple sums, so that a figure which follows from true ones is not taken for invented.

Almost any number can be made from two of a long bill's figures. So a sum counts only where its sentence
shows the working, or where it gives one of the text's rates or periods in another unit.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import permutations
from typing import NamedTuple

from apps.amendments.figures import FIGURE, NEARBY, Figure

TIMES_A_YEAR = {"day": 365, "week": 52, "month": 12, "year": 1}
ADVERBS = {"daily": "day", "weekly": "week", "monthly": "month", "yearly": "year", "annual": "year"}
MINUTES = {"minute": 1, "hour": 60, "day": 1440, "week": 10_080, "month": 43_800, "year": 525_600}
# “$15 a month”, “$180 per worker annually”
RATE = re.compile(
    r"(?:[ -](?:a|per|for each)[ -][a-z]+)??[ -]"
    rf"(?:(?:a|per|each|every)[ -]({'|'.join(TIMES_A_YEAR)})|({'|'.join(ADVERBS)})(?:ly)?)\b",
    re.IGNORECASE | re.ASCII,
)
LENGTH = re.compile(rf"[ -]({'|'.join(MINUTES)})s?\b", re.IGNORECASE | re.ASCII)
HEDGED = re.compile(r"\b(?:about|around|roughly|nearly|almost|approximately) $", re.IGNORECASE)
THE_REST = re.compile(r"\b(?:other|remaining) $", re.IGNORECASE)
SENTENCE_END = re.compile(r"[.!?][\"”’]?\s+(?=[A-Z\"“$€£])|\n")
ROUGHLY = Decimal("0.03")  # also the slack between 90 days and three months
REACH = 200  # characters


class PeriodicSum(NamedTuple):
    """A sum for each period, or a number of periods."""

    value: Decimal
    period: str


class Arithmetic:
    """The rates and periods in some texts, from which a speaker's figure may follow."""

    def __init__(self, texts: Iterable[str], others: "Arithmetic | None" = None) -> None:
        found = [each for text in texts for each in FIGURE.finditer(text)]
        self._rates: set[PeriodicSum] = {rate for each in found if (rate := _rate(each))}
        self._lengths: set[PeriodicSum] = {length for each in found if (length := _length(each))}
        if others:
            self._rates |= others._rates
            self._lengths |= others._lengths

    def bears_out(self, found: re.Match[str], sound: Sequence[re.Match[str]]) -> bool:
        """`sound` are the figures of the same prose that are in no doubt."""
        said = Figure.of(found)
        beside = [Figure.of(each) for each in sound if _in_one_sentence(each, found)]
        if length := _length(found):
            return any(_as_long(length, each) for each in self._lengths)
        results = list(_workings(found, beside))
        if rate := _rate(found):
            results += self._in_period(rate.period, beside)
        slack = _slack(found)
        return any(abs(said.value - result) <= slack for result in results)

    def _in_period(self, period: str, beside: Sequence[Figure]) -> Iterator[Decimal]:
        """Each of the text's rates, for one payer and for as many as the sentence names."""
        for rate in self._rates:
            converted = rate.value * TIMES_A_YEAR[rate.period] / TIMES_A_YEAR[period]
            if rate.period != period:
                yield converted
            yield from (converted * each.value for each in beside if _is_a_number_of(each))


def _workings(found: re.Match[str], beside: Sequence[Figure]) -> Iterator[Decimal]:
    """What one step makes of the figures beside it, in its own unit."""
    unit = Figure.of(found).unit
    if unit == "share" and THE_REST.search(_before(found)):
        yield from (100 - each.value for each in beside if each.unit == "share")
    for first, second in permutations(set(beside), 2):
        a, b = first.value, second.value
        if unit == "money" and first.unit == "money":
            if second.unit == "money":
                yield from (a + b, a - b)
            elif second.unit == "share":
                yield from (a * b / 100, a + a * b / 100, a - a * b / 100)
            elif _is_a_number_of(second):
                yield a * b
        elif unit == "share" and first.unit == second.unit and first.unit in ("money", "count") and a:
            yield from (100 * b / a, 100 * abs(b - a) / a)


def _slack(found: re.Match[str]) -> Decimal:
    """A result may be rounded to the last digit given, or further after “about”."""
    said = Figure.of(found)
    rounding = said.leeway or Decimal(5).scaleb(int(said.value.as_tuple().exponent) - 1)
    return max(rounding, said.value * ROUGHLY) if HEDGED.search(_before(found)) else rounding


def _is_a_number_of(figure: Figure) -> bool:
    return figure.unit in ("count", "period", "") and figure.value > 1


def _as_long(said: PeriodicSum, given: PeriodicSum) -> bool:
    minutes, given_minutes = said.value * MINUTES[said.period], given.value * MINUTES[given.period]
    return said.period != given.period and abs(minutes - given_minutes) <= given_minutes * ROUGHLY


def _rate(found: re.Match[str]) -> PeriodicSum | None:
    period = RATE.match(found.string, found.end())
    if not period or (figure := Figure.of(found)).unit != "money":
        return None
    return PeriodicSum(figure.value, period[1].lower() if period[1] else ADVERBS[period[2].lower()])


def _length(found: re.Match[str]) -> PeriodicSum | None:
    period = LENGTH.match(found.string, found.end())
    if not period or (figure := Figure.of(found)).unit in ("money", "share"):
        return None
    return PeriodicSum(figure.value, period[1].lower())


def _before(found: re.Match[str]) -> str:
    return found.string[max(found.start() - NEARBY, 0) : found.start()]


def _in_one_sentence(one: re.Match[str], other: re.Match[str]) -> bool:
    start, end = sorted((one.start(), other.start()))
    return end - start <= REACH and not SENTENCE_END.search(one.string, start, end + 1)
