"""What a debate leaves behind. Its events carry the same objects, one at a time."""

from typing import Literal

from pydantic import BaseModel

from apps.evidence.credibility import Credibility
from apps.evidence.interface import FoundPassage
from apps.procedures.interface import Outcome, Unamended
from apps.procedures.shared.structured_summary import StructuredSummary

Action = Literal["message", "propose", "confirm", "deny", "pass"]
NEEDS_NO_CHANGE = "The drafter found that it calls for no change to the text."


class Side(BaseModel):
    """One of the two personas in a debate."""

    id: str
    name: str
    description: str

    def __str__(self) -> str:
        return self.name


class CitablePassage(FoundPassage):
    """A passage that a side has come upon, and may cite."""

    side: str
    tag: str
    section: str = ""  # its key, if it is of the bill itself
    credibility: Credibility | None = None


class Lookup(BaseModel):
    """One round of research."""

    key: str
    side: str
    tool: str
    query: str = ""
    result: str = ""  # the id that it is stored under
    summary: str = ""
    problem: str = ""


class Claim(BaseModel):
    """A claim in a side's evidence, with its quotation and the result of checking it."""

    text: str
    quotation: str = ""
    source: str = ""  # a passage's tag
    problem: str = ""  # why it is unsupported
    misquoted: bool = False
    check: str = ""  # the key of the call that judged it
    borne_out: bool | None = None  # in the checking model's view

    @property
    def unsupported(self) -> bool:
        return bool(self.problem)


class Thesis(BaseModel):
    """A side's case: its position, evidence, reasoning, expected objections and red lines."""

    side: str
    position: str = ""
    evidence: list[Claim] = []
    reasoning: str = ""
    objections: list[str] = []
    red_lines: list[str] = []
    calls: dict[str, str] = {}  # the key of the one that gave each part
    missing: list[str] = []  # the parts that got no usable answer


class Exchange(BaseModel):
    """A question in the crossfire, with its answer."""

    key: str
    asker: str
    answerer: str
    question: str
    answer: str | None


class RedLineCheck(BaseModel):
    """A model's check of the confirmed terms against one red line."""

    key: str
    side: str
    line: str
    crossed: bool | None = None  # None if the check gave no answer
    reason: str = ""


class NegotiationTurn(BaseModel):
    """One side's turn in the negotiation."""

    number: int
    key: str  # of the call that ended it
    side: str
    action: Action
    text: str = ""
    terms: list[str] = []
    offer: int | None = None  # the turn whose proposal it confirms or denies
    consulted: list[str] = []
    retried: bool = False
    checks: list[RedLineCheck] = []  # once both have confirmed

    @property
    def crossed(self) -> list[RedLineCheck]:
        return [each for each in self.checks if each.crossed]


class Term(BaseModel):
    """One term of the agreement."""

    key: str
    text: str
    problem: str = ""  # why it has no amendment


class Difference(BaseModel):
    """An issue that still divides the sides, with where each stands."""

    issue: str
    first: str
    second: str


class Proceedings(BaseModel):
    """The record of all that happened in a debate."""

    sides: list[Side] = []
    briefing: StructuredSummary | None = None
    question: str = ""
    framed_by: Literal["model", "staff", "default"] = "model"
    lookups: list[Lookup] = []
    passages: list[CitablePassage] = []
    theses: list[Thesis] = []
    crossfire: list[Exchange] = []
    turns: list[NegotiationTurn] = []
    outcome: Literal["agreement", "no_deal"] | None = None
    terms: list[Term] = []
    differences: list[Difference] = []


class DebateOutcome(Outcome, Proceedings):
    """The result of a researched debate."""

    @property
    def choosers(self) -> set[str]:
        return {side.id for side in self.sides}

    @property
    def unamended(self) -> Unamended:
        if not self.terms:
            return Unamended("There were no agreed terms to draft.")
        if all(term.problem == NEEDS_NO_CHANGE for term in self.terms):
            return Unamended("The drafter found that the agreed terms call for no change to the text.")
        return Unamended("The sides agreed on terms, but no usable draft was made of them.")
