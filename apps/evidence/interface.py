"""All that a procedure knows of evidence. It imports no Django."""

import datetime
from collections.abc import Collection, Sequence
from typing import Literal, Protocol

from pydantic import BaseModel

Kind = Literal["official", "research", "news", "advocacy", "party", "unknown"]
KINDS: dict[Kind, str] = {
    "official": "Government or legislature",
    "research": "Research body or journal",
    "news": "News outlet",
    "advocacy": "Interested party",
    "party": "Political party",
    "unknown": "Unknown kind of publisher",
}
LONGEST_PASSAGE = 700  # characters
LONGEST_TITLE = 150


class DocumentOrigin(BaseModel):
    """A source's title, publisher and date, from which its credibility is scored."""

    title: str
    publisher: str = ""
    kind: Kind = "unknown"
    published: datetime.date | None = None


class DocumentSnapshot(DocumentOrigin):
    """A document as a run keeps it."""

    id: str
    collection: str
    readers: list[str] = []  # the personas or parties who alone may see it
    warnings: list[str] = []
    record: bool = False  # of votes, which only `past_votes` searches

    def open_to(self, names: Collection[str]) -> bool:
        return not self.readers or not {*map(folded, self.readers)}.isdisjoint(map(folded, names))


class FoundPassage(DocumentOrigin):
    """A passage that a search gave."""

    text: str
    address: str  # a path on this site, or a web page
    place: str = ""
    restricted: bool = False

    @property
    def label(self) -> str:
        return ", ".join(filter(None, (self.title, self.place)))

    @property
    def as_cited(self) -> str:
        """With its origin, whose name and year a speaker may give too."""
        return f"{self.label}; {self.publisher}; {self.published.year if self.published else ''}: {self.text}"

    @property
    def on_the_web(self) -> bool:
        return self.address.startswith("http")


class CredibilityRules(BaseModel):
    """How credibility is scored, in points."""

    kinds: dict[Kind, int] = {}
    domains: dict[str, Kind] = {}
    recent_years: int = 0
    recent: int = 0
    old_years: int = 0
    old: int = 0
    undated: int = 0
    corroboration: int = 0
    most_corroboration: int = 0


class Holdings(BaseModel):
    """The evidence of one run, as it stood at the start."""

    papers: list[DocumentSnapshot] = []
    rules: CredibilityRules = CredibilityRules()
    today: datetime.date = datetime.date.min

    @property
    def collections(self) -> list[str]:
        return list(dict.fromkeys(document.collection for document in self.papers))

    def open_to(self, names: Collection[str], record: bool = False) -> list[DocumentSnapshot]:
        return [document for document in self.papers if document.record == record and document.open_to(names)]


class Library(Protocol):
    """The evidence that a procedure can search."""

    holdings: Holdings
    lacked_meaning: bool  # whether any search so far had only words to go by, for some document

    async def search(self, query: str, names: Collection[str], most: int) -> Sequence[FoundPassage]:
        """The best passages of the documents that someone with these names may see."""

    async def past_votes(self, query: str, names: Collection[str], most: int) -> Sequence[FoundPassage]:
        """How the party with these names voted on the subjects that match best."""

    async def web_is_open(self) -> bool:
        """Whether the run's bill may be researched on the web at this moment."""


class NoLibrary:
    """A library with nothing in it, for work that has no evidence."""

    holdings = Holdings()
    lacked_meaning = False

    async def search(self, query: str, names: Collection[str], most: int) -> Sequence[FoundPassage]:
        return []

    past_votes = search

    async def web_is_open(self) -> bool:
        return False


def folded(name: str) -> str:
    """A name in the form in which names are compared."""
    return " ".join(name.casefold().replace("’", "'").split())
