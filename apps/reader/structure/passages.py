"""Cuts a section's paragraphs into passages short enough to rewrite."""

import re
from dataclasses import replace

from apps.reader.document import Passage, Struck
from apps.reader.layout import INSERTED, Paragraph, stretches
from apps.reader.structure.labels import label_paragraphs
from apps.text.sentences import FullStop, full_stop_after

LONG = 900  # characters
_UNBROKEN = 2500  # a sentence with no clause to end at stays whole up to this
_SHORTEST = 60

_SENTENCE = re.compile(r"[.?!][”’\")]* (?=[“\"(]?[A-Z])")
_CLAUSE = re.compile(r"; |: (?=Provided)")
_LAST_RESORTS = (re.compile(r"[,:] "), re.compile(" "))


def cut_passages(key: str, paragraphs: list[Paragraph]) -> tuple[Passage, ...]:
    passages: list[Passage] = []
    waiting: list[Struck] = []  # from paragraphs with no live words
    for paragraph, (label, depth) in zip(paragraphs, label_paragraphs(paragraphs), strict=True):
        if not paragraph.text:
            waiting += [Struck(0, words) for _, words in paragraph.struck]
            continue
        for piece in _pieces(paragraph):
            struck = (*waiting, *(Struck(at, words) for at, words in piece.struck))
            name = f"{key}.{len(passages) + 1}"
            spans = tuple(piece.spans)
            passages.append(
                Passage(
                    name,
                    label,
                    depth,
                    piece.text,
                    spans,
                    struck,
                    _inserted_ranges(piece),
                    piece.quoted,
                    is_row=piece.is_row,
                )
            )
            waiting = []
    if waiting and passages:
        last = passages[-1]
        passages[-1] = replace(
            last, struck=(*last.struck, *(Struck(len(last.text), s.text) for s in waiting))
        )
    elif waiting:
        passages.append(Passage(f"{key}.1", "", 0, "", tuple(paragraphs[0].spans[:1]), tuple(waiting)))
    return tuple(passages)


def head_passages(key: str, paragraphs: list[Paragraph]) -> tuple[Passage, ...]:
    return tuple(
        Passage(
            f"{key}.h{n}",
            "",
            0,
            p.text,
            tuple(p.spans),
            tuple(Struck(*s) for s in p.struck),
            _inserted_ranges(p),
        )
        for n, p in enumerate(paragraphs, 1)
    )


def _inserted_ranges(paragraph: Paragraph) -> tuple[tuple[int, int], ...]:
    ranges: list[tuple[int, int]] = []
    for start, end in stretches(paragraph.styles, INSERTED):
        if ranges and paragraph.text[ranges[-1][1] : start].isspace():
            ranges[-1] = (ranges[-1][0], end)
        else:
            ranges.append((start, end))
    return tuple(ranges)


def _pieces(paragraph: Paragraph) -> list[Paragraph]:
    text = paragraph.text
    if paragraph.is_row and len(text) <= _UNBROKEN:
        return [paragraph]
    starts = [0]
    while len(text) - starts[-1] > LONG and (end := _break_after(text, starts[-1])):
        starts.append(end)
    if len(starts) == 1:
        return [paragraph]
    return [paragraph.cut(start, end) for start, end in zip(starts, [*starts[1:], None], strict=True)]


def _break_after(text: str, start: int) -> int | None:
    window = (start + _SHORTEST, min(start + _UNBROKEN, len(text) - 20))
    sentences = [
        found.end()
        for found in _SENTENCE.finditer(text, *window)
        if full_stop_after(text[start : found.start()]) is FullStop.SENTENCE
    ]
    clauses = [found.end() for found in _CLAUSE.finditer(text, *window)]
    for ends in (sentences, clauses):
        if within := [end for end in ends if end - start <= LONG + 1]:
            return within[-1]
    if sentences or clauses:
        return min(sentences + clauses)
    if len(text) - start <= _UNBROKEN:
        return None
    for pattern in _LAST_RESORTS:
        if ends := [found.end() for found in pattern.finditer(text, window[0], start + LONG)]:
            return ends[-1]
    end = start + LONG
    return end + 1 if text[end] == " " else end
