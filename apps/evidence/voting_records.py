"""Reads a voting record: a row for each vote with a column for each party, or a row for each party's vote."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from textwrap import shorten
from typing import Literal

from apps.evidence.interface import folded
from apps.tables.cells import as_heading
from apps.tables.grids import NamedBytes, too_large
from apps.tables.problems import TableError
from apps.tables.reading import Table, column_for, table_in

Cast = Literal["for", "against", "absent"]
LARGEST_RECORD = 50 * 2**20
MOST_VOTES = 50_000
SUBJECTS = (
    "subject",
    "onderwerp",
    "title",
    "titel",
    "motion",
    "motie",
    "matter",
    "description",
    "text",
    "tekst",
)
DATES = ("date", "datum", "submitted")
TEXTS = ("text", "tekst", "description")
OUTCOMES = ("outcome", "result", "uitslag", "besluit", "passed", "adopted")
IDS = ("id", "besluit_id", "zaak", "number", "nummer")
PARTIES = ("party", "partij", "fractie", "group")
VOTES = ("vote", "stem", "position")
SPELLINGS: dict[Cast, str] = {
    "for": "for, yes, yea, aye, y, in favour, in favor, voor, ja",
    "against": "against, no, nay, noe, n, tegen, nee",
    "absent": "absent, abstain, abstained, abstention, present, not voting, "
    "niet deelgenomen, afwezig, onthouding",
}
CASTS = {word: cast for cast, words in SPELLINGS.items() for word in words.split(", ")}
NOT_SEATED = ("", "-", "–", "n/a", "na", "null", "none")
LONGEST_SUBJECT = 400
OVERFETCH = 20  # times as many votes are looked at, since a party may have had no seat at some
RECALLED = {"for": "You voted for", "against": "You voted against", "absent": "You did not vote on"}
EXPECTED = "“subject”, and a column for each party or the columns “party” and “vote”"


@dataclass
class PastVote:
    """One decision in a voting record, and how each party voted on it."""

    subject: str
    date: str
    text: str
    outcome: str
    parties: dict[str, Cast] = field(default_factory=dict)
    row: int = 0
    cells: dict[str, str] = field(default_factory=dict)  # all but the votes, if asked for

    @property
    def worded(self) -> str:
        facts = ", ".join(filter(None, (self.date, self.outcome)))
        subject = f"{self.subject} ({facts})" if facts else self.subject
        return f"{subject} {self.text}".strip()


def recalled(parties: Mapping[str, Cast], names: Collection[str], subject: str) -> str:
    """As the party with these names is reminded of its vote. Empty if it had no seat."""
    own = {*map(folded, names)}
    cast = next((cast for party, cast in parties.items() if folded(party) in own), None)
    return f"{RECALLED[cast]}: {shorten(subject, LONGEST_SUBJECT, placeholder=' …')}" if cast else ""


def read_votes(file: NamedBytes, keep_cells: bool = False) -> tuple[list[PastVote], list[str]]:
    """With notes on how it was read. Raises TableError with every faulty row."""
    if len(file.data) > LARGEST_RECORD:
        raise too_large(file.name, len(file.data), LARGEST_RECORD)
    table = table_in(file, _header_score, EXPECTED, objects=True)
    own = [column_for(names, table.columns) for names in (SUBJECTS, DATES, TEXTS, OUTCOMES, IDS)]
    party, vote = column_for(PARTIES, table.columns), column_for(VOTES, table.columns)
    rows = list(table.rows())
    party_columns = {} if party and vote else _party_columns(table, rows, own)
    if not party_columns and not (party and vote):
        raise TableError(
            f"{file.name} has no column of votes such as “for” and “against”. It needs {EXPECTED}."
        )
    extra = (
        [each for each in table.columns if each not in (*party_columns, party, vote, "")]
        if keep_cells
        else []
    )
    found: dict[tuple[object, ...], PastVote] = {}
    for number, row in rows:
        subject, date, text, outcome, identity = (" ".join(row.get(name, "").split()) for name in own)
        if not subject:
            table.problems.add(number, "it has no subject")
            continue
        key = (number,) if party_columns else (identity, subject, date)
        past = PastVote(subject, date, "" if text == subject else text, outcome, row=number)
        past.cells = {column: " ".join(row[column].split()) for column in extra}
        past = found.setdefault(key, past)
        cast = (
            {name: row[column] for column, name in party_columns.items()}
            if party_columns
            else {row[party]: row[vote]}
        )
        for name, word in cast.items():
            if problem := _record_vote(past, name, word):
                table.problems.add(number, problem)
    table.problems.raise_any()
    votes = [each for each in found.values() if each.parties]
    if not 1 <= len(votes) <= MOST_VOTES:
        raise TableError(f"{file.name} has {len(votes):,} votes. A record has from 1 to {MOST_VOTES:,}.")
    unread = [
        name
        for column, name in zip(table.columns, table.header, strict=True)
        if column not in (*own, *party_columns, *extra, party, vote, "")
    ]
    notes = list(table.notes)
    if unread:
        notes.append(f"These columns were not read: {shorten(', '.join(unread), 400, placeholder=' …')}.")
    if len(votes) < len(found):
        notes.append(f"Subjects on which no party voted were left out: {len(found) - len(votes)}.")
    return votes, notes


def _header_score(row: Sequence[str]) -> int:
    """How likely the row is to be the header: the fullest of those that name a subject column."""
    if not column_for(SUBJECTS, row):
        return 0
    return len([cell for cell in row if cell])


def _record_vote(past: PastVote, party: str, word: str) -> str:
    """Records it, or says why not."""
    if as_heading(word) in NOT_SEATED:
        return ""
    cast = CASTS.get(as_heading(word).rstrip("."))
    if cast is None:
        return f"“{word[:30]}” is no vote. Write for, against or absent"
    if not party:
        return "it names no party"
    if past.parties.setdefault(party, cast) != cast:
        return f"{party[:40]} has two different votes on this subject. Add a column “id” to tell them apart"
    return ""


def _party_columns(table: Table, rows: list[tuple[int, dict[str, str]]], own: list[str]) -> dict[str, str]:
    """Those inside “votes” or, with none, those that mostly hold votes. Each with its party's name."""
    named = dict(zip(table.columns, table.header, strict=True))
    inner = {c: name.partition(".")[2] for c, name in named.items() if c.startswith(("votes.", "stemmen."))}
    if inner:
        return inner
    found = {}
    for column in (each for each in named if each and each not in own):
        cells = [cell for _, row in rows if (cell := as_heading(row[column])) not in NOT_SEATED]
        if cells and 2 * sum(cell in CASTS for cell in cells) >= len(cells):
            found[column] = named[column]
    return found
