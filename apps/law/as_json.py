"""A comparison as the JSON that `plenum compare` prints and the API returns."""

from typing_extensions import TypedDict

from apps.law.changes import Outcome, SectionChange, Status
from apps.law.comparison import Comparison


class InstructionJSON(TypedDict):
    """One instruction, where the bill gives it, and why it was not carried out if it was not."""

    citation: str
    page: int | None
    line: str | None
    words: str
    when: str
    reason: str


class SectionJSON(TypedDict):
    """One section of law before and after. Both are null if it is not on hand, and `before` if it is new."""

    citation: str
    status: Status
    before: str | None
    after: str | None
    reasons: list[str]
    as_of: str | None
    instructions: list[InstructionJSON]


class ComparisonJSON(TypedDict):
    """`elsewhere` has the instructions that are to no one section, such as those to a table of contents."""

    sections: list[SectionJSON]
    elsewhere: list[InstructionJSON]


def comparison_json(comparison: Comparison) -> ComparisonJSON:
    return {
        "sections": [_section(each) for each in comparison.sections],
        "elsewhere": [_instruction(each) for each in comparison.elsewhere],
    }


def _section(change: SectionChange) -> SectionJSON:
    return {
        "citation": str(change.citation),
        "status": change.status,
        "before": change.before,
        "after": change.after,
        "reasons": list(dict.fromkeys(each.explained for each in change.failures)),
        "as_of": change.law.as_of.isoformat() if change.law and change.law.as_of else None,
        "instructions": [_instruction(each) for each in change.outcomes],
    }


def _instruction(outcome: Outcome) -> InstructionJSON:
    source = outcome.instruction.source
    return {
        "citation": source.citation,
        "page": source.page,
        "line": source.line,
        "words": source.words,
        "when": outcome.instruction.when,
        "reason": outcome.reason,
    }
