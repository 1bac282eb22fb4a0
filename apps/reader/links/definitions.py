"""Finds the terms that a print defines, and how far each definition reaches."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from apps.reader.document import Passage, Section
from apps.reader.patterns import ENUMERATOR

_QUOTED = r"(?:[“\"«„] ?(?P<double>[^“”\"«»]{2,80}?) ?[”\"»“]|(?<!\w)[‘'](?P<single>[^‘]{2,80}?)[’'](?!\w))"
_MEANS = (
    r"(?:shall )?(?:means?|includes?|refers? to|(?:has|have) the (?:same |respective )?meanings?"
    r"|(?:is|are) defined|désigne|s[’']entend|bedeutet|bezeichnet|significa)\b"
)
_TERM = re.compile(_QUOTED)
_DEFINING = re.compile(
    rf"{_QUOTED}(?:,? (?:and|or) .{{4,80}}?[”\"’'])?(?:,[^.;“”]{{0,120}},| \([^)]*\))?,? ?{_MEANS}"
)
_NAMING = re.compile(rf"\((?:[^()“”]{{0,70}}\b(?:as|called|hereinafter) )?(?:the |an? )?{_QUOTED}\)")
_BARE = re.compile(
    rf"(?P<double>(?!(?:This|That|Such|It|The|In|A|An|For|If) )[^\W\d][\w’'-]*(?: [\w’'-]+){{0,4}}?)"
    rf"(?:,[^.;]{{0,80}},)? (?<!may )(?<!not )(?<!must )(?<!shall )(?!shall)(?!include\b){_MEANS}"
)
_COLON = re.compile(r"(?P<double>[^\W\d][\w’' -]{1,60}): ")
_UNDERSTOOD = ("verstaan onder", "on entend par", "se entenderá por")
_SCOPE = re.compile(r"\b(?:[Ii]n|purposes? of) this (\w+)")
_LOCAL = (
    "section",
    "subsection",
    "paragraph",
    "subparagraph",
    "clause",
    "subdivision",
    "schedule",
    "article",
)
_CLUES = (
    "mean",
    "include",
    "refer",
    "defined",
    "”)",
    '")',
    "’)",
    "désigne",
    "entend",
    "bede",
    "bezei",
    "signif",
)


@dataclass(frozen=True, slots=True)
class Definition:
    """A defined term, with the passages that define it and the part of the print it holds in."""

    term: str
    section: Section
    passages: tuple[str, ...]
    reach: tuple[str, ...] | None  # the divisions it holds in, empty for all; None for its own section alone

    def holds_in(self, section: Section) -> bool:
        return section is self.section or (
            self.reach is not None and section.within[: len(self.reach)] == self.reach
        )


def find_definitions(section: Section) -> Iterator[Definition]:
    if section.kind == "contents":
        return
    heading = section.heading or ""
    text = section.text
    if heading.lower().startswith("meaning of") and (named := _TERM.search(heading)):
        yield Definition(_term(named), section, tuple(p.id for p in section.passages), ())
    listed = any(words in text for words in _UNDERSTOOD)
    terms = [_terms(passage, listed) for passage in section.passages]
    scope = ""
    for index, passage in enumerate(section.passages):
        if " this " in passage.text and (stated := _SCOPE.search(passage.text, 0, 300)):
            scope = stated[1].lower()
        for term in terms[index]:
            yield Definition(
                term, section, _extent(section.passages, index, terms), _reach(section, passage, scope)
            )


def _term(found: re.Match[str]) -> str:
    return re.sub(r"^(?:the|an?)(?: |$)", "", found["double"] or found["single"]).strip(" ,.")


def _terms(passage: Passage, listed: bool) -> list[str]:
    text = passage.text
    if not (listed or any(clue in text for clue in _CLUES)):
        return []
    found = [*_DEFINING.finditer(text), *_NAMING.finditer(text)]
    if not found:
        mark = ENUMERATOR.match(text)
        words = text[mark.end() if mark else 0 :].lstrip()
        pattern = _COLON if listed else _BARE
        if bare := pattern.match(words):
            found = [bare]
    return list(dict.fromkeys(filter(None, map(_term, found))))


def _extent(passages: tuple[Passage, ...], start: int, terms: list[list[str]]) -> tuple[str, ...]:
    """A definition goes on through the list that it leads into."""
    end = start + 1
    open_ended = not passages[start].text.rstrip('”"').endswith((".", ";"))
    while end < len(passages) and not terms[end] and open_ended:
        if passages[end].depth <= passages[start].depth and passages[end - 1].text.rstrip('”"').endswith("."):
            break
        end += 1
    return tuple(passage.id for passage in passages[start:end])


def _reach(section: Section, passage: Passage, scope: str) -> tuple[str, ...] | None:
    if passage.quoted or scope in _LOCAL:
        return None
    for depth, division in enumerate(section.within, 1):
        if scope and division.lower().startswith(scope + " "):
            return section.within[:depth]
    return ()
