"""Puts real letters before those who deliberate, as far as a prompt has room.

First readers and confirmers are never shown them. The first reading is what the memo checks against the
letters, so it must not have heard them. A letter quotes the printed text, so it would tell a confirmer which
version is the original, and it has already shaped the amendment under test.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from apps.bills.provisions import Provision
from apps.llm.interface import Prompt
from apps.llm.marks import told
from apps.procedures.letters import STANCES, WHOLE_BILL, Letters, RealPosition, SectionPositions
from apps.procedures.shared.prompting import PROMPTS
from apps.procedures.shared.room import WindowShare, prompt_room
from apps.text.shortening import shortened

LETTERS_SHARE = WindowShare(Fraction(1, 12), most=6_000)
FRAME = 260  # characters around the lines, with the one that says what is left out
USUAL_LINE = 300
LONGEST_NAME = 80


class _Line(NamedTuple):
    """One position, as a prompt gives it."""

    section: SectionPositions
    position: RealPosition

    @property
    def brief(self) -> str:
        """Private people are not named."""
        position = self.position
        who = shortened(position.organisation, LONGEST_NAME)
        who = who or ("A form letter" if position.is_form_letter else "A writer")
        senders = f" ({position.senders:,} senders)" if position.senders > 1 else ""
        wording = ", as it was worded before" if position.on_earlier_wording else ""
        asks = f" Asks: {told(position.asks).rstrip('.')}." if position.asks else ""
        return f"{who}{senders}, on {self.section.label}{wording}: {position.stance_words.lower()}.{asks}"

    @property
    def quoted(self) -> str:
        return f" “{self.position.quotation}”"


def _count(section: SectionPositions) -> str:
    return f"Real letters on {section.label}: {section.count_in_words}."


def with_letters(prompt: Prompt, block: str) -> Prompt:
    return replace(prompt, task=f"{block}\n\n{prompt.task}") if block else prompt


class LettersShown:
    """A run's letters, with a record of the sections whose letters anyone was shown."""

    def __init__(self, letters: Letters | None = None, window: int = 0) -> None:
        self._letters = letters or Letters()
        self._window = window
        self._reached: set[str] = set()
        self._abridged: set[str] = set()
        self._known: dict[tuple[object, ...], list[str]] = {}

    def texts_on(self, provisions: Sequence[Provision] | None = None) -> list[str]:
        """What may be quoted by someone who heard the letters on these provisions or, with None, on any."""
        keys = None if provisions is None else {each.section.key for each in provisions}
        sections = [each for each in self._letters.sections if keys is None or each.key in keys]
        lines = (_Line(section, position) for section in sections for position in section.positions)
        return [*map(_count, sections), *(text for each in lines for text in (each.brief, each.quoted))]

    def usual_length(self) -> int:
        """What the letters add to a prompt, for estimates."""
        lines = sum(len(each.positions) for each in self._letters.sections)
        return min(FRAME + USUAL_LINE * lines, LETTERS_SHARE.room(self._window)) if lines else 0

    def added_to(
        self, prompt: Prompt, provisions: Sequence[Provision], reply_tokens: int, *, whole_bill: bool = False
    ) -> Prompt:
        """The prompt with the letters on these provisions and, with `whole_bill`, then those on the rest."""
        return with_letters(prompt, self.block(prompt, provisions, reply_tokens, whole_bill=whole_bill))

    def block(
        self, prompt: Prompt, provisions: Sequence[Provision], reply_tokens: int, *, whole_bill: bool = False
    ) -> str:
        """What `added_to` would add, for a caller that has more to fit in afterwards."""
        spare = prompt_room(self._window, reply_tokens) - prompt.length
        lines = self.lines(provisions, spare, whole_bill=whole_bill)
        return PROMPTS.part("letters", lines=lines) if lines else ""

    def lines(
        self, provisions: Sequence[Provision], spare: int | None = None, *, whole_bill: bool = False
    ) -> list[str]:
        """The most important first. They take no more than their share of the window, nor than is `spare`."""
        if not self._letters.sections:
            return []
        room = LETTERS_SHARE.room(self._window)
        room = (room if spare is None else min(room, spare)) - FRAME
        in_hand = frozenset(each.section.key for each in provisions)
        if (known_as := (in_hand, whole_bill, room)) not in self._known:
            sections = [each for each in self._letters.sections if whole_bill or each.key in in_hand]
            sections.sort(key=lambda each: (each.key not in in_hand, each.key != WHOLE_BILL, -each.letters))
            self._known[known_as] = self._fitted(sections, room)
        return self._known[known_as]

    def _fitted(self, sections: Sequence[SectionPositions], room: int) -> list[str]:
        """Each side of each section gets a line before any gets its quotation, or a second line."""
        chosen: dict[int, str] = {}  # by the position's id
        counted: dict[str, SectionPositions] = {}

        def add(line: _Line, text: str) -> None:
            nonlocal room
            count = "" if line.section.key in counted else _count(line.section)
            if (length := len(text) + len(count) + 2) <= room:
                room -= length
                counted[line.section.key] = line.section
                chosen[line.position.id] = chosen.get(line.position.id, "") + text

        turns = range(max((len(each.positions) for each in sections), default=0))
        lines = [
            (turn, _Line(s, s.positions[turn])) for turn in turns for s in sections if turn < len(s.positions)
        ]
        leading = [line for turn, line in lines if turn < len(STANCES)]
        for line in leading:
            add(line, line.brief)
        for line in leading:
            if line.position.id in chosen:
                add(line, line.quoted)
        for _, line in lines[len(leading) :]:
            add(line, line.brief + line.quoted)

        self._reached.update(counted)
        short = {line.section.key for _, line in lines if line.position.id not in chosen}
        short.update(each.key for each in sections if each.letters > len(each.positions))
        self._abridged.update(short)
        shown = []
        for section in counted.values():
            shown += [_count(section), *(chosen[each.id] for each in section.positions if each.id in chosen)]
        return [*shown, "(There is no room for the other letters.)"] if shown and short else shown

    def notices(self) -> Iterator[str]:
        letters = self._letters
        if letters.unread:
            yield f"{letters.unread:,} of the {letters.received:,} letters were unread when the run began."
        if not letters.sections:
            return

        def named(keys: set[str]) -> str:
            return "; ".join(each.label for each in letters.sections if each.key in keys)

        if reached := named(self._reached):
            yield f"Those who deliberated, but no first reader or confirmer, heard letters on: {reached}."
        if abridged := named(self._abridged & self._reached):
            yield f"Prompts had room for the count and only the leading letters on: {abridged}."
        if unheard := named({each.key for each in letters.sections} - self._reached):
            yield f"For want of deliberation on it, or of room, nobody heard the letters on: {unheard}."
