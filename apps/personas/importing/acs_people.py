"""Makes personas whose traits add up to the census tables of their places."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from random import Random
from typing import Any

from apps.personas.census.acs import LAYOUTS, MEDIAN, OpenEndedMedian
from apps.personas.census.pums import INCOME_STEPS, INCOMES
from apps.personas.importing.acs_files import CensusPlace, CensusTables
from apps.personas.importing.interface import ImportedPersonas, ImportOptions, some
from apps.personas.limits import LARGEST_DRAW, MOST_PERSONAS
from apps.personas.persona import Member
from apps.personas.provenance import UNKNOWN_YEAR, Margin, Provenance, as_shares, shares_of
from apps.personas.wording import describe, label
from apps.tables.cells import as_heading
from apps.tables.problems import TableError

USUAL_SIZE = 500
AREA_INCOME = "area income"


def people_of(census: CensusTables, options: ImportOptions) -> ImportedPersonas:
    notes = list(census.notes)
    places = _usable_places(list(census.places.values()), options.only, notes)
    _check_joined(census, places, notes)
    # Places are weighted by the first table that gives a total for every one of them.
    size_table = next((table for table in LAYOUTS if all(p.totals.get(table) for p in places)), "")
    sizes = [place.totals[size_table] if size_table else 1 for place in places]
    size = options.size or _usual_size(places)
    rng = Random(options.seed)
    seats = [(places[n], weight) for n, weight in _places_and_weights(sizes, size, rng)]
    people = [_place_traits(place) for place, _ in seats]
    for table in census.years:
        _assign_trait(table, seats, people, rng)
    members = []
    for number, ((home, weight), traits) in enumerate(zip(seats, people, strict=True), 1):
        name = label(number, traits, home.name)
        members.append(Member("", name, describe(traits, home.name), weight, traits))

    geography = options.area or (
        places[0].name if len(places) == 1 else f"{len(places):,} places, as each persona names"
    )
    years = {table: options.year or year or UNKNOWN_YEAR for table, year in census.years.items()}
    margins = [
        Margin(table=f"ACS {table}", geography=geography, year=years[table], **about)
        for table in years
        for about in _margins(table, places, sizes, size_table)
    ]
    tables = ", ".join(f"{table} ({year})" for table, year in years.items())
    place = options.area or some([each.name for each in places], 2)
    source = (
        f"Synthetic residents of {place}, from the U.S. Census Bureau's American Community Survey, "
        f"tables {tables}. They have circumstances but no recorded opinions."
    )
    provenance = Provenance(margins=margins, caveats=list(_caveats(census, places, size_table)))
    return ImportedPersonas("census tables", members, provenance, source, notes)


def _usual_size(places: Sequence[CensusPlace]) -> int:
    if len(places) > MOST_PERSONAS:
        return LARGEST_DRAW
    if any(place.counts for place in places):
        return max(len(places), USUAL_SIZE)
    return len(places)  # with medians alone, everyone in a place would be alike


def _usable_places(places: list[CensusPlace], only: Sequence[str], notes: list[str]) -> list[CensusPlace]:
    """Those asked for, without any that contains another or has no figures."""
    if only:
        places = _asked_for(places, only)
    containing = {place.name[comma.end() :] for place in places for comma in re.finditer(", ", place.name)}
    if len(places) > 1:
        containing.add("United States")
    blank = [place.name for place in places if _has_no_figures(place)]
    left_out = {
        "they contain others in the files": [place.name for place in places if place.name in containing],
        "the Bureau gives no figure for them, or nobody lives there": blank,
    }
    for reason, names in left_out.items():
        if names:
            notes.append(f"{len(names):,} of the places are left out, as {reason}: {some(names)}.")
    usable = [place for place in places if place.name not in containing and not _has_no_figures(place)]
    if not usable:
        raise TableError("None of these places has a figure that could describe a persona.")
    return usable


def _asked_for(places: list[CensusPlace], only: Sequence[str]) -> list[CensusPlace]:
    kept: set[int] = set()
    for wanted in only:
        matching = {id(place) for place in places if _matches(place, wanted)}
        if not matching:
            names = some([place.name for place in places])
            raise TableError(f"No place matches “{wanted}”. There are: {names}.")
        kept |= matching
    return [place for place in places if id(place) in kept]


def _check_joined(census: CensusTables, places: Sequence[CensusPlace], notes: list[str]) -> None:
    for table in census.years:
        if lacking := [place.name for place in places if table not in place.tables]:
            problem = (
                f"{table} has no row for {len(lacking):,} of the {len(places):,} places: {some(lacking)}."
            )
            if 10 * len(lacking) > len(places):
                raise TableError(f"{problem} Download each table for the same places, or keep only some.")
            notes.append(problem)
    if len({place.code[:3] for place in places if "US" in place.code}) > 1:  # the Bureau's summary level
        notes.append("The places are of different kinds. If one lies in another, its people count twice.")


def _matches(place: CensusPlace, wanted: str) -> bool:
    """By whole words of its name, or the start of its code."""
    words = re.escape(as_heading(wanted.replace(";", ",")))
    could_be_code = wanted[-1].isdecimal() and len(wanted) > 4
    if could_be_code and any(code.startswith(wanted) for code in (place.code, place.code.partition("US")[2])):
        return True
    return bool(re.search(rf"(?<![\w.]){words}(?!\w|\.\d)", as_heading(place.name)))


def _has_no_figures(place: CensusPlace) -> bool:
    no_households = any(place.totals.get(table) == 0 for table in ("B25003", "B19001"))
    return no_households or not (place.counts or place.median)


def _places_and_weights(sizes: Sequence[int], size: int, rng: Random) -> list[tuple[int, float]]:
    """Each persona's place and weight. Every place has one if there are enough; if not, they go by size."""
    spare = size - len(sizes) if size >= len(sizes) else size
    ends = list(accumulate(sizes))
    start = rng.random()
    drawn = Counter(bisect_right(ends, (start + n) * ends[-1] / spare) for n in range(spare))
    if size < len(sizes):
        return [(place, round(ends[-1] / size, 4)) for place in drawn.elements()]
    drawn.update(range(len(sizes)))
    return [(place, float(f"{sizes[place] / drawn[place]:.7g}")) for place in sorted(drawn.elements())]


def _place_traits(place: CensusPlace) -> dict[str, str]:
    if not (median := place.median):
        return {"place": place.name}
    if isinstance(median, OpenEndedMedian):
        words, band = median.value, INCOMES[-1 if median is OpenEndedMedian.TOP else 0]
    else:
        words, band = f"${median:,}", INCOMES[bisect_right(INCOME_STEPS, median)]
    return {AREA_INCOME: band, "median income": words, "place": place.name}


def _assign_trait(
    table: str, seats: Sequence[tuple[CensusPlace, float]], people: list[dict[str, str]], rng: Random
) -> None:
    """Each gets the value that is furthest behind its due, so rounding errors never pile up."""
    due: defaultdict[str, float] = defaultdict(float)
    # The heaviest go first, so that the light need not make up for them. The order has chance in it, so
    # that one trait says nothing of another but through the place.
    lots = {id(place): -weight * rng.uniform(1, 2) for place, weight in seats}
    for n in sorted(range(len(seats)), key=lambda n: (lots[id(seats[n][0])], rng.random())):
        place, weight = seats[n]
        if shares := as_shares(place.counts.get(table, {})):
            for value, share in shares.items():
                due[value] += weight * share
            value = max(shares, key=due.__getitem__)
            people[n][LAYOUTS[table].trait] = value
            due[value] -= weight


def _margins(
    table: str, places: Sequence[CensusPlace], sizes: Sequence[int], size_table: str
) -> Iterator[dict[str, Any]]:
    layout = LAYOUTS[table]
    if table == MEDIAN:
        shares = shares_of(zip(map(_place_traits, places), sizes, strict=True), AREA_INCOME)
        universe = LAYOUTS[size_table].universe if size_table else "places"
        yield {"trait": layout.trait, "universe": layout.universe}
        yield {
            "trait": AREA_INCOME,
            "universe": universe,
            "shares": {v: shares[v] for v in INCOMES if v in shares},
        }
    elif layout.values:
        counts = {v: sum(place.counts.get(table, {}).get(v, 0) for place in places) for v in layout.values}
        yield {"trait": layout.trait, "universe": layout.universe, "shares": as_shares(counts)}


def _caveats(census: CensusTables, places: Sequence[CensusPlace], size_table: str) -> Iterator[str]:
    if sum(bool(LAYOUTS[table].values) for table in census.years) > 1:
        yield "Within a place, traits are combined by chance. Only person records keep real combinations."
    if census.years.keys() & {"B08301", "C24010"}:
        yield "Commute and occupation are counted for workers only, so nobody here is retired or unemployed."
    if MEDIAN in census.years:
        yield "B19013 gives a place's median income, and not a persona's own."
    if len(places) > 1:
        counted = (
            f"by their {LAYOUTS[size_table].universe}"
            if size_table
            else "equally, as no table gives the size of them all"
        )
        yield f"Places are weighted {counted}, and are taken not to overlap."
