"""Roll calls in a plain spreadsheet: a row for each vote cast, for each member, or for each roll call."""

import datetime
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from statistics import median_low
from typing import NamedTuple

from apps.chambers.importing.record import (
    MOST_PEOPLE,
    NAY,
    NO_VOTE,
    YEA,
    Person,
    RollCall,
    VotingRecord,
    some,
)
from apps.chambers.names import TAG, Named, NameIndex, name_words
from apps.evidence.voting_records import CASTS, DATES, IDS, NOT_SEATED, PARTIES, SUBJECTS, VOTES
from apps.tables.cells import as_heading
from apps.tables.dates import DateColumn
from apps.tables.problems import TableError
from apps.tables.reading import Table, column_headed

NAMES = ("member", "name", "full name", "member name", "legislator", "senator", "representative", "naam")
DISTRICTS = ("district", "state", "constituency", "ward")
COLUMNS = {
    "name": NAMES,
    "party": (*PARTIES, "caucus"),
    "district": DISTRICTS,
    "since": ("from", "since", "start", "start date"),
    "until": ("until", "to", "end", "end date"),
    "vote": (*VOTES, "cast"),
    "subject": (*SUBJECTS, "question", "bill", "measure"),
    "date": DATES,
    "id": ("roll call", "rollcall", "roll", "roll number", "vote id", "vote number", *IDS),
}
AWAY = {"absent", "not voting", "nv", "excused", "did not vote", "afwezig", "niet deelgenomen"}
SIDES = {word: {"for": YEA, "against": NAY, "absent": NO_VOTE}[cast] for word, cast in CASTS.items()}
SIDES |= dict.fromkeys(AWAY, NO_VOTE)
DATED_HEADING = re.compile(r"(\d{4}-\d\d-\d\d)\W*(.*)")


class _RollKey(NamedTuple):
    date: datetime.date | None
    number: str
    subject: str


class _Cell(NamedTuple):
    """One member's vote on one roll call, as written."""

    row: int
    roll_call: _RollKey
    member: Named
    party: str
    word: str


def header_score(row: Sequence[str]) -> int:
    """How likely the row is to be the header: the fullest of those that name a member or a subject."""
    if not column_headed((*NAMES, *COLUMNS["subject"]), row):
        return 0
    return len([cell for cell in row if cell])


def read_spreadsheets(tables: Sequence[Table]) -> VotingRecord:
    sheets = [_Sheet(table) for table in sorted(tables, key=lambda table: table.name)]
    collector = _Collector([person for sheet in sheets if sheet.is_roster for person in sheet.people()])
    for sheet in sheets:
        for cell in sheet.cells():
            try:
                collector.add(cell, sheet)
            except ValueError as error:
                sheet.table.problems.add(cell.row, error)
        sheet.table.problems.raise_any()
    notes = [note for sheet in sheets for note in sheet.notes()]
    return collector.record(", ".join(table.name for table in tables), notes)


class _Sheet:
    """One table, in whichever of the layouts its header shows."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._column = {field: column_headed(names, table.columns) for field, names in COLUMNS.items()}
        self._rows = list(table.rows())
        table.problems.raise_any()
        self._dates = DateColumn(
            self._of(row, field) for _, row in self._rows for field in ("date", "since", "until")
        )
        self._long = bool(self._column["name"] and self._column["vote"])
        self._vote_columns = {} if self._long else self._columns_of_votes()
        self.is_roster = bool(self._column["name"]) and not self._long and not self._vote_columns
        if not self._column["name"] and not self._vote_columns:
            raise TableError(f"{table.name} has no column “member”, and none of votes such as yea and nay.")
        if self._long and not (self._column["subject"] or self._column["id"]):
            raise TableError(
                f"{table.name} needs a column “subject” or “roll call”, for what each vote is on."
            )

    def people(self) -> list[Person]:
        found: dict[Named, Person] = {}
        for number, row in self._rows:
            try:
                person = self.person_in(row)
                if found.setdefault(person.named, person) != person:
                    raise ValueError(f"{person.named} is listed twice. If they are two, give their districts")
            except ValueError as error:
                self.table.problems.add(number, error)
        self.table.problems.raise_any()
        return list(found.values())

    def person_in(self, row: Mapping[str, str]) -> Person:
        if not self._of(row, "name"):
            raise ValueError("it names no member")
        person = Person(self._of(row, "name"), self._of(row, "district"))
        person.since, person.until = self._date(row, "since"), self._date(row, "until")
        if party := self._of(row, "party"):
            person.parties[-1] = party
        return person

    def row_at(self, number: int) -> Mapping[str, str]:
        return next(row for each, row in self._rows if each == number)

    def cells(self) -> Iterator[_Cell]:
        if self.is_roster:
            return
        for number, row in self._rows:
            try:
                yield from self._cells_in(number, row)
            except ValueError as error:
                self.table.problems.add(number, error)

    def notes(self) -> list[str]:
        read = {*self._column.values(), *self._vote_columns, ""}
        headings = zip(self.table.columns, self.table.header, strict=True)
        unread = [heading for column, heading in headings if column not in read]
        return [f"These columns of {self.table.name} were not read: {some(unread)}."] if unread else []

    def _cells_in(self, number: int, row: Mapping[str, str]) -> Iterator[_Cell]:
        member, party = Named(self._of(row, "name"), self._of(row, "district")), self._of(row, "party")
        if self._column["name"] and not member.name:
            raise ValueError("it names no member")
        if self._long:
            yield _Cell(number, self._roll_call_in(row), member, party, row[self._column["vote"]])
        elif self._column["name"]:
            for column, heading in self._vote_columns.items():
                yield _Cell(number, _headed(heading), member, party, row[column])
        else:
            roll_call = self._roll_call_in(row)
            roll_call = roll_call._replace(number=roll_call.number or str(number))
            for column, heading in self._vote_columns.items():
                yield _Cell(number, roll_call, Named(heading), "", row[column])

    def _roll_call_in(self, row: Mapping[str, str]) -> _RollKey:
        key = _RollKey(self._date(row, "date"), self._of(row, "id"), self._of(row, "subject"))
        if not key.subject and not key.number:
            raise ValueError("it has no subject")
        if self._column["date"] and not key.date:
            raise ValueError("it has no date")
        return key

    def _of(self, row: Mapping[str, str], field: str) -> str:
        return " ".join(row.get(self._column[field], "").split())

    def _date(self, row: Mapping[str, str], field: str) -> datetime.date | None:
        cell = self._of(row, field)
        return None if as_heading(cell) in NOT_SEATED else self._dates.of(cell)

    def _columns_of_votes(self) -> dict[str, str]:
        """Those that mostly hold votes, each with its heading as written."""
        found = {}
        for column, heading in zip(self.table.columns, self.table.header, strict=True):
            if column and column not in self._column.values():
                cells = [cell for _, row in self._rows if (cell := _word(row[column])) not in NOT_SEATED]
                if cells and 2 * sum(cell in SIDES for cell in cells) >= len(cells):
                    found[column] = heading
        return found


def _word(cell: str) -> str:
    return as_heading(cell).rstrip(".")


def _headed(heading: str) -> _RollKey:
    """A roll call from its column's heading, which may start with its date."""
    if dated := DATED_HEADING.fullmatch(heading):
        return _RollKey(datetime.date.fromisoformat(dated[1]), "", dated[2])
    return _RollKey(None, "", heading)


class _Collector:
    """Gathers the votes of every sheet under their members and roll calls."""

    def __init__(self, roster: list[Person]) -> None:
        self._roster = NameIndex([each.named for each in roster]) if roster else None
        self._people = roster
        self._found: dict[Named, Person] = {}
        self._places: dict[_RollKey, int] = {}  # in the order met
        self._spellings: dict[str, str] = {}  # of each party, as first met
        self._absences = 0  # that are written as such

    def add(self, cell: _Cell, sheet: _Sheet) -> None:
        """Raises ValueError with the cause."""
        person = self._person(cell, sheet)
        if (word := _word(cell.word)) in NOT_SEATED:
            if cell.party:
                person.parties.setdefault(-1, cell.party)
            return
        if word not in SIDES:
            raise ValueError(f"“{cell.word[:30]}” is no vote. Write yea, nay, present or absent")
        place = self._places.setdefault(cell.roll_call, len(self._places))
        if person.votes.setdefault(place, SIDES[word]) != SIDES[word]:
            raise ValueError(
                f"{person.name} has two different votes on “{cell.roll_call.subject[:40]}”. Tell roll calls "
                "apart with a column “roll call”, or namesakes with a column “district”"
            )
        if cell.party:
            person.parties[place] = cell.party
        self._absences += word in AWAY

    def record(self, credit: str, notes: list[str]) -> VotingRecord:
        if not self._places:
            raise TableError(f"There are no votes, such as yea and nay, in {credit}.")
        if partyless := [each.name for each in self._people if not each.parties]:
            raise TableError(
                f"These members have no party: {some(partyless, 6)}. Add a column “party”, or a second file "
                "with the columns “name” and “party”. Write Independent for those with none."
            )
        keys = list(self._places)
        if all(key.date for key in keys):
            keys.sort(key=lambda key: (key.date, len(key.number), key.number))
        else:
            notes.append("Not every roll call has a date, so they were taken to be in order, earliest first.")
        self._renumber(keys)
        # If more members are just missing between their votes, then a blank is an absence too.
        gaps = sum(max(p.votes) - min(p.votes) + 1 - len(p.votes) for p in self._people if p.votes)
        lists_absentees = self._absences > gaps
        if lists_absentees:
            self._refuse_a_partial_last(keys)
        roll_calls = [RollCall(key.date, key.subject, bool(key.subject)) for key in keys]
        return VotingRecord(self._people, roll_calls, lists_absentees, credit, notes)

    def _renumber(self, keys: list[_RollKey]) -> None:
        moved = {self._places[key]: place for place, key in enumerate(keys)} | {-1: -1}
        for person in self._people:
            person.votes = {moved[place]: cast for place, cast in person.votes.items()}
            person.parties = {moved[place]: self._spelt(party) for place, party in person.parties.items()}

    def _refuse_a_partial_last(self, keys: list[_RollKey]) -> None:
        """It says who has a seat, so a file that was cut short would unseat members."""
        listed = Counter(place for person in self._people for place in person.votes)
        last, usual = listed[len(keys) - 1], median_low(listed.values())
        if usual - last > max(1, usual // 20):
            raise TableError(
                f"The last roll call, “{keys[-1].subject[:60]}”, lists {last} members where most list "
                f"{usual}. Complete it or remove it, as it decides who has a seat."
            )

    def _spelt(self, party: str) -> str:
        return self._spellings.setdefault(party.casefold(), party)

    def _person(self, cell: _Cell, sheet: _Sheet) -> Person:
        if cell.member not in self._found:
            self._found[cell.member] = self._look_up(cell, sheet)
        return self._found[cell.member]

    def _look_up(self, cell: _Cell, sheet: _Sheet) -> Person:
        if self._roster:
            if (place := self._roster.find(*cell.member)) is None:
                raise ValueError(f"“{cell.member.name[:60]}” is not on the roster")
            return self._people[place]
        # With no roster, only the same words are the same person: “Smith” may be a second Smith.
        same = (name_words(cell.member.name), cell.member.district.casefold())
        for person in self._people:
            if (name_words(person.name), person.district.casefold()) == same:
                return person
        if len(self._people) == MOST_PEOPLE:
            raise TableError(
                f"{sheet.table.name} names more than {MOST_PEOPLE:,} members, which is the limit."
            )
        row = sheet.row_at(cell.row)
        person = sheet.person_in(row) if cell.party else Person(TAG.sub("", cell.member.name).strip())
        self._people.append(person)
        return person
