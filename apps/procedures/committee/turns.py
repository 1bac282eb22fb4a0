"""One member's turn: they look up the text if they must, hear what fits, and answer."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from apps.amendments.quotations import QuotationChecker
from apps.bills.provisions import Provision
from apps.journal.interface import Journal
from apps.llm.interface import Prompt
from apps.personas.persona import Member
from apps.procedures.committee.prompting import PROMPTS
from apps.procedures.committee.record import CommitteeSeat
from apps.procedures.committee.replies import look_up_type
from apps.procedures.shared.bill_lookup import MOST_NAMED, BillLookup, TaggedExtract
from apps.procedures.shared.letters_shown import with_letters
from apps.procedures.shared.persona_evidence import NO_EVIDENCE, EvidenceShown
from apps.procedures.shared.rating.whole_bill import BillStake
from apps.procedures.shared.room import prompt_room
from apps.procedures.shared.working_text import sources_of

LONGEST_REMARKS = 24_000  # characters in one prompt, however large the window
TAG_LENGTH = 8  # characters that a remark's tag adds to it
LOOK_UP_TOKENS = 150


class Remark(NamedTuple):
    """Something that another member said, as a prompt shows it."""

    key: str
    text: str  # with its speaker's number, and never their name


class MemberAnswer(NamedTuple):
    """A member's reply, with what they were shown for it."""

    reply: Any
    extract: TaggedExtract
    heard: Sequence[Remark]
    texts: list[str]  # all that they were shown
    read: list[str]

    def checked(self, prose: str, seat: CommitteeSeat, demand: bool = False) -> str:
        """A figure or a quotation must be in the text, or in their own circumstances."""
        return QuotationChecker([*self.texts, seat.description]).check(prose, demand)

    def remark(self, field: str) -> str:
        tag = getattr(self.reply, field, None)
        return self.heard[int(tag[1:]) - 1].key if tag else ""


def fitting(remarks: Sequence[Remark], bare: Prompt, window: int, tokens: int) -> list[Remark]:
    """As many of the first as there is room for in a prompt that has none yet."""
    room = min(LONGEST_REMARKS, prompt_room(window, tokens) - bare.length)
    kept = []
    for remark in remarks:
        room -= len(remark.text) + TAG_LENGTH
        if room < 0:
            break
        kept.append(remark)
    return kept


class MemberTurns:
    """The asking of members, turn by turn, with a count of what the prompts had no room for."""

    def __init__(self, journal: Journal, lookup: BillLookup, window: int, members: Sequence[Member]) -> None:
        self._members = {member.id: member for member in members}
        self.read: set[str] = set()
        self.unheard = 0  # turns with no room for all the remarks
        self.unread = 0  # turns with no room for all the provisions asked for
        self.unchosen = 0  # turns whose look-up got no answer
        self._journal = journal
        self._lookup = lookup
        self._window = window

    @property
    def in_two_steps(self) -> bool:
        return bool(self._lookup.impact and self._lookup.impact.in_two_steps)

    async def stake(self, seat: CommitteeSeat) -> BillStake | None:
        """A resident's, where code works it out. An expert judges by their field, and has none."""
        if self._lookup.impact is None or seat.bench == "expert":
            return None
        return await self._lookup.impact.stake_of(self._members[seat.id], "belongs")

    async def turn(
        self,
        key: str,
        template: str,
        reply_type: Callable[[int, int], Any],
        remarks: Sequence[Remark],
        tokens: int,
        **values: object,
    ) -> MemberAnswer | None:
        """`remarks` come most important first. `reply_type` takes the counts of passages and remarks."""
        lookup = self._lookup
        extract = lookup.whole or await self._look_up(key, remarks, values)
        values |= {"extract": None if lookup.whole else extract}
        evidence = await lookup.working_text.persona_evidence.on(
            extract.provisions, self._members[str(values["speaker"])]
        )
        prompt, heard = self._prompt(
            key, template, lookup.opening, remarks, tokens, values, evidence, extract.provisions
        )
        prompt = replace(prompt, sources=sources_of(extract.provisions))
        if len(heard) < len(remarks):
            self.unheard += 1
        form = reply_type(len(extract.passages), len(heard))
        reply = await self._journal.ask(key, *evidence.asking(prompt, form), tokens=tokens)
        if reply is None:
            self._journal.emit(key, "missing", {"key": key})
            return None
        self.read.update(each.key for each in extract.provisions)
        texts = [
            *lookup.working_text.preamble,
            *lookup.working_text.quotable(extract.provisions),
            *evidence.texts,
        ]
        texts += [*(remark.text for remark in heard), *lookup.working_text.letters.texts_on()]
        if lookup.impact:
            texts.append(lookup.impact.overview)
        if lookup.summary:
            texts += lookup.summary.texts
        read = [] if lookup.whole else [each.label for each in extract.provisions]
        return MemberAnswer(reply, extract, heard, texts, read)

    async def _look_up(self, key: str, remarks: Sequence[Remark], values: dict[str, Any]) -> TaggedExtract:
        lookup = self._lookup
        values = values | {"extract": None, "most": MOST_NAMED}
        prompt, _ = self._prompt(key, "look_up", lookup.contents, remarks, LOOK_UP_TOKENS, values)
        wish = await self._journal.ask(
            f"{key}/look-up", prompt, look_up_type(tuple(lookup.listed)), tokens=LOOK_UP_TOKENS
        )
        extract = lookup.look_up(wish.provisions, wish.search or "") if wish else lookup.look_up([], "")
        if wish is None:
            self.unchosen += 1
        if extract.unread:
            self.unread += 1
        return extract

    def _prompt(
        self,
        key: str,
        template: str,
        shared: str,
        remarks: Sequence[Remark],
        tokens: int,
        values: dict[str, Any],
        evidence: EvidenceShown = NO_EVIDENCE,
        in_hand: Sequence[Provision] = (),
    ) -> tuple[Prompt, list[Remark]]:
        bare = evidence.added_to(PROMPTS.render(template, shared=shared, remarks=[], **values))
        letters = self._lookup.working_text.letters.block(bare, in_hand, tokens, whole_bill=True)
        heard = fitting(remarks, with_letters(bare, letters), self._window, tokens)
        self._journal.random(f"{key}/order").shuffle(heard)
        return with_letters(PROMPTS.render(template, shared=shared, remarks=heard, **values), letters), heard
