"""From files to blocs, with no database."""

import datetime
from itertools import permutations

import numpy as np
import pytest

from apps.chambers.import_options import ChamberOptions
from apps.chambers.importing import blocs
from apps.chambers.importing.plan import plan_chamber
from apps.chambers.names import AmbiguousNameError, Named, NameIndex
from apps.tables.grids import NamedBytes
from apps.tables.problems import TableError
from tests.chambers import assembly
from tests.chambers.assembly import BLOCS, NAMES, PARTIES
from tests.needs import real_data

PLANTED = {frozenset(name for name in NAMES if BLOCS[name] == bloc) for bloc in BLOCS.values()}
ROWS = assembly.by_vote()[0].data.decode().splitlines()


def plan(files, **options):
    return plan_chamber(files, ChamberOptions(**options))


def grouped(planned):
    return {frozenset(each.name for each in bloc.members) for bloc in planned.blocs}


def seats(planned):
    return {bloc.name: len(bloc.members) for bloc in planned.blocs}


def senate(*endings):
    return [
        NamedBytes(p.name, p.read_bytes()) for p in real_data("rollcalls").iterdir() if p.suffix in endings
    ]


@pytest.mark.parametrize("layout", [assembly.by_vote, assembly.by_member, assembly.by_roll_call])
def test_every_layout_gives_the_planted_blocs_and_the_same_record(layout):
    planned = plan(layout())
    assert grouped(planned) == PLANTED
    assert list(seats(planned).items()) == [("Elm", 8), ("Oak crossovers", 4), ("Oak mainstream", 6)]
    assert planned.majority == {"Oak crossovers", "Oak mainstream"}
    assert planned.report == plan(assembly.by_vote()).report
    for bloc in planned.blocs:
        casts = [[votes[each.name] for each in bloc.members] for _, _, votes in assembly.roll_calls()]
        assert bloc.tallies == [(each.count("yea"), each.count("nay")) for each in casts]


def test_voteviews_files_come_in_any_order_and_the_president_has_no_seat():
    for files in permutations(assembly.voteview()):
        planned = plan(files)
        assert (grouped(planned), planned.name) == (PLANTED, "United States House of Representatives")
        assert "were left out: 1." in planned.report.notes[0]


def test_the_test_is_of_later_votes_that_played_no_part_in_finding_the_blocs():
    steady = plan(assembly.by_vote()).report.test
    assert (steady.earlier, steady.all_votes.roll_calls, steady.all_votes.votes) == (62, 28, 28 * 17)
    assert steady.all_votes.bloc == 100 > steady.all_votes.party
    late = plan(assembly.by_vote(assembly.roll_calls(rebels_from=63))).report.test
    assert late.all_votes.bloc == late.all_votes.party < 100


def test_a_members_own_vote_never_helps_to_predict_it_so_noise_scores_as_a_coin():
    votes = np.random.default_rng(1).choice(np.array([1, -1], dtype=np.int8), (12, 2_000))
    overall, _ = blocs.held_out_accuracy(votes, np.repeat([0, 1, 2, 3], 3), 12)
    assert overall.bloc / overall.votes == pytest.approx(0.5, abs=0.02)


def test_a_party_that_differs_only_by_chance_is_not_split():
    dice = np.random.default_rng(2)
    line = dice.choice([1, -1], 400)
    votes = (line * dice.choice([1, -1], (40, 400), p=[0.9, 0.1])).astype(np.int8)
    assert len(set(blocs.find_blocs(votes, np.zeros(40, dtype=int), 12))) == 1


def test_seats_are_as_at_the_date_and_no_later_vote_is_used():
    calls, leaver = assembly.roll_calls(), NAMES[-1]
    for _, _, votes in calls[50:]:
        votes["Pat Stroud"] = votes.pop(leaver)
    files = assembly.by_vote(calls, PARTIES | {"Pat Stroud": "Oak"})
    early, late = plan(files, as_at=datetime.date(2025, 2, 10)), plan(files)
    assert (seats(early)["Elm"], early.seats, len(early.on_record)) == (8, 18, 41)
    assert (seats(late)["Elm"], late.seats) == (7, 18)
    assert f"had no seat on 2025-03-31: {leaver}." in late.report.notes[0]


def test_where_only_yeas_and_nays_are_listed_missing_the_last_vote_costs_no_seat():
    calls = [
        (d, s, {n: v for n, v in votes.items() if v != "absent"}) for d, s, votes in assembly.roll_calls()
    ]
    assert plan(assembly.by_vote(calls)).seats == 18
    calls[0][2][NAMES[0]] = "absent"  # one that is written out does not make the blanks into vacancies
    assert plan(assembly.by_vote(calls)).seats == 18


def test_no_speaker_is_one_person_and_no_subject_names_a_member():
    calls = assembly.roll_calls()
    calls[-1] = (calls[-1][0], "The Farrow amendment to Pat Quill's bill on a quill tax", calls[-1][2])
    planned = plan(assembly.by_vote(calls, PARTIES | {NAMES[-1]: "Independent"}))
    assert seats(planned)["Elm"] == 8
    assert planned.parties[Named(NAMES[-1])] == "Independent"
    assert planned.on_record[-1].subject == "The [member] amendment to [member]'s bill on a quill tax"


def test_a_committee_is_its_named_members():
    planned = plan(
        assembly.voteview(), members=["Abara", "Brandt (D-OH)", "Pat Munoz", "RASKO, Pat", "Quill"]
    )
    assert (seats(planned), planned.place) == ({"Democrat": 2, "Republican": 3}, "")


def test_a_file_of_votes_that_was_cut_short_loses_no_seat_silently():
    members, calls, votes = assembly.voteview()
    cut = votes._replace(data=b"".join(votes.data.splitlines(keepends=True)[:-8]))
    planned = plan([members, calls, cut])
    assert (planned.seats, planned.report.roll_calls) == (18, 89)
    assert "do not add up to the stated tally were left out: 90." in planned.report.notes[0]


def changed(files, old, new):
    return [each._replace(data=each.data.replace(old, new, 1)) for each in files]


@pytest.mark.parametrize(
    ("files", "options", "cause"),
    [
        (assembly.voteview()[1:], {}, "file of members is missing"),
        (changed(assembly.voteview(), b"House,1,OH", b"House,77,OH"), {}, "in no list of members: 1"),
        ([*assembly.voteview(), *assembly.by_vote()], {}, "votes.csv is a plain spreadsheet"),
        ([*assembly.voteview(), NamedBytes("a.yaml", b"- id: 3")], {}, "Legislator 1 has no usable id"),
        ([NamedBytes("a.yaml", b"a: [")], {}, "not valid YAML"),
        (changed(assembly.by_vote(), b",yea", b",perhaps"), {}, r"row \d+: “perhaps” is no vote"),
        (changed(assembly.by_vote(), b"Pat Rasko", b"Pat Abara"), {}, "two different votes"),
        ([assembly.file("cut.csv", [row.split(",") for row in ROWS[:-8]])], {}, "lists 10 members"),
        (assembly.by_roll_call()[:1], {}, "have no party: Abara"),
        (changed(assembly.by_roll_call(), b"Pat Abara", b"Pat Abbot"), {}, "“Abara” is not on the roster"),
        (assembly.by_roll_call()[1:], {}, "There are no votes"),
        (assembly.by_vote(), {"as_at": datetime.date(2020, 1, 1)}, "first roll call is on 2025-01-01"),
        (assembly.by_vote(), {"members": ["Abara", "Nobody"]}, "Nobody called “Nobody”"),
        (assembly.by_vote(), {"members": NAMES[:4]}, "only one bloc"),
        (assembly.by_vote(), {"majority": ["Ash"]}, "no party “Ash”. There are: Elm, Oak"),
    ],
)
def test_bad_input_is_refused_with_its_cause(files, options, cause):
    with pytest.raises(TableError, match=cause):
        plan(files, **options)


def test_a_name_is_matched_to_one_member_or_to_none():
    index = NameIndex(
        [Named("Rick Scott", "FL"), Named("Tim Scott", "SC"), Named("Ben Ray Luján, Jr.", "NM-3")]
    )
    found = {"Scott (R-SC)": 1, "SCOTT, Rick": 0, "Sen. Lujan (D)": 2, "Luján (NM)": 2, "Luján (TX)": None}
    assert {name: index.find(name) for name in found} == found
    assert (index.find("Bob Scott"), index.find("Lujan", "New Mexico")) == (None, 2)
    with pytest.raises(AmbiguousNameError, match=r"Rick Scott \(FL\) or Tim Scott \(SC\)"):
        index.find("Scott")


@pytest.mark.slow
def test_the_senate_has_its_seats_at_each_date_and_its_blocs_beat_party_alone():
    def by_party(planned):
        return [
            list(planned.parties.values()).count(each) for each in ("Democrat", "Independent", "Republican")
        ]

    whole, bare = plan(senate(".csv", ".yaml")), plan(senate(".csv"))
    assert by_party(whole) == [47, 4, 49]
    assert by_party(plan(senate(".csv"), as_at=datetime.date(2024, 1, 15))) == [48, 3, 49]
    assert (seats(whole), whole.report.test) == (seats(bare), bare.report.test)
    assert sum(seats(whole)[name] for name in whole.majority) == 51  # only the roster has the caucuses
    assert whole.report.test.all_votes.bloc > whole.report.test.all_votes.party + 1
