"""Reads recorded votes, and parts them by date into a record and the motions to be predicted."""

import datetime
import re
from collections.abc import Sequence

from apps.accuracy.backtests.content import Motion, Votes
from apps.formats.dates import Dates
from apps.formats.grids import File
from apps.formats.problems import Problems, TableError
from apps.library.interface import folded
from apps.library.votes import MOST_VOTES, PastVote, read_votes

SPONSOR, ADVICE = re.compile("sponsor|mover|moved by|indiener"), re.compile("advice|advies|appreciatie")
DATED = re.compile(r"(?:\b|_)(?:date|modified|voted|decided)(?:$|[ _](?:at|on|of)\b)|datum|^submitted$")
ALSO = re.compile("|".join(each.pattern for each in (SPONSOR, ADVICE, DATED)))
HELD_OUT = 0.3
FEWEST = 4


def read_record(files: Sequence[File], since: datetime.date | None = None) -> tuple[Votes, list[str]]:
    """With notes on how it was read. Raises TableError with every faulty row."""
    motions, notes = list[Motion](), list[str]()
    for file in files:
        votes, own = read_votes(file, ALSO)
        motions += _motions(file.name, votes)
        notes += own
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
    found = Votes(
        record=[each for each in distinct if each.settled < since],
        held_out=[each for each in distinct if each.date >= since],
    )
    if not (found.record and any({*each.parties.values()} - {"absent"} for each in found.held_out)):
        raise TableError(
            f"A backtest needs votes both before {since} and from then on, and these run from "
            f"{distinct[0].date} to {distinct[-1].date}. Choose another date."
        )
    if late := len(distinct) - len(found.record) - len(found.held_out):
        notes.append(f"{late:,} earlier motions are left out, as they were not settled before {since}.")
    return found, list(dict.fromkeys(notes))


def _motions(name: str, votes: list[PastVote]) -> list[Motion]:
    problems, motions = Problems(name), []
    if not any(each.date for each in votes):
        raise TableError(f"{name} needs a column “date”, so that later votes can be kept from the model.")
    columns = list(votes[0].extra)
    others = {c: Dates(each.extra[c] for each in votes) for c in columns if DATED.search(c)}
    dates = Dates(each.date for each in votes)
    sponsors = sorted(filter(SPONSOR.search, columns), key=lambda column: "part" not in column)
    sponsor, advice = next(iter(sponsors), ""), next(filter(ADVICE.search, columns), "")
    for vote in votes:
        try:
            date = dates.of(vote.date)
            later = [each.of(vote.extra[column]) for column, each in others.items() if vote.extra[column]]
        except ValueError as error:
            problems.add(vote.row, error)
            continue
        motions.append(
            Motion(
                subject=vote.subject,
                text=vote.text,
                date=date,
                settled=max([date, *later]),
                sponsor=vote.extra.get(sponsor, ""),
                advice=vote.extra.get(advice, ""),
                outcome=vote.outcome,
                parties=vote.parties,
            )
        )
    problems.raise_any()
    return motions
