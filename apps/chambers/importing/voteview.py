"""A chamber of Congress as Voteview publishes it: a file each of members, roll calls and members' votes."""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from apps.chambers.importing.record import NAY, NO_VOTE, YEA, Person, RollCall, VotingRecord, some
from apps.chambers.importing.roster_yaml import RosterEntry
from apps.tables.dates import DateColumn
from apps.tables.problems import TableError
from apps.tables.reading import Table

# The columns by which each of its files is known.
HEADERS = {
    "votes": {"rollnumber", "icpsr", "cast_code"},
    "rollcalls": {"rollnumber", "date", "vote_desc"},
    "members": {"icpsr", "bioname", "party_code"},
}
# 0 means not a member. 2 to 5 are paired or announced votes, which were not cast.
CASTS = {"1": YEA, "6": NAY} | dict.fromkeys("2345789", NO_VOTE)
PARTIES = {"100": "Democrat", "200": "Republican", "328": "Independent"}
NO_SEAT = {"USA", "DC", "PR", "VI", "GU", "AS", "MP"}  # the President, and delegates with no vote on a bill
CHAMBERS = {"senate": "United States Senate", "house": "United States House of Representatives"}
CREDIT = "Voteview (Lewis, Poole, Rosenthal, Boche, Rudkin and Sonnet, voteview.com)"
ON_A_PERSON = re.compile(r"\bnomination\b|\belection of the speaker\b", re.IGNORECASE)
PROCEDURAL = re.compile(r"motion|point of order|previous question", re.IGNORECASE)

RollKey = tuple[int, int]  # the Congress, and the number in it


class _Listed(NamedTuple):
    """A row of the members' file. Someone who changed party has a row, and an id, for each."""

    person: Person | None  # None if they have no seat
    party: str


class _Stated(NamedTuple):
    """A row of the roll calls' file."""

    roll_call: RollCall
    tally: tuple[int, int] | None


def read_voteview(tables: Mapping[str, Sequence[Table]], roster: Sequence[RosterEntry]) -> VotingRecord:
    """`tables` are by the keys of HEADERS."""
    lacking = [kind for kind in HEADERS if not tables.get(kind)]
    if lacking:
        raise TableError(
            f"Voteview's file of {lacking[0]} is missing: its name is like S118_{lacking[0]}.csv. "
            "Give the members, the rollcalls and the votes together."
        )
    chamber, casts = _casts(tables["votes"])
    stated = _roll_calls(tables["rollcalls"], chamber)
    listed = _members(tables["members"], roster)
    if unknown := sorted({icpsr for own in casts.values() for icpsr in own} - listed.keys()):
        raise TableError(
            f"These ICPSR numbers have votes but are in no list of members: {some(unknown, 6)}. "
            "Give Voteview's file of members for the same Congress."
        )
    notes: list[str] = []
    keys = _usable(stated, casts, listed, notes)
    people: dict[int, Person] = {}
    seatless = set()
    for place, key in enumerate(keys):
        for icpsr, cast in casts[key].items():
            person, party = listed[icpsr]
            if person is None:
                seatless.add(icpsr)
                continue
            people[id(person)] = person
            person.votes[place] = cast
            person.parties[place] = party
    if seatless:
        notes.append(f"Presidents and delegates have no vote on a bill, and were left out: {len(seatless)}.")
    return VotingRecord(
        list(people.values()),
        [stated[key].roll_call for key in keys],
        lists_absentees=True,
        credit=f"{CREDIT}, with the congress-legislators roster" if roster else CREDIT,
        notes=notes,
        chamber=CHAMBERS.get(chamber, ""),
        place="United States",
    )


@cache
def _whole(cell: str) -> str:
    """A whole number's digits, which may be written as 14226.0 or 14,226. Empty if it is none."""
    found = re.fullmatch(r"(\d{1,9}|\d{1,3}(?:[,. ]\d{3}){1,2})(?:[.,]0{1,2})?", cell, re.ASCII)
    return str(int(re.sub(r"\D", "", found[1]))) if found else ""


def _key(row: Mapping[str, str]) -> RollKey | None:
    congress, number = _whole(row.get("congress", "0")), _whole(row["rollnumber"])
    return (int(congress), int(number)) if congress and number else None


def _casts(tables: Sequence[Table]) -> tuple[str, dict[RollKey, dict[str, int]]]:
    """The chamber, and each roll call's votes by ICPSR number."""
    casts: dict[RollKey, dict[str, int]] = defaultdict(dict)
    chambers = set()
    for table in tables:
        for number, row in table.rows({"congress", "chamber", *HEADERS["votes"]}):
            key, icpsr, code = _key(row), _whole(row["icpsr"]), _whole(row["cast_code"])
            chambers.add(row.get("chamber", "").lower())
            if not key or not icpsr:
                table.problems.add(number, "its congress, rollnumber and icpsr must be whole numbers")
            elif code not in (*CASTS, "0"):
                table.problems.add(number, f"“{row['cast_code'][:30]}” is no cast_code. They go from 0 to 9")
            elif code != "0" and casts[key].setdefault(icpsr, CASTS[code]) != CASTS[code]:
                table.problems.add(number, f"member {icpsr} has two different votes on roll call {key[1]}")
        if len(chambers) > 1:
            raise TableError("These votes are of more than one chamber. Import one at a time.")
        table.problems.raise_any()
    if not casts:
        raise TableError(f"{tables[0].name} has no votes.")
    return chambers.pop(), casts


def _roll_calls(tables: Sequence[Table], chamber: str) -> dict[RollKey, _Stated]:
    found: dict[RollKey, _Stated] = {}
    for table in tables:
        rows = list(table.rows())
        dates = DateColumn(row["date"] for _, row in rows)
        for number, row in rows:
            if chamber and row.get("chamber", chamber).lower() not in (chamber, ""):
                continue
            try:
                if not (key := _key(row)):
                    raise ValueError("its congress and rollnumber must be whole numbers")
                yeas, nays = _whole(row.get("yea_count", "")), _whole(row.get("nay_count", ""))
                tally = (int(yeas), int(nays)) if yeas and nays else None
                stated = _Stated(_roll_call(row, dates.of(row["date"])), tally)
                if found.setdefault(key, stated) != stated:
                    raise ValueError(f"roll call {key[1]} is listed twice, and differently")
            except ValueError as error:
                table.problems.add(number, error)
        table.problems.raise_any()
    return found


def _roll_call(row: Mapping[str, str], date: datetime.date) -> RollCall:
    """The question is kept with the subject, since a yea on a motion to table is a vote against."""
    about = " ".join((row["vote_desc"] or row.get("dtl_desc", "")).split())
    question, bill = row.get("vote_question", ""), row.get("bill_number", "")
    on_a_person = bill.upper().startswith("PN") or bool(ON_A_PERSON.search(question))
    opening = ", ".join(filter(None, (bill, question)))
    subject = f"{opening}: {about}" if opening else about
    return RollCall(date, subject, bool(about) and not on_a_person, bool(PROCEDURAL.search(question)))


def _members(tables: Sequence[Table], roster: Sequence[RosterEntry]) -> dict[str, _Listed]:
    """By ICPSR number."""
    by_bioguide = {each.bioguide: each for each in roster}
    people: dict[str, Person] = {}
    found = {}
    for table in tables:
        for number, row in table.rows():
            icpsr, code = _whole(row["icpsr"]), _whole(row["party_code"])
            if not (icpsr and code and row["bioname"]):
                table.problems.add(number, "it needs a bioname, and whole numbers as icpsr and party_code")
                continue
            state, district = row.get("state_abbrev", ""), _whole(row.get("district_code", ""))
            person = Person(_as_spoken(row["bioname"]), state)
            if district not in ("", "0"):
                person.district = f"{state}-{district}"
            person.listed_as = person.name
            if entry := by_bioguide.get(row.get("bioguide_id", "")):
                person.name, person.caucus = entry.name, entry.caucus
            person = people.setdefault(row.get("bioguide_id") or f"{row['bioname']} {state}", person)
            found[icpsr] = _Listed(None if state in NO_SEAT else person, PARTIES.get(code, f"Party {code}"))
        table.problems.raise_any()
    return found


def _as_spoken(bioname: str) -> str:
    """“McCONNELL, Addison Mitchell (Mitch)” becomes “Addison Mitchell (Mitch) McConnell”."""
    surname, given, *_ = (*(part.strip() for part in " ".join(bioname.split()).split(",")), "")
    surname = re.sub(r"[^\W\d_a-z]{2,}", lambda capitals: capitals[0].capitalize(), surname)
    return f"{given} {surname}".strip()


def _usable(
    stated: Mapping[RollKey, _Stated],
    casts: Mapping[RollKey, Mapping[str, int]],
    listed: Mapping[str, _Listed],
    notes: list[str],
) -> list[RollKey]:
    """The roll calls, in order, whose votes are all there. A file that was cut short shows here."""

    def adds_up(key: RollKey) -> bool:
        everyone = Counter(casts[key].values())
        # The stated tally has delegates' votes where they had one, and never the President's position.
        members = Counter(cast for icpsr, cast in casts[key].items() if listed[icpsr].person)
        if not (tally := stated[key].tally):
            return True
        return members[YEA] <= tally[0] <= everyone[YEA] and members[NAY] <= tally[1] <= everyone[NAY]

    both = stated.keys() & casts.keys()
    usable = {key for key in both if adds_up(key)}
    if not both:
        raise TableError("No roll call is in both files. Give those of the same chamber and Congress.")
    if 2 * len(usable) < len(both):
        raise TableError(
            f"Members' votes add up to the stated tally in only {len(usable):,} of {len(both):,} roll calls. "
            "Download the votes again, whole. For a committee, name its members instead of removing rows."
        )
    for keys, why in (
        (both - usable, "whose votes do not add up to the stated tally"),
        (stated.keys() - both, "with no votes in the file of votes"),
        (casts.keys() - both, "that are not in the file of roll calls"),
    ):
        if keys:
            notes.append(f"Roll calls {why} were left out: {some([str(n) for _, n in sorted(keys)])}.")
    return sorted(usable, key=lambda key: (stated[key].roll_call.date, key))
