"""Evidence for personas who have no tools: the passages that best match what they are judging."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from fractions import Fraction
from hashlib import sha256
from typing import Any

from apps.bills.provisions import Provision
from apps.evidence.credibility import credibility
from apps.evidence.interface import FoundPassage, Library
from apps.evidence.restrictions import LeakGuard
from apps.journal.interface import Journal, Tool
from apps.llm.interface import Prompt, Source
from apps.llm.replies import R
from apps.personas.persona import Member
from apps.procedures.shared.prompting import PROMPTS
from apps.procedures.shared.room import WindowShare

EVIDENCE_SHARE = WindowShare(Fraction(1, 8), most=4_000)
ROOM_FOR_A_PASSAGE = 1_000  # characters
USUAL_PASSAGE = 900  # characters, with its label
BY_WORDS_ONLY = (
    "Some of the library was searched by words only, as search by meaning was not ready. "
    "A passage in other words or another language may have been missed."
)


def passages_for(window: int) -> int:
    """How many of the library's passages one prompt shows."""
    return max(1, EVIDENCE_SHARE.room(window) // ROOM_FOR_A_PASSAGE)


def usual_length(library: Library, window: int) -> int:
    """What the evidence adds to a prompt, for estimates."""
    return USUAL_PASSAGE * passages_for(window) if library.holdings.papers else 0


async def search_library(
    journal: Journal,
    key: str,
    library: Library,
    query: str,
    names: Collection[str],
    most: int,
    speaker: str = "",
    votes: bool = False,
) -> list[FoundPassage]:
    async def work() -> dict[str, Any]:
        search = library.past_votes if votes else library.search
        found = await search(query, names, most)
        result: dict[str, Any] = {"passages": [each.model_dump(mode="json") for each in found]}
        if library.lacked_meaning:
            result["notice"] = BY_WORDS_ONLY
        return result

    own = [document.title for document in library.holdings.open_to(names, votes) if document.readers]
    request = {"query": query, "most": most, "restricted documents searched": own}
    result = await journal.use(key, Tool("past votes" if votes else "library search", request, work, speaker))
    return [FoundPassage.model_validate(each) for each in result["passages"]]


class EvidenceShown:
    """The passages that one persona is shown on one topic."""

    def __init__(self, found: Sequence[FoundPassage] = (), shown: str = "") -> None:
        self.found = found
        self.texts = [each.as_cited for each in found]
        self._shown = shown
        self._sources = tuple(Source(each.label, address=each.address) for each in found)

    def added_to(self, prompt: Prompt) -> Prompt:
        if not self.found:
            return prompt
        return replace(prompt, task=f"{self._shown}\n\n{prompt.task}", sources=prompt.sources + self._sources)

    def asking(self, prompt: Prompt, reply: type[R]) -> tuple[Prompt, type[R]]:
        """The prompt with the passages, and a reply type that refuses any copying from a restricted one."""
        if any(each.restricted for each in self.found):
            reply = LeakGuard.around(self.found, [prompt.shared, prompt.task]).refusing(reply)
        return self.added_to(prompt), reply


NO_EVIDENCE = EvidenceShown()


class PersonaEvidence:
    """The source of each persona's evidence. This one has none, for a run with no library."""

    async def on(self, provisions: Sequence[Provision], member: Member) -> EvidenceShown:
        """It is chosen by the text as printed, so that every version is judged on the same."""
        return NO_EVIDENCE

    @property
    def open_texts(self) -> list[str]:
        return []

    def notices(self) -> list[str]:
        return []


class LibraryEvidence(PersonaEvidence):
    """Evidence from the library, which is searched with the provisions that a persona is judging."""

    def __init__(self, journal: Journal, library: Library, window: int) -> None:
        self._journal = journal
        self._library = library
        self._most = passages_for(window)
        self._restricted = [document for document in library.holdings.papers if document.readers]
        self._by_key: dict[str, EvidenceShown] = {}
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def on(self, provisions: Sequence[Provision], member: Member) -> EvidenceShown:
        """Those who may see the same documents share one search."""
        keys = [each.key for each in provisions]
        topic = f"{keys[0]}+{_digest(' '.join(keys))}" if len(keys) > 1 else keys[0]
        own = " ".join(document.id for document in self._restricted if document.open_to(member.names))
        key = f"evidence/{topic}/{_digest(own) if own else 'open'}"
        async with self._locks[key]:
            if key not in self._by_key:
                text = "\n".join(each.whole for each in provisions)
                found = await search_library(
                    self._journal, key, self._library, text, member.names, self._most
                )
                holdings = self._library.holdings
                scored = [(each, credibility(each, holdings.rules, holdings.today).score) for each in found]
                self._by_key[key] = EvidenceShown(found, PROMPTS.part("evidence", scored=scored))
        return self._by_key[key]

    @property
    def open_texts(self) -> list[str]:
        return [
            each.as_cited
            for evidence in self._by_key.values()
            for each in evidence.found
            if not each.restricted
        ]

    def notices(self) -> list[str]:
        if not self._by_key:
            return []  # nobody was given any
        shown = {each.address: each.title for evidence in self._by_key.values() for each in evidence.found}
        titles = "; ".join(sorted(set(shown.values())))
        notice = (
            f"Of the library, personas saw only the passages that best matched the text: {len(shown)} in all"
        )
        return [f"{notice}, from: {titles}." if shown else "No passage in the library matched the text."]


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:12]
