"""Tells the files of an import apart by their headers, so that they can come in any order."""

from collections import defaultdict
from collections.abc import Sequence

from apps.chambers.importing import spreadsheets, voteview
from apps.chambers.importing.record import (
    LONGEST_DISTRICT,
    LONGEST_NAME,
    LONGEST_PARTY,
    MOST_PEOPLE,
    MOST_ROLL_CALLS,
    VotingRecord,
)
from apps.chambers.importing.roster_yaml import is_yaml, read_roster
from apps.tables.grids import NamedBytes, unpacked
from apps.tables.problems import TableError
from apps.tables.reading import Table, table_in

EXPECTED = "“member”, “party”, “date”, “subject” and “vote”, or be one of Voteview's files"
SURELY = 10_000  # more than any plain header scores


def read_record(given: Sequence[NamedBytes]) -> VotingRecord:
    """Raises TableError with the cause."""
    files = [each for file in given for each in unpacked(file, _wanted)]
    roster = [entry for file in files if is_yaml(file) for entry in read_roster(file)]
    tables = [table_in(file, _header_score, EXPECTED) for file in files if not is_yaml(file)]
    by_kind: dict[str, list[Table]] = defaultdict(list)
    for table in tables:
        by_kind[_voteview_kind(table.columns)].append(table)
    plain = by_kind.pop("", [])
    if plain and (by_kind or roster):
        raise TableError(
            f"{plain[0].name} is a plain spreadsheet, and cannot be joined to Voteview's files or a YAML "
            "roster. If it lists a committee, give those names as its members instead."
        )
    record = spreadsheets.read_spreadsheets(plain) if plain else voteview.read_voteview(by_kind, roster)
    record.notes += [note for table in tables for note in table.notes]
    _check_size(record)
    return record


def _wanted(name: str) -> bool:
    return name.lower().endswith((".csv", ".tsv", ".xlsx", ".yaml", ".yml"))


def _voteview_kind(columns: Sequence[str]) -> str:
    return next((kind for kind, needed in voteview.HEADERS.items() if needed <= set(columns)), "")


def _header_score(row: Sequence[str]) -> int:
    return SURELY if _voteview_kind(row) else spreadsheets.header_score(row)


def _check_size(record: VotingRecord) -> None:
    for what, count, most in (
        ("roll calls", len(record.roll_calls), MOST_ROLL_CALLS),
        ("members", len(record.people), MOST_PEOPLE),
    ):
        if count > most:
            raise TableError(f"These files have {count:,} {what}, and the limit is {most:,}.")
    for person in record.people:
        texts = [(person.name, LONGEST_NAME), (person.district, LONGEST_DISTRICT)]
        texts += [(party, LONGEST_PARTY) for party in set(person.parties.values())]
        for text, most in texts:
            if len(text) > most:
                raise TableError(f"“{text[:most]}…” is longer than {most} characters. Shorten it.")
