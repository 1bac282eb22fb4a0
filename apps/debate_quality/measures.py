"""How a debate went, from nothing but who said what. It imports no Django."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from apps.procedures.interface import Utterance

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class QualityMeasure(NamedTuple):
    """One figure that describes a debate: its name, its meaning, and how it is shown."""

    key: str
    name: str
    meaning: str
    digits: int
    scale: int = 1  # 100 for a share, which is shown in percent

    def shown(self, value: float | None, sign: bool = False) -> str:
        if value is None:
            return "–"
        rounded = round(value * self.scale, self.digits) or 0
        plus = "+" if sign and rounded else ""
        return f"{rounded:{plus},.{self.digits}f}".replace("-", "−")


QUALITY = (
    QualityMeasure(
        "throughput", "Throughput", "Turns for each 1,000 words: how fast the floor changes hands.", 1
    ),
    QualityMeasure(
        "responsiveness", "Responsiveness", "How alike in meaning a turn is to the one before, up to 1.", 3
    ),
)
OUTCOMES = (
    QualityMeasure("motions", "Motions accepted", "In percent of those decided.", 0, 100),
    QualityMeasure("amendments", "Amendments accepted", "In percent of those decided.", 0, 100),
    QualityMeasure("bill", "Bill accepted", "In percent of the runs that reached a decision.", 0, 100),
)
DETAIL = (
    QualityMeasure(
        "unrelated", "Likeness by chance", "The same, between turns that are not next to each other.", 3
    ),
    QualityMeasure("turns", "Turns", "What one speaker says before another does.", 0),
    QualityMeasure("words", "Words", "", 0),
)
# These depend on the embedding model, so two models' figures are never compared.
EMBEDDED = ("responsiveness", "unrelated")
Embed = Callable[[Sequence[str]], "NDArray[np.float32]"]


def turns_of(said: Sequence[Utterance]) -> list[Utterance]:
    """The debate with each speaker's consecutive utterances joined."""
    spoken = (each for each in said if each.text.strip())
    return [
        Utterance(speaker, " ".join(each.text for each in own))
        for speaker, own in groupby(spoken, lambda e: e.speaker)
    ]


def count_measures(turns: Sequence[Utterance]) -> dict[str, float]:
    words = sum(len(each.text.split()) for each in turns)
    return {"turns": len(turns), "words": words, "throughput": 1000 * len(turns) / words} if words else {}


def similarity_measures(turns: Sequence[Utterance], embed: Embed) -> dict[str, float]:
    """The mean cosine between turns that are next to each other, and between those that are not.

    `embed` gives vectors of length one.
    """
    count = len(turns)
    if count < 2:
        return {}
    vectors = embed([each.text for each in turns]).astype(float)
    adjacent = float((vectors[1:] * vectors[:-1]).sum())
    found = {"responsiveness": adjacent / (count - 1)}
    if count > 2:
        every_pair = float((vectors.sum(axis=0) ** 2).sum() - (vectors**2).sum()) / 2
        found["unrelated"] = (every_pair - adjacent) / ((count - 1) * (count - 2) / 2)
    return found
