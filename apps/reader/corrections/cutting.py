"""Cuts and joins passages, so that every word keeps its page, its line and the print's marks on it."""

from dataclasses import replace

from apps.reader.document import Mend, Passage, Struck
from apps.reader.layout import moved


def cut(passage: Passage, start: int, end: int | None = None) -> Passage:
    """The words between two offsets."""
    stop = len(passage.text) if end is None else end
    text = passage.text[start:stop].rstrip()

    def inside(offset: int) -> int:
        return min(max(offset - start, 0), len(text))

    def is_here(offset: int) -> bool:
        return offset >= start and (end is None or offset < end)

    later = (moved(span, span.start - start) for span in passage.spans if 0 < span.start - start < len(text))
    return replace(
        passage,
        text=text,
        spans=(moved(passage.span_at(start), 0), *later),
        struck=tuple(Struck(inside(each.at), each.text) for each in passage.struck if is_here(each.at)),
        inserted=tuple((inside(a), inside(b)) for a, b in passage.inserted if inside(a) < inside(b)),
        mended=tuple(
            Mend(inside(each.start), inside(each.end), each.was)
            for each in passage.mended
            if is_here(each.start) or each.start < start < each.end
        ),
    )


def split(passage: Passage, offset: int) -> tuple[list[Passage], list[Passage]]:
    """What comes before an offset and what comes from it on. Each is one passage, or none."""
    if offset <= 0:
        return [], [passage]
    if offset >= len(passage.text):
        return [passage], []
    return [cut(passage, 0, offset)], [cut(passage, offset)]


def join(first: Passage, second: Passage) -> Passage:
    shift = len(first.text) + 1
    spans = [moved(span, span.start + shift) for span in second.spans]
    if share_a_line(first, second):
        del spans[0]
    return replace(
        second,
        text=f"{first.text} {second.text}",
        spans=(*first.spans, *spans),
        struck=(*first.struck, *(Struck(each.at + shift, each.text) for each in second.struck)),
        inserted=(*first.inserted, *((a + shift, b + shift) for a, b in second.inserted)),
        mended=(*first.mended, *(Mend(m.start + shift, m.end + shift, m.was) for m in second.mended)),
    )


def share_a_line(first: Passage, second: Passage) -> bool:
    return moved(first.spans[-1], 0) == second.spans[0]
