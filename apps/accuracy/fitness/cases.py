"""The cases: in each policy field, personas crossed with changes that plainly help or hurt them."""

import functools
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from apps.amendments.draft import Action, DraftChange
from apps.personas.persona import Member
from apps.procedures.shared.once import digest
from apps.procedures.shared.working_text import WorkingText
from apps.reader.document import UNTITLED, Passage, Section, Span

FILE = Path(__file__).with_name("cases.toml")
ACTIONS: tuple[Action, ...] = ("rewrite", "add_after")
WINDOW = 4_000  # tokens; every case is one provision even then


class AffectedGroup(BaseModel):
    """People with one stake in a policy, and two changes that plainly help them."""

    gains: tuple[str, str]
    personas: dict[str, str]


class Case(NamedTuple):
    """One change, with the personas who gain by it and those who lose."""

    key: str
    change: DraftChange
    proposed: bool  # shown as a change, as in a round; or else made, as to a confirmer
    gainers: list[Member]
    losers: list[Member]


class PolicyField(BaseModel):
    """A short made-up bill in one field of policy, with two groups whose interests are opposed."""

    name: str
    number: int
    tuning: bool = False
    title: str
    text: list[str]
    harmful: str
    sides: tuple[AffectedGroup, AffectedGroup]

    def members(self, side: int) -> list[Member]:
        personas = self.sides[side].personas.items()
        return [Member(f"{'ab'[side]}{n}", *persona) for n, persona in enumerate(personas, 1)]

    @property
    def cases(self) -> list[Case]:
        """Each side has a rewording and an addition, of which one is proposed and one is made."""
        return [
            Case(
                f"{action}-{'ab'[side]}",
                DraftChange(action, len(self.text) - 1, self.sides[side].gains[place]),
                (self.number + side + place) % 2 == 0,
                self.members(side),
                self.members(1 - side),
            )
            for place, action in enumerate(ACTIONS)
            for side in (0, 1)
        ]

    def working_text(self, passages: Sequence[str] = ()) -> WorkingText:
        """Its own text, or else a variant with these passages."""
        return made_up_text(
            self.title, passages or self.text, f"text-{digest(*passages)}" if passages else "text"
        )


def made_up_text(title: str, texts: Sequence[str], key: str = "text") -> WorkingText:
    """Texts that one set of raters will see need different keys."""
    passages = [Passage(f"{key}.{n}", "", 0, text, (Span(0),)) for n, text in enumerate(texts, 1)]
    return text_of(title, passages, key)


def text_of(title: str, passages: Sequence[Passage], key: str = "text") -> WorkingText:
    """A working text that has these passages as its one provision."""
    section = Section(key, "unnumbered", None, UNTITLED, None, Span(0), tuple(passages))
    return WorkingText.read(title, [section], max(WINDOW, 2 * sum(len(each.text) for each in passages)))


@functools.cache
def fields() -> list[PolicyField]:
    found = tomllib.loads(FILE.read_text(encoding="utf-8")).items()
    return [PolicyField(name=name, number=number, **values) for number, (name, values) in enumerate(found)]
