"""What a print strikes from current law and inserts into it, for a passage as printed or as amended."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from apps.amendments.draft import Draft, DraftChange, DraftLine, NoChangeError, unnumbered
from apps.amendments.edits import RedlinePiece, edits_between, redline
from apps.amendments.words import has_letters
from apps.bills.provisions import Provision
from apps.reader.document import Passage, Section


def has_marks(section: Section) -> bool:
    """If it has, its unmarked words are current law. If not, the print does not show current law."""
    return any(passage.struck or passage.inserted for passage in section.passages)


def printed_pieces(passage: Passage) -> list[RedlinePiece]:
    return [piece for piece in _pieces(passage) if piece.text]


def _pieces(passage: Passage) -> Iterator[RedlinePiece]:
    cuts = {0, len(passage.text), *(struck.at for struck in passage.struck)}
    cuts.update(edge for inserted in passage.inserted for edge in inserted)
    for start, end in pairwise([*sorted(cuts), None]):
        assert start is not None
        for struck in passage.struck:
            if struck.at == start:
                yield RedlinePiece("struck", struck.text)
        is_new = any(first <= start < last for first, last in passage.inserted)
        yield RedlinePiece("inserted" if is_new else "kept", passage.text[start:end])


def current_law(pieces: Sequence[RedlinePiece]) -> str:
    """The words as they were before the bill."""
    text = ""
    for piece in pieces:
        if piece.kind == "inserted":
            continue
        # The reader keeps no spaces around struck words.
        needs_a_space = text and piece.text[0] not in ",.;:)" and text[-1] != "("
        text += f" {piece.text}" if needs_a_space else piece.text
    return " ".join(text.split())


def line_pieces(draft: Draft, line: DraftLine) -> list[RedlinePiece]:
    """An amended line is marked as a new print would mark it, so nothing shows that it was amended."""
    if line.text == line.printed:
        return printed_pieces(line.origin) if line.text else []
    if not draft.live:
        return []  # with the whole provision gone, the bill no longer touches the law
    if not has_marks(draft.provision.section):
        return [RedlinePiece("kept", line.text)] if line.text else []
    law = "" if line.added else current_law(printed_pieces(line.origin))
    return redline(law, edits_between(law, line.text))


def sparing_current_law(draft: Draft, change: DraftChange) -> DraftChange:
    """To strike a passage that reprints current law is to take the bill's change out of it, not to repeal it.

    Raises NoChangeError if that cannot be done by rewording one passage.
    """
    if change.action != "strike" or not has_marks(draft.provision.section):
        return change
    unit = draft.unit(change.index)
    laws = [current_law(printed_pieces(line.origin)) for line in unit if not line.added]
    if len(unit) == len(draft.live) or not any(has_letters(unnumbered(law)) for law in laws):
        return change
    if len(unit) > 1 or not edits_between(unit[0].text, laws[0]):
        raise NoChangeError("that would repeal current law; reword a passage that the bill changes instead")
    return DraftChange("rewrite", change.index, laws[0])


def inline(pieces: Sequence[RedlinePiece]) -> str:
    """For a reader who will not rewrite it, such as “a fee of [struck: $9] [new: $3]”."""
    forms = {"kept": "{}", "struck": " [struck: {}] ", "inserted": " [new: {}] "}
    shown = (
        forms[each.kind].format(each.text if each.kind == "kept" else each.text.strip()) for each in pieces
    )
    return " ".join("".join(shown).split())


def with_marks(passage: Passage) -> str:
    return inline(printed_pieces(passage))


def whole_with_marks(provision: Provision) -> str:
    return "\n".join([provision.title, *map(with_marks, provision.passages)])


def quotable(provisions: Iterable[Provision]) -> Iterator[str]:
    """What someone who was shown these with their marks may quote."""
    for provision in provisions:
        yield provision.whole
        yield from (struck.text for passage in provision.passages for struck in passage.struck)
