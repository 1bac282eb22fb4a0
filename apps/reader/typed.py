"""A policy that staff typed has no cover, memorandum or signatures, so all of it is for the panel."""

from collections.abc import Sequence
from dataclasses import replace

from apps.reader.document import Section
from apps.reader.phrases import FORMULA


def as_typed(sections: Sequence[Section]) -> tuple[Section, ...]:
    return tuple(replace(each, kind="unnumbered") if _is_withheld(each) else each for each in sections)


def _is_withheld(section: Section) -> bool:
    """Short opening words reach no panel either, which is right only for a title and a formula."""
    if section.kind == "front":
        return not FORMULA.search(section.text) and any(each.text.endswith(".") for each in section.passages)
    return not section.is_law and section.kind != "contents"
