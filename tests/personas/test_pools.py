import csv
from collections import Counter
from itertools import islice
from random import Random
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.personas.composition import Composition
from apps.personas.models import Pool
from apps.personas.persona import Member
from apps.personas.publics import public_of
from apps.personas.sampling import panels
from portal.prepare import load_shipped_data
from tests.needs import real_data


def members(*weights):
    return [Member(f"p{n}", f"Persona {n}", "", weight) for n, weight in enumerate(weights)]


@given(st.integers(1, 12), st.integers(0, 12), st.integers())
def test_nobody_sits_twice_on_a_panel_or_again_before_all_have_sat(size, spare, seed):
    pool, sat = members(*[1] * (size + spare)), Counter()
    for panel in islice(panels(pool, size, Random(seed)), 10):
        assert len(set(panel)) == size
        sat.update(panel)
        assert max(sat.values()) - min(sat[member] for member in pool) <= 1


def test_a_heavier_persona_is_drawn_more_often():
    pool = members(3, 1)
    firsts = [next(panels(pool, 1, Random(seed)))[0] for seed in range(2000)]
    assert 0.72 < firsts.count(pool[0]) / 2000 < 0.78


def test_the_general_pool_is_large_and_varied(office):
    people = Pool.objects.get(slug="general").members()
    assert len({member.description for member in people}) == len(people) >= 60
    assert len({tuple(member.attributes.values()) for member in people}) >= 25


def test_loading_the_shipped_data_again_keeps_an_admins_edits(office):
    Pool.objects.get(slug="general").personas.first().delete()
    Pool.objects.update(name="Edited")
    before = Pool.objects.get(slug="general").members()
    load_shipped_data()
    assert (Pool.objects.get(slug="general").name, Pool.objects.get(slug="general").members()) == (
        "Edited",
        before,
    )


def test_a_run_keeps_its_personas_when_the_pool_is_deleted(office, standin):
    run = office.start()
    Pool.objects.all().delete()
    assert office.work(run).job.status == "finished"


def test_a_federal_bills_public_is_thousands_of_distinct_adults_in_the_census_proportions(office):
    people = public_of(office.workspace, "United States").members()
    assert len({each.description for each in people}) == len(people) == 3000
    with real_data("census/pums-2024-us-adults.csv").open(newline="") as rows:
        records = [row for row in csv.DictReader(rows) if row["TYPEHUGQ"] == "1"]
    for traits, counted in (
        ({"housing": "rented"}, lambda row: row["TEN"] in "34"),
        ({"age": "18-24"}, lambda row: int(row["AGEP"]) < 25),
        ({"ethnicity": "Hispanic"}, lambda row: row["HISP"] != "1"),
        (
            {"housing": "rented", "income": "under $35,000"},
            lambda row: row["TEN"] in "34" and int(row["HINCP"]) < 35_000,
        ),
    ):
        real = fmean(map(counted, records), [int(row["PWGTP"]) for row in records])
        assert fmean(traits.items() <= each.attributes.items() for each in people) == pytest.approx(
            real, abs=0.025
        )


def test_the_chicago_adults_follow_the_citys_records_and_fill_separate_panels_of_hundreds(office):
    pool = Pool.objects.get(slug="chicago-adults")
    with real_data("census/pums-2024-chicago-adults.csv").open(newline="") as rows:
        records = [row for row in csv.DictReader(rows) if row["TYPEHUGQ"] == "1"]
    renting = fmean((row["TEN"] in "34" for row in records), [int(row["PWGTP"]) for row in records])
    people = pool.members()
    housing = next(each for each in pool.provenance.margins if each.trait == "housing")
    assert housing.shares["rented"] == pytest.approx(renting, abs=1e-6)
    assert Composition(people, pool.provenance).largest_miss < 2
    drawn = [member.description for panel in islice(panels(people, 400, Random(1)), 5) for member in panel]
    assert len(set(drawn)) == 2000


def test_the_eight_residents_carry_their_areas_figures_and_say_where_occupation_is_from(office):
    pool = Pool.objects.get(slug="chicago-residents")
    residents = {member.attributes["neighbourhood"]: member for member in pool.members()}
    with real_data("census/chicago-eight-neighbourhoods-acs2022.csv").open(newline="") as rows:
        areas = list(csv.DictReader(rows))
    assert residents.keys() == {row["neighbourhood"] for row in areas}
    for row in (row for row in areas if row["neighbourhood"] != "Bronzeville"):
        said = residents[row["neighbourhood"]].description
        assert f"${round(float(row['MEDINC']), -2):,.0f}" in said
        assert f"{float(row['RENT_OCC_HU']) / float(row['TOT_HH']):.0%} of households rent" in said
    sources = {each.trait: each.geography for each in pool.provenance.margins}
    assert sources.keys() == residents["Pilsen"].attributes.keys() - {"neighbourhood"}
    assert (sources["occupation"], "Occupation" in pool.source) == ("the whole city", True)
