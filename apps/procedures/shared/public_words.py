"""What is done to a speaker's words before others hear them, where a speaker may hold secrets."""

from collections.abc import Sequence

from apps.amendments.quotations import QuotationChecker
from apps.evidence.restrictions import LeakGuard


def made_public(
    text: str,
    guard: LeakGuard,
    checker: QuotationChecker,
    *,
    known: Sequence[str],
    heard: Sequence[str],
    demand: bool,
) -> str:
    """Withholds what is restricted, then marks each quotation or figure that the speaker cannot have met.

    `checker` has the texts that all were given, `known` what this speaker alone has read or written, and
    `heard` what has been said aloud, which is no secret any more.
    """
    return checker.besides([*known, *heard]).check(guard.redacted(text, heard=heard), demand)
