"""A reading as the JSON that `plenum read` prints."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from apps.bills.reading.characters import clean
from apps.bills.reading.document import Reading, Section

_QUOTES = str.maketrans(dict.fromkeys("“”„‘’‚«»'`", '"'))


def summarise(reading: Reading, phrases: Sequence[str]) -> dict[str, object]:
    texts = [_fold(" ".join(p.text for p in section.passages)) for section in reading.sections if phrases]
    return {
        "title": reading.title,
        "pages": reading.pages,
        "warnings": list(reading.warnings),
        "sections": [_describe(section) for section in reading.sections],
        "found": [place for phrase in phrases if (place := _find(reading, texts, phrase))],
    }


def _describe(section: Section) -> dict[str, object]:
    return {
        "number": section.number,
        "kind": section.kind,
        "label": section.label,
        "heading": section.heading,
        "within": list(section.within),
        "page": section.start.page,
        "text": section.text,
        "struck": [struck.text for passage in section.passages for struck in passage.struck],
        "inserted": [p.text[start:end] for p in section.passages for start, end in p.inserted],
        "notes": list(section.notes),
    }


def _fold(text: str) -> str:
    """Lower case and one style of quote, with every character left at its offset."""
    return text.replace("İ", "I").lower().translate(_QUOTES)


def _find(reading: Reading, texts: list[str], phrase: str) -> dict[str, object] | None:
    wanted = _fold(" ".join(clean(phrase).split()))
    for section, text in zip(reading.sections, texts, strict=True) if wanted else ():
        if (at := text.find(wanted)) >= 0:
            starts = [0, *accumulate(len(passage.text) + 1 for passage in section.passages)]
            index = bisect_right(starts, at) - 1
            span = section.passages[index].span_at(at - starts[index])
        elif wanted in _fold(section.heading or ""):
            span = section.start
        else:
            continue
        place = {"page": span.page, "printed_page": span.printed_page, "line": span.line}
        return {"phrase": phrase, "section": section.number, **place}
    return None
