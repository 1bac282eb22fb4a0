"""The forms that speakers fill in. Each can name only what it was shown."""

import functools
from typing import Annotated, Any, Literal

from pydantic import Field

from apps.llm.replies import A_FEW_WORDS, ONE_QUESTION, ONE_SENTENCE, form, list_of, one_of, words
from apps.procedures.plenary.record import Advice, Stance
from apps.procedures.shared.bill_lookup import MOST_NAMED
from apps.procedures.shared.speech_sizes import SpeechSizes

Query = words(200, A_FEW_WORDS)
Point = words(300)
BID = form("Bid", point=(Point, ...), urgency=(Annotated[int, Field(ge=0, le=5)], ...))
HOLD = form("Hold", reason=(Point, ...), hold=(bool, ...))
REMARK_FIELDS = {"interruption": "interruption", "answer": "response"}


@functools.lru_cache(maxsize=64)
def wishes(listed: tuple[str, ...], library: bool, votes: bool) -> Any:
    fields: dict[str, Any] = {}
    if listed:
        fields |= {"provisions": list_of(one_of(listed), MOST_NAMED), "search_bill": (Query, ...)}
    if library:
        fields["search_library"] = (Query, ...)
    if votes:
        fields["search_votes"] = (Query, ...)
    return form("Preparation", **fields)


@functools.lru_cache(maxsize=256)
def speech(
    sizes: SpeechSizes,
    stances: tuple[Stance, ...],
    motions: int = 0,
    amendments: int = 0,
    tags: tuple[str, ...] = (),
) -> Any:
    """`stances` are those open to the speaker. The minister takes none."""
    line = (words(sizes.line), ...)
    fields: dict[str, Any] = {"speech": (sizes.speech_type, ...)}
    if stances:
        fields |= {"position": line, "stance": (one_of(stances), ...)}
    if motions:
        fields["motions"] = list_of(form("Motion", noting=line, considering=line, requests=line), motions)
    if amendments and tags:
        fields["amendments"] = list_of(form("Change", provision=(one_of(tags), ...), change=line), amendments)
    return form("Speech", **fields)


def moved(speech: dict[str, Any]) -> list[object]:
    return [speech.get("motions"), speech.get("amendments")]


@functools.lru_cache(maxsize=256)
def grants(parties: tuple[str, ...]) -> Any:
    """Any party may be named, and the rules of order then decide."""
    return form("Grants", reason=(Point, ...), grant=list_of(one_of(parties), len(parties)))


@functools.lru_cache(maxsize=8)
def remark(sizes: SpeechSizes, kind: str) -> Any:
    if sizes.terse:
        text = words(sizes.line, ONE_QUESTION if kind == "interruption" else ONE_SENTENCE)
    else:
        text = words(2 * sizes.line, None)
    return form("Remark", **{REMARK_FIELDS[kind]: (text, ...)})


@functools.lru_cache(maxsize=4)
def advice(options: tuple[Advice, ...]) -> Any:
    return form("Advice", reason=(Point, ...), advice=(one_of(options), ...))


@functools.lru_cache(maxsize=8)
def ballot(items: int) -> Any:
    vote = form("Vote", reason=(Point, ...), vote=(Literal["for", "against"] | None, ...))
    return form("Ballot", **{f"item{number}": (vote, ...) for number in range(1, items + 1)})
