"""The harder cases: provisions in statutory language, with three or more sides and people with no stake."""

import functools
import re
import tomllib
from pathlib import Path

from pydantic import BaseModel

from apps.accuracy.fitness.cases import text_of
from apps.amendments.draft import DraftChange
from apps.personas.persona import Member
from apps.procedures.shared.working_text import WorkingText
from apps.reader.document import Passage, Span, Struck

FILE = Path(__file__).with_name("statutes.toml")
MARKED = re.compile(r"\[-(?P<struck>.+?)-\] ?|\{\+(?P<inserted>.+?)\+\}")


class Stakes(BaseModel):
    """The personas who plainly gain and those who plainly lose, by name."""

    gains: list[str]
    loses: list[str]


class Addition(Stakes):
    """A passage proposed for the end of a statute, and who gains and loses by it."""

    text: str


class Statute(BaseModel):
    """A made-up provision and one proposed change to it, with the personas who rate them."""

    name: str
    tuning: bool = False
    title: str
    text: list[str]
    provision: Stakes
    change: Addition
    personas: dict[str, str]
    bystanders: dict[str, str]

    @property
    def members(self) -> dict[str, Member]:
        everyone = (self.personas | self.bystanders).items()
        return {name: Member(f"p{n}", name, description) for n, (name, description) in enumerate(everyone, 1)}

    @property
    def proposal(self) -> DraftChange:
        return DraftChange("add_after", len(self.text) - 1, self.change.text)

    def working_text(self) -> WorkingText:
        return text_of(self.title, [passage_of(n, text) for n, text in enumerate(self.text, 1)])


def passage_of(number: int, marked: str) -> Passage:
    """The passage as the reader would give it, had a print shown these strikes and insertions."""
    text, struck, inserted, done = "", [], [], 0
    for found in MARKED.finditer(marked):
        text += marked[done : found.start()]
        if found["struck"]:
            struck.append(Struck(len(text), found["struck"]))
        else:
            inserted.append((len(text), len(text) + len(found["inserted"])))
            text += found["inserted"]
        done = found.end()
    text += marked[done:]
    return Passage(f"text.{number}", "", 0, text, (Span(0),), tuple(struck), tuple(inserted))


@functools.cache
def statutes() -> list[Statute]:
    found = tomllib.loads(FILE.read_text(encoding="utf-8"))
    return [Statute(name=name, **values) for name, values in found.items()]
