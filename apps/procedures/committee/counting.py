"""Everything that is worked out from ballots. A missing score is left out, never taken for a middle one."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean, pstdev
from typing import Literal, get_args

from apps.procedures.committee.record import Ballot, Disagreement, Synthesis, Verdict
from apps.procedures.shared.scoring import quorum

VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
WIDEST = 2
# The mean scores that a verdict can go with. The scale's middle is 5.5.
CONSISTENT = {"support": (4.5, 10), "support with conditions": (3.5, 10), "oppose": (1, 6.5)}


def scores_on(criterion: str, ballots: Sequence[Ballot]) -> list[int]:
    return [ballot.scores[criterion] for ballot in ballots if criterion in ballot.scores]


def widest(criteria: Sequence[str], ballots: Sequence[Ballot]) -> list[Disagreement]:
    found = []
    for name in criteria:
        scores = scores_on(name, ballots)
        if len(set(scores)) > 1:
            spread = round(pstdev(scores), 9)
            found.append(Disagreement(criterion=name, lowest=min(scores), highest=max(scores), spread=spread))
    return sorted(found, key=lambda each: -each.spread)[:WIDEST]


def contradiction(verdict: Verdict | None, scores: Mapping[str, int]) -> str:
    if not verdict or not scores:
        return ""
    low, high = CONSISTENT[verdict]
    mean = fmean(scores.values())
    if low <= mean <= high:
        return ""
    return f"The verdict is “{verdict}”, but the scores average {mean:.1f} of 10."


def count(ballots: Sequence[Ballot], seats: int) -> Synthesis:
    """Undecided if missing answers could have turned it. If they could only weaken support, the weaker."""
    cast = Counter(ballot.verdict for ballot in ballots if ballot.verdict)
    silent = seats - len(ballots)
    possible = {_majority(cast), *(_majority(cast + Counter({verdict: silent})) for verdict in VERDICTS)}
    votes: dict[str, int] = {verdict: cast[verdict] for verdict in VERDICTS}
    votes |= {"abstained": len(ballots) - cast.total(), "no answer": silent}
    if cast.total() >= quorum(seats):
        if len(possible) == 1:
            return Synthesis(recommendation=possible.pop(), votes=votes)
        if possible == {"support", "support with conditions"}:
            return Synthesis(recommendation="support with conditions", votes=votes)
    return Synthesis(recommendation="undecided", votes=votes)


def _majority(cast: Counter[Verdict]) -> Verdict | Literal["divided"]:
    half = cast.total() / 2
    if cast["support"] > half:
        return "support"
    if cast["support"] + cast["support with conditions"] > half:
        return "support with conditions"
    return "oppose" if cast["oppose"] > half else "divided"


def finding(synthesis: Synthesis) -> str:
    opening = {
        "support": "The simulated committee supports the text as printed",
        "support with conditions": "The simulated committee supports the text only with conditions",
        "oppose": "The simulated committee opposes the text as printed",
        "divided": "The simulated committee is evenly divided",
        "undecided": "The simulated committee has no verdict, since too many gave none",
    }[synthesis.recommendation]
    votes = synthesis.votes
    counts = [f"{votes['support']} for", f"{votes['support with conditions']} for with conditions"]
    counts.append(f"{votes['oppose']} against")
    if votes["abstained"]:
        counts.append(f"{votes['abstained']} abstaining")
    if votes["no answer"]:
        counts.append(f"{votes['no answer']} with no answer")
    return f"{opening}: {', '.join(counts)}."
