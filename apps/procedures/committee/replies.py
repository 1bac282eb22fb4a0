"""The forms that members fill in. Each can name only the passages and remarks that it was shown."""

import functools
from typing import Annotated, Any

from pydantic import Field

from apps.llm.replies import form, list_of, one_of, tags, words
from apps.procedures.committee.leeway import Leeway
from apps.procedures.committee.settings import Criterion
from apps.procedures.shared.bill_lookup import MOST_NAMED

Line = words(500)
Argument = words(900, description=None)


@functools.lru_cache(maxsize=64)
def look_up_type(listed: tuple[str, ...]) -> Any:
    return form("LookUp", provisions=list_of(one_of(listed), MOST_NAMED), search=(Line | None, ...))


@functools.lru_cache(maxsize=512)
def ballot_type(
    criteria: tuple[Criterion, ...], final: bool, leeway: Leeway, passages: int, remarks: int
) -> Any:
    marks = {
        f"c{number}": (_mark_type(passages, *leeway.scores[number]), Field(alias=each.key))
        for number, each in enumerate(criteria)
    }
    fields: dict[str, Any] = {"scores": (form("Scores", **marks), ...)}
    if final and remarks:
        fields["persuaded_by"] = (tags("R", remarks) | None, ...)
    if final:
        fields |= {
            "reason": (Line, ...),
            "verdict": (one_of(leeway.verdicts) | None, ...),
            "condition": (Line | None, ...),
        }
    return form("Ballot", **fields)


@functools.lru_cache(maxsize=512)
def _mark_type(passages: int, lowest: int, highest: int) -> Any:
    score = Annotated[int, Field(ge=lowest, le=highest)]
    return form("Mark", passage=(tags("P", passages), ...), reason=(Line, ...), score=(score | None, ...))


@functools.lru_cache(maxsize=512)
def argument_type(terse: bool, answering: bool, passages: int, remarks: int) -> Any:
    answers = {"answers": (tags("R", remarks), ...)} if answering and remarks else {}
    return form(
        "Speech", **answers, passage=(tags("P", passages), ...), argument=(Line if terse else Argument, ...)
    )
