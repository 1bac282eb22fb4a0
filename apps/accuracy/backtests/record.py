"""The library of a backtest. It is built from the earlier votes alone, so no search can find a later one."""

from collections.abc import Collection, Sequence

from apps.accuracy.backtests.content import VotedMotion
from apps.evidence.interface import DocumentSnapshot, FoundPassage, Holdings, NoLibrary
from apps.evidence.voting_records import OVERFETCH, PastVote, recalled

TITLE = "Voting record"


class EarlierVotesLibrary:
    """A library that holds only the votes before those to be predicted."""

    lacked_meaning = False  # it goes by words alone, by design

    holdings = Holdings(
        papers=[DocumentSnapshot(id="record", collection="", title=TITLE, kind="official", record=True)]
    )
    search = NoLibrary().search
    web_is_open = NoLibrary().web_is_open

    def __init__(self, motions: Sequence[VotedMotion], language: str) -> None:
        from apps.bills.ranking import Ranker  # slow to load

        self._votes = [PastVote(m.subject, str(m.date), m.text, m.outcome, m.parties) for m in motions]
        self._ranker = Ranker.of((each.worded for each in self._votes), language)

    async def past_votes(self, query: str, names: Collection[str], most: int) -> Sequence[FoundPassage]:
        best = (self._votes[place] for place in self._ranker.best(query, most * OVERFETCH))
        texts = [text for each in best if (text := recalled(each.parties, names, each.worded))]
        return [FoundPassage(title=TITLE, kind="official", text=text, address="") for text in texts[:most]]
