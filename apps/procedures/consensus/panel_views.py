"""What the first reading made of each section, to set beside the real letters, which it had not heard."""

from collections import defaultdict
from collections.abc import Sequence

from apps.procedures.consensus.record import ConsensusOutcome
from apps.procedures.interface import PanelView
from apps.procedures.letters import Leaning


def panel_views(outcome: ConsensusOutcome) -> dict[str, PanelView]:
    """Stakeholders give the side if any rated it, as they are who writes. None from a letter counts."""
    groups = outcome.stakeholders.groups if outcome.stakeholders else []
    from_letters = {each.people[0].id for each in groups if each.letter}
    ratings: defaultdict[str, dict[str, list[float]]] = defaultdict(
        lambda: {"stakeholders": [], "public": []}
    )
    for reading in outcome.first_reading:
        own = ratings[reading.section_key]
        by_stake = reading.stakeholders.ratings if reading.stakeholders else []
        own["stakeholders"] += [each.value for each in by_stake if each.rater not in from_letters]
        if reading.examined:
            own["public"] += [each.value for each in reading.ratings]
    views = {}
    for key, own in ratings.items():
        if rated := {who: values for who, values in own.items() if values}:
            counted = "; ".join(f"{who} {_counted(values)}" for who, values in rated.items())
            views[key] = PanelView(_side(own["stakeholders"] or own["public"]), counted, after_letters=False)
    return views


def _side(ratings: Sequence[float]) -> Leaning:
    balance = sum(each > 0 for each in ratings) - sum(each < 0 for each in ratings)
    if not balance:
        return "divided"
    return "for" if balance > 0 else "against"


def _counted(ratings: Sequence[float]) -> str:
    counted = f"{sum(each > 0 for each in ratings)} for, {sum(each < 0 for each in ratings)} against"
    return f"{counted}, {ratings.count(0)} neutral" if 0 in ratings else counted
