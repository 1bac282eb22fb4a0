"""Cuts a section of a bill into statements: each paragraph, with any new text that it quotes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from apps.bills.provisions import cite
from apps.law.enumerators import Labelled, levels_of
from apps.law.instructions import Source
from apps.law.paragraphs import opening_label
from apps.law.text import LABEL
from apps.reader.document import Passage, Section
from apps.reader.structure.passages import LONG

QUOTE = r"«(\d+)»"  # stands for quoted words in a statement's text

_STRAIGHT_OPENING = re.compile(r"(?:^|(?<=[\s(\[—])|(?<=--))(?:\"|``)(?=\S)")
_MARKS = re.compile("[“”]")
_OPENING = re.compile(rf"{LABEL} ?(?:([^—«]{{1,250}}?(?:«\d+»[^—«]*?)*)\. ?— ?)?")
_BRINGS_TEXT = re.compile(
    r"\b(?:following|follows)\b[^“”]*[:—]$|\b(?:insert|inserting|read|substitute)[:—]?$"
)
_OWN_WORDS = re.compile(
    rf"{LABEL} (?:.*\.—)?(?:by \w+ing |in (?:sub|section|para|clause|the )|.* is amended"
    r"|By (?:strik|insert|add|amend|redesignat)ing "
    r"|In (?:sub)?(?:section|paragraph) [\w()]+(?:—|, (?:by|in) ))"
)
_ANOTHER_PARAGRAPH = re.compile(rf" “(?=(?:(?:{LABEL})+ |SEC\. \d)(?![^“]*”(?![.;,]?(?: and)?$)))")
_FINISHED = re.compile(r"(?:[.;:—,]|[;,] (?:and|or))$")


@dataclass(slots=True)
class Statement:
    """A paragraph of the bill's own words. Its text has no label or heading, and quotations are set aside."""

    passages: list[Passage]
    text: str = ""
    quotes: Sequence[str] = ()
    headings: Sequence[str] = ()  # its own, and those of the paragraphs that hold it
    level: int = 0  # those below it in a list have higher ones
    is_unclosed: bool = False  # a quotation in it has no end

    def source(self, section: Section, lead_ins: Sequence["Statement"]) -> Source:
        first = self.passages[0]
        span = first.span_at(0) if first.spans else section.start
        own = [each.text for each in self.passages if each is first or not each.quoted]
        return Source(
            section.key,
            tuple(each.id for each in self.passages),
            tuple(each.passages[0].id for each in lead_ins),
            cite(section, first),
            span.page,
            span.line,
            " ".join(own),
        )


def statements_of(section: Section) -> list[Statement]:
    statements: list[Statement] = []
    labelled: list[Labelled] = []
    label_counts = []
    for passages, text in _paragraphs([each for each in section.passages if each.text]):
        text, quotes, is_unclosed = _set_aside(text)
        led_into = not statements or not statements[-1].text or statements[-1].text.endswith(("—", ":"))
        count, headings = 0, []
        while (label := opening_label(text)) and (opening := _OPENING.match(text)):
            labelled.append(Labelled(label, runs_in=bool(count), led_into=led_into))
            text, count = text[opening.end() :], count + 1
            headings += [opening[1]] if opening[1] else []
        label_counts.append(count)
        statements.append(Statement(passages, text, quotes, headings, is_unclosed=is_unclosed))
    levels, level = iter(levels_of(labelled)), 0
    holders: list[Statement] = []
    for statement, count in zip(statements, label_counts, strict=True):
        own = [next(levels) for _ in range(count)]
        # Unnumbered words go on with the paragraph before.
        statement.level = level = own[-1] if own else level
        holders = [each for each in holders if each.level < level]
        statement.headings = [*(holders[-1].headings if holders else ()), *statement.headings]
        holders.append(statement)
    return statements


def _paragraphs(passages: Sequence[Passage]) -> Iterator[tuple[list[Passage], str]]:
    """Each with its passages. New text is kept with the words that bring it in, a paragraph to a line."""
    texts = [_curled(each.text) for each in passages]
    start = 0
    while start < len(passages):
        text, end = texts[start], start + 1
        depth = _depth(text)
        while end < len(passages):
            following = texts[end]
            opens = following.startswith("“")
            if depth > 0 and not opens and _OWN_WORDS.match(following):
                break
            if depth > 0:
                # Each quoted paragraph opens the quotation again.
                is_own_line = opens or not _runs_on(passages[end - 1], passages[end])
                more = ("\n" if is_own_line else " ") + _quoted_lines(following)
            elif opens and text.endswith("”") and "\n" in text:
                text, more, depth = text[:-1], "\n" + _quoted_lines(following), 1
            elif _brings_text(text, texts[end : end + 2]):
                more = " “\n" + _quoted_lines(following)
            elif not _FINISHED.search(text) and not opening_label(following):
                more = " " + following
            else:
                break
            text, end, depth = text + more, end + 1, depth + _depth(more)
        yield list(passages[start:end]), text
        start = end


def _quoted_lines(passage: str) -> str:
    """Without the marks that open its paragraphs. A print's reading may have two in one passage."""
    return _ANOTHER_PARAGRAPH.sub("\n", passage.removeprefix("“"))


def _brings_text(text: str, next_two: Sequence[str]) -> bool:
    """Official XML sometimes lacks the first quotation mark."""
    if next_two[0].startswith("“"):
        return text.endswith((":", "—")) or not _FINISHED.search(text)
    is_quoted_later = any(each.startswith("“") or _depth(each) < 0 for each in next_two)
    return is_quoted_later and bool(_BRINGS_TEXT.search(text)) and not _OWN_WORDS.match(next_two[0])


def _runs_on(before: Passage, passage: Passage) -> bool:
    """The reader cuts a long paragraph between its sentences, and a line may be taken for a paragraph."""
    if before.is_row or passage.is_row:
        return False
    was_cut = before.text.endswith((".", ";")) and len(before.text) + len(passage.text) > LONG
    return was_cut or not (_FINISHED.search(before.text) or opening_label(passage.text))


def _curled(text: str) -> str:
    if '"' in text or "``" in text or "''" in text or "--" in text:
        text = _STRAIGHT_OPENING.sub("“", text).replace('"', "”").replace("--", "—")
        text = re.sub("''(?!')", "”", text)
    return text


def _depth(text: str) -> int:
    return text.count("“") - text.count("”")


def _set_aside(text: str) -> tuple[str, list[str], bool]:
    """The text with a number for each quotation, the quotations, and whether the last has no end."""
    text = text.replace("«", "‹").replace("»", "›")
    quotes: list[str] = []
    outside, depth, done = "", 0, 0
    for mark in _MARKS.finditer(text):
        if mark[0] == "“":
            if not depth:
                outside, done = outside + text[done : mark.start()], mark.end()
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                outside += f"«{len(quotes)}»"
                quotes.append(text[done : mark.start()])
                done = mark.end()
    if depth:
        return outside + f"«{len(quotes)}»", [*quotes, text[done:]], True
    return outside + text[done:], quotes, False
