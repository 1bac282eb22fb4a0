"""Who wins a round, and when the rounds end."""

import math
from collections.abc import Sequence

from apps.procedures.consensus.record import Ending, Round

CONVERGED_SCORE = 0.6
CONVERGED_SPREAD = 0.15
PATIENCE = 3  # rounds without gain


def decide(round_: Round) -> tuple[str | None, str]:
    """The winner, or why there is none. A tie goes to the unchanged text, then to the earlier seat."""
    seats = len(round_.panel)
    proposed = seats - len(round_.silent)
    if proposed * 2 < seats:
        return None, f"Only {proposed} of {seats} personas gave a usable proposal."
    scores = {each.id: round(each.score or 0, 9) for each in round_.contenders}
    unchanged = round_.candidates[0]
    if unchanged.id not in scores:
        return None, f"Only {len(unchanged.ratings)} of {unchanged.asked} personas rated the unchanged text."
    if len(scores) == 1 and not all(each.set_aside for each in round_.candidates[1:]):
        return None, "No proposal got enough ratings to be scored."
    return max(scores, key=lambda id_: scores[id_]), ""


def ending_of(rounds: Sequence[Round], most: int) -> Ending | None:
    """None while another round is due."""
    best = -math.inf
    idle = 0  # rounds since the last gain
    for round_ in rounds:
        winner = round_.chosen
        if winner is None or winner.score is None or winner.mean is None or winner.spread is None:
            idle += 1
        elif (
            winner.mean - round_.penalty * winner.spread >= CONVERGED_SCORE
            and winner.spread <= CONVERGED_SPREAD
        ):
            return "converged"
        else:
            idle = 0 if winner.author and winner.score > best else idle + 1
            best = max(best, winner.score)
    if idle < PATIENCE and len(rounds) < most:
        return None
    if not any(round_.winner for round_ in rounds):
        return "no_quorum"
    return "stalled" if idle >= PATIENCE else "out_of_rounds"
