"""A provision as prompts show it, always with what the print strikes and inserts."""

from collections.abc import Sequence
from typing import NamedTuple

from apps.amendments.draft import Draft
from apps.amendments.print_marks import inline, line_pieces
from apps.bills.background import Background
from apps.procedures.shared.prompting import PROMPTS
from apps.procedures.shared.working_text import WorkingText

WORDS_BEFORE = 3  # by which a mark is found in its passage


class Mark(NamedTuple):
    """Words that the print strikes from a passage, or marks in it as new."""

    tag: str
    kind: str
    words: str
    after: str


def tagged_text(working_text: WorkingText, draft: Draft) -> str:
    """With a tag on each passage, and the marks apart from the words, for one who may name or rewrite it."""
    all_new, marks = [], []
    for number, line in enumerate(draft.live, 1):
        tag, pieces = f"P{number}", line_pieces(draft, line)
        if [each.kind for each in pieces] == ["inserted"]:
            all_new.append(tag)
            continue
        before = ""
        for piece in pieces:
            if piece.kind != "kept":
                marks.append(
                    Mark(tag, piece.kind, piece.text.strip(), " ".join(before.split()[-WORDS_BEFORE:]))
                )
            if piece.kind != "struck":
                before += piece.text
    return PROMPTS.part(
        "provision",
        working_text=working_text,
        draft=draft,
        all_new=all_new,
        marks=marks,
        rows=[f"P{n}" for n, line in enumerate(draft.live, 1) if line.origin.is_row and not line.added],
        background=working_text.background(draft.provision),
    )


def plain_text(working_text: WorkingText, drafts: Sequence[Draft]) -> str:
    """As a confirmer sees it, with nothing to say whether it is the original."""
    versions = [
        (
            draft.provision.title,
            [inline(pieces) for line in draft.lines if (pieces := line_pieces(draft, line))],
        )
        for draft in drafts
    ]
    background = background_of(working_text, drafts)
    return PROMPTS.part("version", working_text=working_text, versions=versions, background=background)


def background_of(working_text: WorkingText, drafts: Sequence[Draft]) -> Background:
    """Several provisions together leave no room for any."""
    return Background() if len(drafts) > 1 else working_text.background(drafts[0].provision)


def words_shown(working_text: WorkingText, drafts: Sequence[Draft]) -> list[str]:
    """All that someone who was shown these drafts may quote."""
    texts = [*working_text.preamble, *(each.text for each in background_of(working_text, drafts).extracts)]
    for draft in drafts:
        texts += [draft.provision.title, draft.text]
        texts += [
            piece.text for line in draft.lines for piece in line_pieces(draft, line) if piece.kind == "struck"
        ]
    return texts
