"""A pool or a panel beside its source, and what it lacks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from apps.personas.groups import in_order, traits_of
from apps.personas.importing.interface import some
from apps.personas.persona import Member
from apps.personas.provenance import MOST_CHARTED, UNKNOWN_YEAR, Margin, Provenance, shares_of
from apps.render.charts import BarPair, paired_chart

NOTABLE_MISS = 0.03
NOTABLE_SHARE = 0.01
SMALLEST_USEFUL_POOL = 35  # a usual round, and its confirmers
MOST_CHARTS = 16
# What a pool is expected to record, each with the parts of a trait's name that would show it.
USUAL_TRAITS = {
    "age": ("age", "agep"),
    "sex": ("sex", "gender"),
    "income": ("income", "inc"),
    "tenure": ("housing", "tenure", "ownhome"),
    "education": ("educ",),
    "race or ethnicity": ("race", "ethnic"),
}


class TraitShare(NamedTuple):
    """One value of a trait: its share of the personas, and of the source's population."""

    value: str
    own: float  # in per cent
    source: float | None

    @property
    def miss(self) -> float:
        return 0 if self.source is None else abs(self.own - self.source)


class Trait(NamedTuple):
    """How one trait is spread among the personas, with the source's figures if there are any."""

    name: str
    shares: list[TraitShare]
    margin: Margin | None
    lacking: int  # how many personas have no value for it

    @property
    def compared(self) -> bool:
        return bool(self.margin and self.margin.shares)

    @property
    def worst(self) -> TraitShare | None:
        return max(self.shares, key=lambda share: share.miss) if self.compared else None

    @property
    def chart(self) -> str:
        pairs = [BarPair(share.value, share.source, share.own) for share in self.shares]
        top = max(max(share.own, share.source or 0) for share in self.shares)
        return paired_chart(
            pairs, names=("Source", "Personas"), x="Per cent", span=(0, min(top // 10 * 10 + 10, 100))
        )


class Composition:
    """A pool or a panel compared with its source, trait by trait, and the gaps that this shows."""

    def __init__(
        self, members: Sequence[Member], provenance: Provenance, pool: Sequence[Member] = ()
    ) -> None:
        """A panel is compared with its `pool` on traits that have no source."""
        self.members = members
        self.provenance = provenance
        about = {"table": "the pool", "geography": "", "year": "", "universe": "personas"}
        weighted = [(member.attributes, member.weight) for member in pool]
        margins = {t: Margin(trait=t, shares=shares_of(weighted, t), **about) for t in traits_of(pool)}
        margins |= {margin.trait: margin for margin in provenance.margins}
        names = dict.fromkeys([*margins, *(trait for member in members for trait in member.attributes)])
        self.traits = [self._trait(name, margins.get(name)) for name in names]

    @property
    def charted(self) -> list[Trait]:
        """Without a source, a trait in which everyone differs has nothing to show."""
        few = (trait for trait in self.traits if 1 < len(trait.shares) <= MOST_CHARTED)
        return [each for each in few if each.compared or len(each.shares) < len(self.members)][:MOST_CHARTS]

    @property
    def uncharted(self) -> list[Trait]:
        charted = {trait.name for trait in self.charted}
        return [trait for trait in self.traits if trait.name not in charted]

    @property
    def largest_miss(self) -> float | None:
        return max((trait.worst.miss for trait in self.traits if trait.worst), default=None)

    @property
    def effective_size(self) -> int:
        """Kish's: how many of equal weight would be as varied."""
        weights = [member.weight for member in self.members]
        return round(sum(weights) ** 2 / sum(weight**2 for weight in weights)) if weights else 0

    @property
    def gaps(self) -> list[str]:
        return [*self.provenance.caveats, *self._against_the_source(), *self._in_itself()]

    def _against_the_source(self) -> Iterator[str]:
        if not self.provenance.margins:
            yield "It has no source figures, so nothing shows whom it represents."
        if undated := [margin.trait for margin in self.provenance.margins if margin.year == UNKNOWN_YEAR]:
            yield f"The source's year is not stated for: {some(undated, 10, ', ')}."
        for trait in self.traits:
            absent = [s for s in trait.shares if not s.own and (s.source or 0) >= 100 * NOTABLE_SHARE]
            if absent:
                listed = some([f"{share.value} ({share.source:.0f}% of the source)" for share in absent], 6)
                yield f"{trait.name.capitalize()}: nobody stands for {listed}."
            if (worst := trait.worst) and worst.own and worst.miss >= 100 * NOTABLE_MISS:
                shares = f"{worst.own:.0f}% here and {worst.source:.0f}% in the source"
                yield f"{trait.name.capitalize()}: {worst.value} is {shares}."

    def _in_itself(self) -> Iterator[str]:
        count = len(self.members)
        names = [trait.name for trait in self.traits if trait.lacking < count]
        if lacking := [usual for usual, parts in USUAL_TRAITS.items() if not _any_contains(names, parts)]:
            yield f"No trait gives {', '.join(lacking)}, so panels cannot be balanced on that."
        if partial := [f"{t.name} ({t.lacking:,})" for t in self.traits if 0 < t.lacking < count]:
            yield f"Some personas have no value for: {some(partial, 10, ', ')}."
        alike = count - len({member.description for member in self.members})
        if alike > count / 10:
            yield f"{alike:,} personas repeat another's description, so a model cannot tell them apart."
        if count < SMALLEST_USEFUL_POOL:
            yield f"With only {count}, it cannot seat a round and a separate panel of 30 to confirm it."
        elif self.effective_size < count / 3:
            yield f"Its weights are so uneven that it is as varied as {self.effective_size:,} equal personas."

    def _trait(self, name: str, margin: Margin | None) -> Trait:
        own = shares_of(((member.attributes, member.weight) for member in self.members), name)
        source = margin.shares if margin else {}
        values = dict.fromkeys([*source, *sorted(own, key=in_order)])
        shares = [
            TraitShare(v, 100 * own.get(v, 0), 100 * source.get(v, 0) if source else None) for v in values
        ]
        return Trait(name, shares, margin, sum(name not in member.attributes for member in self.members))


def _any_contains(names: Sequence[str], parts: Sequence[str]) -> bool:
    return any(part in name for part in parts for name in names)
