"""Reads a voting record: a row for each vote with a column for each party, or a row for each party's vote."""

from collections.abc import Collection, Mapping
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
DATES, TEXTS = ("date", "datum", "submitted"), ("text", "tekst", "description")
OUTCOMES, IDS = (
    ("outcome", "result", "uitslag", "besluit", "passed", "adopted"),
    ("id", "besluit_id", "zaak", "number", "nummer"),
)
PARTIES, VOTES = ("party", "partij", "fractie", "group"), ("vote", "stem", "position")
SPELLINGS: dict[Cast, str] = {
    "for": "for, yes, yea, aye, y, in favour, in favor, voor, ja",
    "against": "against, no, nay, noe, n, tegen, nee",
    "absent": "absent, abstain, abstained, abstention, present, not voting, "
    "niet deelgenomen, afwezig, onthouding",
}
CASTS = {word: cast for cast, words in SPELLINGS.items() for word in words.split(", ")}
NOT_SEATED = ("", "-", "–", "n/a", "na", "null", "none")
LONGEST_MATTER = 400
WITH_OTHERS = 20  # times as many votes are looked at, since a party may have had no seat at some
RECALLED = {"for": "You voted for", "against": "You voted against", "absent": "You did not vote on"}
EXPECTED = "“subject”, and a column for each party or the columns “party” and “vote”"


@dataclass
class PastVote:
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
        return f"{self.subject}{f' ({facts})' * bool(facts)} {self.text}".strip()


def recalled(parties: Mapping[str, Cast], names: Collection[str], matter: str) -> str:
    """As the party with these names is reminded of its vote. Empty if it had no seat."""
    own = {*map(folded, names)}
    cast = next((cast for party, cast in parties.items() if folded(party) in own), None)
    return f"{RECALLED[cast]}: {shorten(matter, LONGEST_MATTER, placeholder=' …')}" if cast else ""


def read_votes(file: NamedBytes, keep_cells: bool = False) -> tuple[list[PastVote], list[str]]:
    """With notes on how it was read. Raises TableError with every faulty row."""
    if len(file.data) > LARGEST_RECORD:
        raise too_large(file.name, len(file.data), LARGEST_RECORD)
    table = table_in(
        file, lambda row: bool(column_for(SUBJECTS, row)) * sum(map(bool, row)), EXPECTED, objects=True
    )
    own = [column_for(names, table.columns) for names in (SUBJECTS, DATES, TEXTS, OUTCOMES, IDS)]
    party, vote = column_for(PARTIES, table.columns), column_for(VOTES, table.columns)
    rows = list(table.rows())
    wide = {} if party and vote else _party_columns(table, rows, own)
    if not wide and not (party and vote):
        raise TableError(
            f"{file.name} has no column of votes such as “for” and “against”. It needs {EXPECTED}."
        )
    extra = [each for each in table.columns if keep_cells and each not in (*wide, party, vote, "")]
    found: dict[tuple[object, ...], PastVote] = {}
    for number, row in rows:
        subject, date, text, outcome, identity = (" ".join(row.get(name, "").split()) for name in own)
        if not subject:
            table.problems.add(number, "it has no subject")
            continue
        key = (number,) if wide else (identity, subject, date)
        past = PastVote(subject, date, text * (text != subject), outcome, row=number)
        past.cells = {column: " ".join(row[column].split()) for column in extra}
        past = found.setdefault(key, past)
        for name, word in (
            {name: row[column] for column, name in wide.items()} or {row[party]: row[vote]}
        ).items():
            if problem := _cast(past, name, word):
                table.problems.add(number, problem)
    table.problems.raise_any()
    votes = [each for each in found.values() if each.parties]
    if not 1 <= len(votes) <= MOST_VOTES:
        raise TableError(f"{file.name} has {len(votes):,} votes. A record has from 1 to {MOST_VOTES:,}.")
    unread = [
        name
        for column, name in zip(table.columns, table.header, strict=True)
        if column not in (*own, *wide, *extra, party, vote, "")
    ]
    note = f"These columns were not read: {shorten(', '.join(unread), 400, placeholder=' …')}."
    empty = [f"Subjects on which no party voted were left out: {len(found) - len(votes)}."]
    return votes, table.notes + [note] * bool(unread) + empty * (len(votes) < len(found))


def _cast(past: PastVote, party: str, word: str) -> str:
    """Records it, or says why not."""
    if as_heading(word) in NOT_SEATED:
        return ""
    if (cast := CASTS.get(as_heading(word).rstrip("."))) is None:
        return f"“{word[:30]}” is no vote. Write for, against or absent"
    if not party:
        return "it names no party"
    if past.parties.setdefault(party, cast) != cast:
        return f"{party[:40]} has two different votes on this subject. Add a column “id” to tell them apart"
    return ""


def _party_columns(table: Table, rows: list[tuple[int, dict[str, str]]], own: list[str]) -> dict[str, str]:
    """Those inside “votes” or, with none, those that mostly hold votes. Each with its party's name."""
    named = dict(zip(table.columns, table.header, strict=True))
    if inner := {
        c: name.partition(".")[2] for c, name in named.items() if c.startswith(("votes.", "stemmen."))
    }:
        return inner
    found = {}
    for column in (each for each in named if each and each not in own):
        cells = [cell for _, row in rows if (cell := as_heading(row[column])) not in NOT_SEATED]
        if cells and 2 * sum(cell in CASTS for cell in cells) >= len(cells):
            found[column] = named[column]
    return found
