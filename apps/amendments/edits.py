"""The smallest strikes and insertions that turn one text into another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from apps.amendments.words import Word, has_letters, words_of

# Changes closer than this many words read better as one.
BRIDGE = 3


@dataclass(frozen=True, slots=True)
class Edit:
    """A replacement for `text[start:end]`. It carries the spaces it needs, so applying it is exact."""

    start: int
    end: int
    new: str


@dataclass(frozen=True, slots=True)
class RedlinePiece:
    """A stretch of text in a redline, which is kept, struck or inserted."""

    kind: Literal["kept", "struck", "inserted"]
    text: str


def edits_between(old: str, new: str) -> list[Edit]:
    """A difference only in spacing, or in the style of quotes or dashes, is no change."""
    before, after = words_of(old), words_of(new)
    edits = []
    for i, j, k, m in _changes(before, after):
        start, end = _gap(before, i, j, len(old))
        opening, close = _gap(after, k, m, len(new))
        edits.append(_trimmed(old, start, end, new[opening:close]))
    return edits


def apply_edits(text: str, edits: Sequence[Edit]) -> str:
    return "".join(piece.text for piece in redline(text, edits) if piece.kind != "struck")


def redline(text: str, edits: Sequence[Edit]) -> list[RedlinePiece]:
    pieces, done = [], 0
    for edit in edits:
        pieces += [
            RedlinePiece("kept", text[done : edit.start]),
            RedlinePiece("struck", text[edit.start : edit.end]),
            RedlinePiece("inserted", edit.new),
        ]
        done = edit.end
    return [piece for piece in (*pieces, RedlinePiece("kept", text[done:])) if piece.text]


def differences(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int, int, int]]:
    """The ends that match are set aside first, which is quicker and never stretches a change over them."""
    head, tail, most = 0, 0, min(len(old), len(new))
    while head < most and old[head] == new[head]:
        head += 1
    while tail < most - head and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    matcher = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail], autojunk=False)
    return [
        (head + i, head + j, head + k, head + m)
        for tag, i, j, k, m in matcher.get_opcodes()
        if tag != "equal"
    ]


def _changes(before: Sequence[Word], after: Sequence[Word]) -> Iterator[tuple[int, int, int, int]]:
    """Pairs of ranges: `before[i:j]` gives way to `after[k:m]`."""
    merged: list[tuple[int, int, int, int]] = []
    for i, j, k, m in differences([word.plain for word in before], [word.plain for word in after]):
        if merged and i - merged[-1][1] < BRIDGE:
            i, _, k, _ = merged.pop()
        merged.append((i, j, k, m))
    for i, j, k, m in merged:
        # A bare comma cannot be cited, so it takes the word before it along.
        for _ in range(BRIDGE - 1):
            if i and k and i < j and not any(has_letters(word.plain) for word in before[i:j]):
                i, k = i - 1, k - 1
        yield i, j, k, m


def _gap(words: Sequence[Word], first: int, stop: int, length: int) -> tuple[int, int]:
    """From the end of the word before to the start of the word after."""
    start = words[first - 1].end if first else 0
    end = words[stop].start if stop < len(words) else length
    return start, end


def _trimmed(old: str, start: int, end: int, new: str) -> Edit:
    if start < end and old[end - 1] == " " and new.endswith(" "):
        end, new = end - 1, new[:-1]
    if start < end and old[start] == " " and new.startswith(" "):
        start, new = start + 1, new[1:]
    return Edit(start, end, new)
