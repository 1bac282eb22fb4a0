"""Finds a text's provisions by tag or by search."""

from functools import cached_property
from typing import TYPE_CHECKING

from apps.bills.provisions import Provision
from apps.procedures.shared.working_text import WorkingText

if TYPE_CHECKING:
    from apps.bills.ranking import Ranker


class ProvisionIndex:
    """The provisions of a working text, by tag and by search."""

    def __init__(self, working_text: WorkingText, language: str) -> None:
        self.working_text = working_text
        self.tags = working_text.tags
        self.tagged = dict(zip(self.tags.values(), working_text.provisions, strict=True))
        self._language = language

    def search(self, query: str, most: int) -> list[Provision]:
        return [self.working_text.provisions[place] for place in self._ranker.best(query, most)]

    @cached_property
    def _ranker(self) -> "Ranker":
        from apps.bills.ranking import Ranker  # slow to load, and a short text never needs it

        return Ranker.of([each.whole for each in self.working_text.provisions], self._language)
