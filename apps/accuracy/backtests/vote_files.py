"""Reads recorded votes, and parts them by date into a record and the motions to be predicted."""

import datetime
import re
from collections.abc import Sequence

from apps.accuracy.backtests.content import RecordedVotes, VotedMotion
from apps.evidence.interface import folded
from apps.evidence.voting_records import DATES, IDS, MOST_VOTES, SUBJECTS, PastVote, read_votes
from apps.personas.importing.records import MISSING
from apps.tables.dates import DateColumn
from apps.tables.grids import NamedBytes
from apps.tables.problems import Problems, TableError
from apps.tables.reading import column_for

SPONSOR = re.compile(
    r"(?:first|main|lead|eerste)?[ _]?(?:sponsor|mover|moved by|indiener)[ _]?(?:party|partij)?"
)
ADVICE = re.compile(r".*(?:advice|advies|appreciatie)")
TEXTS = ("text", "tekst")  # not “description”, which often tells how the vote went
STAMP = re.compile("modified|updated|export|retrieved|gewijzigd")  # of the file, if every row has the same
HELD_OUT = 0.3
FEWEST = 4


def read_record(
    files: Sequence[NamedBytes], since: datetime.date | None = None
) -> tuple[RecordedVotes, list[str]]:
    """With notes on how it was read. Raises TableError with every faulty row."""
    motions, notes = list[VotedMotion](), list[str]()
    for file in files:
        votes, own = read_votes(file, keep_cells=True)
        notes += own
        motions += _motions(file.name, votes, notes)
    spelt: dict[str, str] = {}
    for motion in motions:
        motion.parties = {spelt.setdefault(folded(name), name): cast for name, cast in motion.parties.items()}
    distinct = sorted({each.model_dump_json(): each for each in motions}.values(), key=lambda each: each.date)
    if repeats := len(motions) - len(distinct):
        notes.append(f"{repeats:,} rows repeat another, and count once.")
    if not FEWEST <= len(distinct) <= MOST_VOTES:
        raise TableError(
            f"These are {len(distinct):,} votes. A benchmark has from {FEWEST} to {MOST_VOTES:,}."
        )
    since = since or distinct[int(len(distinct) * (1 - HELD_OUT))].date
    found = RecordedVotes(
        record=[each for each in distinct if each.settled < since],
        held_out=[each for each in distinct if each.date >= since],
    )
    if not (found.record and any({*each.parties.values()} - {"absent"} for each in found.held_out)):
        raise TableError(
            [
                f"A backtest needs votes settled before {since} and others from then on, and these run from "
                f"{distinct[0].date} to {distinct[-1].date}.",
                *dict.fromkeys(notes),
            ]
        )
    if late := len(distinct) - len(found.record) - len(found.held_out):
        notes.append(f"{late:,} earlier motions are left out, as they were not settled before {since}.")
    return found, list(dict.fromkeys(notes))


def _motions(name: str, votes: list[PastVote], notes: list[str]) -> list[VotedMotion]:
    filled = {c: [cell for v in votes if (cell := v.cells[c]).lower() not in MISSING] for c in votes[0].cells}
    columns, identity = [c for c in filled if filled[c]], column_for(IDS, [*filled])
    stamps = [c for c in columns if STAMP.search(c) and filled[c] == filled[c][:1] * len(votes)]
    dates = {
        c: DateColumn(filled[c])
        for c in columns
        if c not in (identity, *stamps) and DateColumn.fill(filled[c])
    }
    if not (main := column_for(DATES, columns) or next(iter(dates), "")):
        raise TableError(f"{name} needs a column “date”, so that later votes can be kept from the model.")
    dates.setdefault(main, DateColumn(filled[main]))
    sponsors = sorted(filter(SPONSOR.fullmatch, columns), key=lambda column: "part" not in column)
    sponsor, advice = next(iter(sponsors), ""), next(filter(ADVICE.fullmatch, columns), "")
    text, problems, motions = column_for(TEXTS, columns), Problems(name), []
    shown = ", ".join(filter(None, dict.fromkeys((column_for(SUBJECTS, columns), text, sponsor, advice))))
    notes.append(
        f"Of a motion to be predicted, the model is shown: {shown}. None may tell how the vote went."
    )
    notes.append(f"A motion counts as settled on the latest of: {', '.join(dates)}.")
    for vote in votes:
        cells, found = vote.cells, {}
        for column in (each for each in dates if each == main or cells[each].lower() not in MISSING):
            try:
                found[column] = dates[column].of(cells[column])
            except ValueError as error:
                problems.add(vote.row, f"under {column}, {error}")
        if main in found:
            motions.append(
                VotedMotion(
                    id=cells.get(identity, ""),
                    subject=vote.subject,
                    text=cells.get(text, ""),
                    date=found[main],
                    settled=max(found.values()),
                    sponsor=cells.get(sponsor, ""),
                    advice=cells.get(advice, ""),
                    outcome=vote.outcome,
                    parties=vote.parties,
                )
            )
    problems.raise_any()
    return motions
