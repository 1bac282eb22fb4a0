"""A provision as prompts show it, always with what the print strikes and inserts."""

from collections.abc import Sequence
from typing import NamedTuple

from apps.amendments.draft import Draft
from apps.amendments.print_marks import inline, line_pieces, whole_with_marks
from apps.bills.background import Background
from apps.bills.provisions import Provision
from apps.procedures.shared.prompting import PROMPTS
from apps.procedures.shared.working_text import WorkingText
from apps.reader.document import Passage

WORDS_BEFORE = 3  # by which a mark is found in its passage


class Mark(NamedTuple):
    """Words that the print strikes from a passage, or marks in it as new."""

    tag: str
    kind: str
    words: str
    after: str


class LawShown(NamedTuple):
    """A part of a prompt, which may be empty, and the words in it that may be quoted."""

    text: str
    quotable: list[str]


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
        law=working_text.law_in(draft),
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
    laws = [working_text.law_in(draft, among=len(drafts)) for draft in drafts]
    return PROMPTS.part(
        "version", working_text=working_text, versions=versions, background=background, laws=laws
    )


def effect_on_the_law(
    working_text: WorkingText, draft: Draft, differences: Sequence[tuple[Passage, str, str]]
) -> LawShown:
    """What a change to an instruction does. Only so much is shown as a proposal itself might be long."""
    effect = working_text.law.effect_of(draft, differences)
    rows = [(each.citation, row) for each in effect.sections for row in each.rows if row and row.changed]
    lines = [f"{citation}: {inline(row.pieces)}" for citation, row in rows]
    if sum(map(len, lines)) > working_text.room // 2:
        lines = []
    quotable = [text for _, row in rows for text in (row.before, row.after)]
    return LawShown(PROMPTS.part("law_effect", effect=effect, lines=lines), quotable)


def with_its_law(working_text: WorkingText, provision: Provision) -> str:
    """In plain lines, for a debater who looks it up."""
    law = working_text.law_in(Draft.of(provision))
    lines = [whole_with_marks(provision)]
    for each in law.shown:
        lines += [f"This would change {each.citation} so:", *each.lines]
    if unknown := [*law.missing, *law.too_long]:
        lines.append(f"Its effect on {'; '.join(unknown)} is not shown, and must not be guessed at.")
    return "\n".join(lines)


def background_of(working_text: WorkingText, drafts: Sequence[Draft]) -> Background:
    """Several provisions together leave no room for any."""
    return Background() if len(drafts) > 1 else working_text.background(drafts[0].provision)


def words_shown(working_text: WorkingText, drafts: Sequence[Draft]) -> list[str]:
    """All that someone who was shown these drafts may quote."""
    texts = [*working_text.preamble, *(each.text for each in background_of(working_text, drafts).extracts)]
    for draft in drafts:
        texts += [draft.provision.title, draft.text, *working_text.law_in(draft, len(drafts)).texts]
        texts += [
            piece.text for line in draft.lines for piece in line_pieces(draft, line) if piece.kind == "struck"
        ]
    return texts
