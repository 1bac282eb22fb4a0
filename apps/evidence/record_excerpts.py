"""Makes an excerpt of each vote in a voting record. It imports no Django, so the sandbox can run it."""

from typing import NamedTuple

from apps.bills.ranking import stems
from apps.evidence.voting_records import Cast, read_votes
from apps.tables.grids import NamedBytes


class VoteExcerpt(NamedTuple):
    """One vote, as the library stores it."""

    text: str
    stems: str
    votes: dict[str, Cast]


def excerpts_of(file: NamedBytes, language: str) -> tuple[list[VoteExcerpt], list[str]]:
    """With notes on how the file was read. Raises TableError with every faulty row."""
    votes, notes = read_votes(file)
    excerpts = [
        VoteExcerpt(vote.worded, " ".join(stems(f"{vote.subject} {vote.text}", language)), vote.parties)
        for vote in votes
    ]
    return excerpts, notes
