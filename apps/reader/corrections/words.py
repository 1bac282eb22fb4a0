"""Mends words that were misread."""

import re
from collections.abc import Sequence
from dataclasses import replace

from apps.reader.characters import clean
from apps.reader.corrections import CorrectionError
from apps.reader.corrections.rebuilding import find_passage, rebuilt, with_passages
from apps.reader.document import Mend, Passage, Section, Struck
from apps.reader.layout import moved


def find_words(passage: Passage, words: str, likely: int | None = None) -> int:
    """Where these words start in a passage. `likely` is the offset at which they were selected."""
    starts = [found.start() for found in re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", passage.text)]
    if likely is not None and passage.text.startswith(words, likely):
        return likely
    if not starts:
        raise CorrectionError(
            f"“{words}” is not in this passage. Copy whole words, exactly as they were read."
        )
    if len(starts) > 1:
        raise CorrectionError(f"“{words}” is in this passage {len(starts)} times. Add a word beside it.")
    return starts[0]


def mend(sections: Sequence[Section], passage_id: str, start: int, end: int, new: str) -> tuple[Section, ...]:
    """Puts `new` in place of a passage's words, and records what was read there."""
    index, position = find_passage(sections, passage_id)
    section = sections[index]
    passage = section.passages[position]
    mended = _mended(passage, start, end, " ".join(clean(new).split()))
    if mended.text == passage.text:
        raise CorrectionError("Those are the words as they were read, so nothing would change.")
    if not mended.text:
        raise CorrectionError("That would leave the passage empty. Mark it as not part of the law instead.")
    if passage.is_row and mended.text.count("|") != passage.text.count("|"):
        raise CorrectionError("This is a row of a table. Mend one cell at a time.")
    passages = (*section.passages[:position], mended, *section.passages[position + 1 :])
    # Only the first words can be its enumerator.
    opens = len(passage.text[:start].split()) < 2
    section = with_passages(section, passages) if opens else replace(section, passages=passages)
    return rebuilt([*sections[:index], section, *sections[index + 1 :]])


def _mended(passage: Passage, start: int, end: int, new: str) -> Passage:
    old = passage.text
    if not new and old[start - 1 : start] in ("", " ") and old[end : end + 1] == " ":
        end += 1
    elif not new and old[start - 1 : start] == " " and end == len(old):
        start -= 1
    text = old[:start] + new + old[end:]

    def shifted(offset: int) -> int:
        """One inside the mended words, such as the start of their second line, stays inside."""
        return offset + len(text) - len(old) if offset >= end else min(offset, start + len(new))

    spans = {shifted(span.start): span for span in passage.spans}
    touched = [each for each in passage.mended if each.start < end and start < each.end]
    first = min([start, *(each.start for each in touched)])
    last = max([end, *(each.end for each in touched)])
    was = old[first:last]
    for each in reversed(touched):
        was = was[: each.start - first] + each.was + was[each.end - first :]
    marks = [Mend(shifted(m.start), shifted(m.end), m.was) for m in passage.mended if m not in touched]
    if was != text[first : shifted(last)]:  # or else it is back as it was read
        marks.append(Mend(first, shifted(last), was))
    return replace(
        passage,
        text=text,
        spans=tuple(moved(span, at) for at, span in spans.items() if at < len(text)),
        struck=tuple(Struck(shifted(each.at), each.text) for each in passage.struck),
        inserted=tuple((shifted(a), shifted(b)) for a, b in passage.inserted if shifted(a) < shifted(b)),
        mended=tuple(sorted(marks, key=lambda each: each.start)),
    )
