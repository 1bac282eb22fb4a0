"""Scores a source by stated rules. It says who is speaking and when, and not whether they are right."""

import datetime
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from pydantic import BaseModel

from apps.amendments.figures import figures_in
from apps.evidence.interface import KINDS, CredibilityRules, DocumentOrigin, FoundPassage, Kind, folded

SHARED_WORDS = 3


class CredibilityReason(NamedTuple):
    """One part of a credibility score: its points, and why they were given."""

    points: int
    words: str


class Credibility(BaseModel):
    """A source's score from 0 to 100, with the reasons that add up to it."""

    score: int  # from 0 to 100
    reasons: list[CredibilityReason]


def credibility(
    origin: DocumentOrigin, rules: CredibilityRules, today: datetime.date, backers: Sequence[str] = ()
) -> Credibility:
    reasons = [
        CredibilityReason(rules.kinds.get(origin.kind, 0), KINDS[origin.kind]),
        _dated(origin, rules, today),
    ]
    if backers:
        points = min(rules.corroboration * len(backers), rules.most_corroboration)
        reasons.append(CredibilityReason(points, f"A figure in it is also given by {', '.join(backers)}"))
    return Credibility(score=max(0, min(100, sum(each.points for each in reasons))), reasons=reasons)


def corroborated(sources: Sequence[FoundPassage], language: str) -> Iterator[list[str]]:
    """For each, the other named publishers who give one of its sums or percentages, in like words."""
    from apps.bills.ranking import query_stems  # slow to load

    figures = [
        {(f.value, f.unit) for f in figures_in(each.text) if f.unit in ("money", "share")} for each in sources
    ]
    words = [{stem for stem in query_stems(each.text, [language]) if stem.isalpha()} for each in sources]
    for n, own in enumerate(sources):
        backers = {}
        for m, other in enumerate(sources):
            agrees = figures[n] & figures[m] and len(words[n] & words[m]) >= SHARED_WORDS
            if agrees and other.text != own.text:  # a copy is no second witness
                backers[folded(other.publisher)] = other.publisher
        if own.publisher:
            yield [name for key, name in backers.items() if key not in ("", folded(own.publisher))]
        else:
            yield []


def kind_at(url: str, rules: CredibilityRules) -> Kind:
    """By the longest listed domain that the host is, or is under."""
    labels = (urlsplit(url).hostname or "").split(".")
    domains = (".".join(labels[start:]) for start in range(len(labels)))
    return next((rules.domains[each] for each in domains if each in rules.domains), "unknown")


def _dated(origin: DocumentOrigin, rules: CredibilityRules, today: datetime.date) -> CredibilityReason:
    if origin.published is None or origin.published > today:
        return CredibilityReason(rules.undated, "Dated in the future" if origin.published else "Undated")
    years = (today - origin.published).days / 365.25
    words = f"Published in {origin.published.year}"
    if years <= rules.recent_years:
        return CredibilityReason(rules.recent, f"{words}, within {rules.recent_years} years")
    if years > rules.old_years:
        return CredibilityReason(rules.old, f"{words}, over {rules.old_years} years ago")
    return CredibilityReason(0, words)
