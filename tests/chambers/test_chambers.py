import csv

import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from apps.accounts.models import Role
from apps.chambers.models import Chamber
from apps.chambers.seats import allocate
from apps.render.hemicycle import HEIGHT, WIDTH, hemicycle
from tests.needs import real_data
from tests.procedures import members


def test_the_worked_example_needs_one_full_quota():
    assert allocate([609_000, 459_000, 279_000, 143_100, 9_900], 150) == [62, 46, 28, 14, 0]


@pytest.mark.parametrize("year", ["2023", "2025"])
def test_both_elections_are_reproduced_and_shipped(office, year):
    with real_data("parliament/elections.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["election"] == year]
    assert allocate([int(row["votes_final"]) for row in rows], 150) == [int(row["seats"]) for row in rows]
    chamber = Chamber.objects.get(slug=f"tweede-kamer-{year}").snapshot()
    assert {(p.name, p.seats, p.votes, p.coalition) for p in chamber.parties} == {
        (row["party"], int(row["seats"]), int(row["votes_final"]), row["in_first_cabinet"] == "True")
        for row in rows
        if row["seats"] != "0"
    }
    assert (len(chamber.parties), chamber.rules.quorum, chamber.with_threshold(0)) == (15, 76, chamber)
    for party in Chamber.objects.get(slug=f"tweede-kamer-{year}").parties.all():
        party.full_clean()


@given(st.lists(st.integers(1, 10**6), min_size=1, max_size=8), st.integers(8, 60), st.integers(0, 12))
def test_every_seat_is_given_and_more_votes_never_give_fewer(votes, seats, threshold):
    won = allocate(votes, seats, threshold=threshold)
    assert sum(won) == seats
    assert all(
        a >= b for a, x in zip(won, votes, strict=True) for b, y in zip(won, votes, strict=True) if x > y
    )
    assert all(100 * count >= threshold * sum(votes) for count, held in zip(votes, won, strict=True) if held)


@pytest.mark.parametrize("seats", [2, 15, 51, 150, 1000])
def test_a_hemicycle_has_a_dot_for_each_seat_and_none_overlap(seats):
    dots = hemicycle(seats)
    assert len(dots) == seats
    assert all(r <= x <= WIDTH - r and r <= y <= HEIGHT - r for x, y, r in dots)
    assert all(
        (a.x - b.x) ** 2 + (a.y - b.y) ** 2 > (2 * a.radius) ** 2
        for n, a in enumerate(dots)
        for b in dots[:n]
    )


@pytest.mark.slow
def test_a_curator_defines_a_city_council_in_the_admin_and_it_sits(office, client, standin):
    client.force_login(office.member(Role.CURATOR))
    council = {
        "name": "Our council",
        "slug": "ours",
        "workspace": office.workspace.pk,
        "language": "en",
        "_publish": "1",
    }
    council |= {"chair": "You chair.", "minister_title": "Mayor", "minister": "You answer.", "other_votes": 0}
    council |= dict.fromkeys(["interruptions", "interruptions_a_speech", "motions", "amendments"], 1)

    def add(*parties, **more):
        rows = [
            {"name": name, "seats": seats, "votes": 0, "place": 0, "outlook": "You care."}
            for name, seats in parties
        ]
        given = {f"parties-{n}-{key}": value for n, row in enumerate(rows) for key, value in row.items()}
        given |= {"parties-TOTAL_FORMS": len(rows), "parties-INITIAL_FORMS": 0}
        return client.post(reverse("admin:chambers_chamber_add"), council | given | more)

    assert "from 2 to 30 parties" in add(("North", 9)).text
    assert "given twice" in add(("North", 9), ("north", 2)).text
    assert "more than its 11 seats" in add(("North", 9), ("South", 2), quorum=12).text
    assert add(("North", 9), ("South", 2)).status_code == 302
    standin.script = members.debating
    run = office.start(procedure="plenary", settings={"chamber": "ours"})
    Chamber.objects.get(slug="ours").delete()
    assert office.work(run).outcome.seats == {"North": 9, "South": 2}
