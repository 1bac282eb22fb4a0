"""Cuts the words that a note is about into pieces that a small model can explain, one rule at a time."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from apps.amendments.draft import Draft
from apps.procedures.shared.impact.comparison import Difference
from apps.reader.document import Passage
from apps.text.sentences import sentences_of

LONGEST_PIECE = 900  # characters, past which a list goes on in another piece
LONGEST_HEADING = 120
OWN_NUMBER = re.compile(r"^(?:(?:\(\w{1,4}\) ?)+|\w{1,3}\. )")
COMMANDS = re.compile(r"\b(?:shall|may|must)\b")
# Shown the rules that this overrides, or only their numbers, a small model explains those instead.
# Only a clause that plainly ends with what it overrides is left out, or the rule's own words might go too.
OVERRIDING = re.compile(
    rf"^Notwithstanding (?:(?!{COMMANDS.pattern})[^,])*(?:[\d)]|law|act|section|chapter|contrary)"
    r"(?:, or any other [^,]*)?, (?!and |or |[\d(]|s\. |(?:sub)?section )",
    re.IGNORECASE,
)
# Such words say where a rule goes, and not what it is.
AMENDS = re.compile(r"\b(?:is|are) (?:amended|added|created|re-?enacted)\b")


class Piece(NamedTuple):
    """One rule as it was and as it would be. Either may be empty."""

    origin: Passage
    before: str
    after: str


def pieces_of(draft: Draft, differences: Sequence[Difference]) -> list[Piece]:
    """A passage stays with the list that it leads into. A bare heading changes nothing, and is left out."""
    groups: list[list[Difference]] = []
    for each in differences:
        if _is_a_heading(each.after or each.before):
            continue
        if groups and _continues(groups[-1], each):
            groups[-1].append(each)
        else:
            groups.append([each])
    return [_piece(draft, group) for group in groups if not _only_leads_in(group)]


def _only_leads_in(group: Sequence[Difference]) -> bool:
    """Such as “Be it enacted:”, for which a small model would make up a rule."""
    return (
        len(group) == 1
        and not group[0].before
        and group[0].after.endswith(":")
        and len(group[0].after) <= LONGEST_HEADING
    )


def _is_a_heading(text: str) -> bool:
    return len(text) <= LONGEST_HEADING and text.endswith(".—")


def _continues(group: Sequence[Difference], following: Difference) -> bool:
    first = group[0]
    unfinished = not (group[-1].after or group[-1].before).endswith(".")
    in_its_list = following.origin.depth > first.origin.depth
    size = sum(len(each.before) + len(each.after) for each in (*group, following))
    return (
        in_its_list or (unfinished and following.origin.depth == first.origin.depth)
    ) and size <= LONGEST_PIECE


def _piece(draft: Draft, group: Sequence[Difference]) -> Piece:
    """An item of a list is read after the words that open the list."""
    changed = [_changed_sentences(each.before, each.after) for each in group]
    before = " ".join(old for old, _ in changed).strip()
    after = " ".join(new for _, new in changed).strip()
    words = group[0].after or group[0].before
    is_an_item = OWN_NUMBER.match(words) or words[:1].islower()
    opening = _lead_in(draft, group[0].origin) if is_an_item else ""
    return Piece(
        group[0].origin, *(f"{opening} {_bare(text)}".strip() if text else "" for text in (before, after))
    )


def _bare(rule: str) -> str:
    words = OVERRIDING.sub("", OWN_NUMBER.sub("", rule))
    return words[:1].upper() + words[1:]


def _changed_sentences(before: str, after: str) -> tuple[str, str]:
    """Sentences that stay as they are would only distract it, and cost time."""
    old, new = list(sentences_of(before)), list(sentences_of(after))
    gone = " ".join(each for each in old if each not in new)
    come = " ".join(each for each in new if each not in old)
    return (gone, come) if gone or come else (before, after)


def _lead_in(draft: Draft, passage: Passage) -> str:
    """The words that open each list which the passage is in, back to those that say “shall” or “may not”."""
    amended = {line.origin.id: line.text for line in draft.lines if not line.added}
    # From the whole section, as a long one's list may open in an earlier provision.
    earlier = list(takewhile(lambda each: each.id != passage.id, draft.provision.section.passages))
    openings: list[str] = []
    depth = passage.depth
    for above in reversed(earlier):
        text = amended.get(above.id, above.text)
        if not text or above.depth >= depth:
            continue
        if not text.endswith((":", "—")) or AMENDS.search(text):
            break
        openings.insert(0, _bare(text))
        if COMMANDS.search(text):
            break
        depth = above.depth
    return " ".join(openings)
