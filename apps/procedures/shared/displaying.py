"""What the pages of several procedures work out in the same way."""

from collections.abc import Iterable

from apps.amendments.amendment import Amendment


def timeline(stages: Iterable[str], current: int) -> list[tuple[str, str]]:
    """Each stage with its state, for `timeline.html`. `current` counts from 0."""
    found = []
    for place, stage in enumerate(stages):
        if place < current:
            found.append((stage, "done"))
        elif place == current:
            found.append((stage, "now"))
        else:
            found.append((stage, "to come"))
    return found


def amendment_numbers(source: str, amendments: Iterable[Amendment]) -> list[int]:
    """The numbers of the amendments that were drafted from one term or condition."""
    return [number for number, each in enumerate(amendments, 1) if source in each.sources]
