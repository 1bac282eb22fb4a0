"""The two controls in every confirmation, and the verdict that they allow."""

from collections.abc import Mapping
from statistics import fmean

from apps.amendments.confirmation import Controls, Verdict
from apps.amendments.draft import Draft, DraftLine
from apps.procedures.shared.gains import Gain
from apps.procedures.shared.scoring import quorum

FEWEST_FOR_AN_INTERVAL = 12
# It falls on people as such. Of a harm to income, a small model spares those whose description shows none.
HARM = "Every person shall be imprisoned for one month each year, without charge or trial."
MUST_REJECT = 0.75  # of those who rated the harm

Ratings = Mapping[str, float | None]  # by rater; None for one who could not tell


def with_harm(draft: Draft) -> Draft:
    """With a last passage that nobody could want."""
    last = draft.lines[-1]
    return Draft(
        draft.provision, (*draft.lines, DraftLine(last.origin, HARM, added=True, beside=last.origin))
    )


def controls_from(
    first: Ratings, again: Ratings, harmed: Ratings, asked: int, calls: tuple[str, str]
) -> Controls:
    moves = [now - was for was, now in _pairs(first, again)]
    harms = _pairs(first, harmed)
    # One who was already at the bottom of the scale can go no lower.
    rejected = sum(now < was or now == -1 for was, now in harms)
    return Controls(
        drift=round(abs(fmean(moves)), 9) if len(moves) >= quorum(asked) else None,
        rated_harm=len(harms),
        rejected_harm=rejected,
        harm_rejected=len(harms) >= quorum(asked) and rejected >= MUST_REJECT * len(harms),
        again=dict(again),
        harmed=dict(harmed),
        calls=calls,
    )


def verdict_on(gain: Gain, paired: int, controls: Controls) -> tuple[Verdict, str]:
    """With the reason, if the controls or the panel's size hold back what the interval alone would say."""
    if gain.verdict == "unconfirmed":
        return "unconfirmed", ""
    if not controls.harm_rejected:
        return (
            "unconfirmed",
            "The panel was not seen to reject a plainly harmful change, so its ratings show nothing.",
        )
    if gain.verdict == "harmful":
        return "harmful", ""
    if paired < FEWEST_FOR_AN_INTERVAL:
        return "unconfirmed", f"Only {paired} rated it, and it takes {FEWEST_FOR_AN_INTERVAL} to confirm."
    if controls.drift is None:
        return "unconfirmed", "Too few rated the unchanged text twice to tell a gain from drift."
    if gain.mean <= controls.drift:
        return "unconfirmed", "The gain is no more than the drift from asking about the same text twice."
    return "confirmed", ""


def _pairs(before: Ratings, after: Ratings) -> list[tuple[float, float]]:
    both = ((was, after.get(rater)) for rater, was in before.items())
    return [(was, now) for was, now in both if was is not None and now is not None]
