"""A made-up assembly whose blocs are known, in each layout of file that an import takes."""

import csv
import datetime
import io
from random import Random

from apps.tables.grids import NamedBytes

SURNAMES = (
    "Abara Brandt Castell Dunmore Eklund Farrow Gaunt Hallam Imrie Jessop Kowal Lindqvist Muñoz Norcott"
)
SURNAMES += " Okafor Pryce Quill Rasko"
NAMES = [f"Pat {surname}" for surname in SURNAMES.split()]
# Six loyal and four rebel Oaks, and eight Elms.
BLOCS = dict(zip(NAMES, ["loyal"] * 6 + ["rebel"] * 4 + ["elm"] * 8, strict=True))
PARTIES = {name: "Elm" if bloc == "elm" else "Oak" for name, bloc in BLOCS.items()}
TOPICS = ("the employer fee for buses", "planting trees in every street", "longer hours for the libraries")


def roll_calls(count=90, rebels_from=0, seed=1):
    """Each has a date, a subject and everyone's vote. The rebels cross on one in three."""
    dice, found = Random(seed), []
    for number in range(count):
        side = dice.choice([True, False])
        crossing = number % 3 == 0 and number >= rebels_from
        ayes = {"loyal": side, "elm": not side, "rebel": side != crossing}
        votes = {name: "yea" if ayes[bloc] else "nay" for name, bloc in BLOCS.items()}
        votes[dice.choice(NAMES)] = "absent"
        day = datetime.date(2025, 1, 1) + datetime.timedelta(number)
        found.append((day.isoformat(), f"Measure {number + 1} on {TOPICS[number % 3]}", votes))
    return found


def file(name, rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return NamedBytes(name, text.getvalue().encode())


def by_vote(calls=None, parties=PARTIES):
    rows = [
        [n, parties[n], day, subject, v]
        for day, subject, votes in calls or roll_calls()
        for n, v in votes.items()
    ]
    return [file("votes.csv", [["Member", "Party", "Date", "Subject", "Vote"], *rows])]


def by_member(calls=None):
    calls = calls or roll_calls()
    header = ["Name", "Party", *(f"{day} {subject}" for day, subject, _ in calls)]
    return [file("grid.csv", [header, *([n, PARTIES[n], *(v[n] for _, _, v in calls)] for n in NAMES)])]


def by_roll_call(calls=None):
    rows = [[day, subject, *votes.values()] for day, subject, votes in calls or roll_calls()]
    votes = file("calls.csv", [["date", "subject", *SURNAMES.split()], *rows[::-1]])
    return [votes, file("roster.csv", [["name", "party"], *PARTIES.items()])]


def voteview(calls=None):
    calls = calls or roll_calls()
    code = {"yea": 1, "nay": 6, "absent": 9}
    members = [
        [
            118,
            "House",
            icpsr,
            "OH",
            icpsr,
            {"Oak": 100, "Elm": 200}[PARTIES[n]],
            f"{n[4:].upper()}, Pat",
            f"B{icpsr}",
        ]
        for icpsr, n in enumerate(NAMES, 1)
    ]
    members.append([118, "President", 99, "USA", 0, 100, "ZED, Sam", ""])
    stated, cast = [], []
    for number, (day, subject, votes) in enumerate(calls, 1):
        tally = [list(votes.values()).count(side) for side in ("yea", "nay")]
        stated.append([118, "House", number, day, *tally, subject, "On Passage"])
        cast += [[118, "House", number, NAMES.index(n) + 1, code[v]] for n, v in votes.items()]
        cast.append([118, "House", number, 99, 1])
    opening = ["congress", "chamber"]
    about = ["icpsr", "state_abbrev", "district_code", "party_code", "bioname", "bioguide_id"]
    of_calls = ["rollnumber", "date", "yea_count", "nay_count", "vote_desc", "vote_question"]
    return [
        file("m.csv", [opening + about, *members]),
        file("r.csv", [opening + of_calls, *stated]),
        file("v.csv", [[*opening, "rollnumber", "icpsr", "cast_code"], *cast]),
    ]


def imported(workspace=None, slug="assembly"):
    from apps.chambers import actions
    from apps.chambers.import_options import ChamberOptions

    planned = actions.plan_import(by_vote(), ChamberOptions())
    return actions.store_import(None, actions.chamber_at(workspace, slug), planned)
