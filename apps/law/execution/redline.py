"""A section's text with every change so far marked in it, and who made each."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from apps.amendments.edits import RedlinePiece
from apps.law.instructions import Instruction


class Piece(NamedTuple):
    """A stretch that is kept, struck or inserted."""

    kind: Literal["kept", "struck", "inserted"]
    text: str
    by: Instruction | None = None


class Splice(NamedTuple):
    """New text for a stretch of the text as it stands."""

    start: int
    end: int
    new: str
    is_marked: bool = True  # a line's depth changes without a mark


class Redline:
    """Offsets are into `text`, which is the section as it now reads."""

    def __init__(self, text: str) -> None:
        self.pieces = [Piece("kept", text)] if text else []
        self.text = text
        self.overwritten: set[Instruction] = set()  # a later one struck some of the words that these insert

    @classmethod
    def of_pieces(cls, pieces: Iterable[RedlinePiece], by: Instruction) -> "Redline":
        redline = cls("")
        redline.pieces = [Piece(each.kind, each.text, None if each.kind == "kept" else by) for each in pieces]
        redline.apply([], by)
        return redline

    def apply(self, splices: list[Splice], by: Instruction) -> None:
        """They must not overlap, and their offsets are all into the text before any of them."""
        for splice in sorted(splices, key=lambda each: each[:2], reverse=True):
            self.pieces = [piece for piece in self._spliced(splice, by) if piece.text]
        self.text = "".join(piece.text for piece in self.pieces if piece.kind != "struck")

    def maker_of(self, offset: int) -> Instruction | None:
        """The instruction that inserted this character, if one did."""
        for piece in self.pieces:
            if piece.kind != "struck":
                if offset < len(piece.text):
                    return piece.by
                offset -= len(piece.text)
        return None

    def changes_between(self, start: int, end: int) -> Iterator[Piece]:
        """The struck and inserted pieces that begin in this stretch."""
        at = 0
        for piece in self.pieces:
            if piece.by and start <= at <= end and (at < end or piece.kind == "struck"):
                yield piece
            at += 0 if piece.kind == "struck" else len(piece.text)

    def _spliced(self, splice: Splice, by: Instruction) -> Iterator[Piece]:
        at, placed = 0, False
        for piece in self.pieces:
            if piece.kind == "struck":
                yield piece
                continue
            start, end = max(splice.start - at, 0), max(splice.end - at, 0)
            at += len(piece.text)
            if placed or start >= len(piece.text):
                yield piece
            elif not splice.is_marked:
                yield piece._replace(text=piece.text[:start] + splice.new + piece.text[end:])
                placed = True
            else:
                yield piece._replace(text=piece.text[:start])
                if piece.kind == "kept":  # words that the bill adds and then strikes were never law
                    yield Piece("struck", piece.text[start:end], by)
                elif piece.by and piece.text[start:end]:
                    self.overwritten.add(piece.by)
                if end < len(piece.text):
                    yield Piece("inserted", splice.new, by)
                    yield piece._replace(text=piece.text[end:])
                    placed = True
        if not placed:
            yield Piece("inserted", splice.new, by)
