"""Finds the structure in paragraphs of plain words: labels, headings, and whose each unnumbered line is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from unicodedata import normalize

from apps.law.enumerators import Labelled, count_near, counts_of, levels_of
from apps.law.text import HEADING_END, LABEL, RESERVED, flush_break, unit_break
from apps.reader.characters import SOFT_HYPHEN, clean

_LABEL = re.compile(rf"(\[?)({LABEL}) ?")
# “(1) and (2) of this section” goes on with a sentence, and opens no unit.
_REFERENCE = re.compile(
    rf"(?:{LABEL})+(?:[,;.]| (?:and|or|through|to) {LABEL}| of (?:this|such|section|sub))"
)
_DASHED_HEADING = re.compile(r"([^—]{1,250}?)\. ?— ?")
_VERB = re.compile(r"\b(?:shall|may|must|means|is|are|has|have)\b")
_OPENERS = (
    "A|An|After|All|Amounts|Any|As|At|Beginning|Before|During|Each|Effective|Every|Except|For|From|Funds|If|In|It"
    "|No|None|Not|Nothing|Notwithstanding|Of|On|Paragraphs?|Sections?|Subject|Subparagraphs?|Subsections?|Such"
    "|The|There|This|To|Under|Unless|Upon|When|Whenever|Where|Whoever|With|Within"
)
_OPENS_A_SENTENCE = re.compile(rf"(?:{_OPENERS}) ")
_RUN_IN_HEADING = re.compile(rf"([A-Z\d“][^.:—]{{2,160}}?[a-z\d”]) (?=(?:{_OPENERS}),? \S)")
_UNFINISHED = re.compile(r"\b(?:a|an|and|as|by|for|from|in|of|on|or|the|to|under|with)$")
_NAMED_BY_A_LETTER = re.compile(r"(?i:(?:sub)?(?:part|title|chapter)|class|division|schedule) A ")
_BUILT_FRACTION = re.compile(r"(?<![⁰¹²³⁴-⁹])[¹²³⁴⁵⁷]⁄[\d₀-₉]+")
_FRACTIONS = {normalize("NFKC", each): each for each in "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"}
_LEADS_IN = ("—", ":", "--")


@dataclass
class _Line:
    """A unit, or unnumbered words if it has no label."""

    label: str
    words: str
    runs_in: bool = False
    level: int = 0

    @property
    def leads_in(self) -> bool:
        is_unfinished = self.words[-1].isalnum() and not self.words.endswith(
            (" and", " or", " plus", " over")
        )
        return self.words.endswith((*_LEADS_IN, HEADING_END, ") ")) or is_unfinished


def tidy(words: str) -> str:
    """With single spaces, and without characters that a reader does not see."""
    words = RESERVED.sub("\ufffd", clean(words)).replace(SOFT_HYPHEN, "")
    return " ".join(with_whole_fractions(words).split())


def with_whole_fractions(words: str) -> str:
    """A bill's print builds ½ from three characters, where the Code has one."""
    return _BUILT_FRACTION.sub(lambda found: _FRACTIONS.get(normalize("NFKC", found[0]), found[0]), words)


def opening_label(words: str) -> str:
    """The label, without its brackets, if the words open a unit."""
    found = _LABEL.match(words)
    if not found or not counts_of(found[2][1:-1]) or _REFERENCE.match(words):
        return ""
    return found[2][1:-1]


def structured(paragraphs: Sequence[str], first_rank: int = 0, *, dashed: bool = False) -> str:
    """The paragraphs as lines of law. `dashed` says that any heading ends in “.—”, as it does in a bill."""
    lines: list[_Line] = []
    for paragraph in paragraphs:
        last = lines[-1] if lines else None
        if last and last.label and last.words.endswith((HEADING_END, " ")) and not opening_label(paragraph):
            last.words += paragraph  # the unit's own words, on the line under its heading
        else:
            lines += _lines_in(paragraph, dashed)
    _nest(lines, first_rank)
    return "".join(_opening(lines, index) + line.words.rstrip() for index, line in enumerate(lines))


def section_line(number: str, heading: str) -> str:
    return f"{unit_break(0)}{number} {heading}".rstrip() + HEADING_END


def _lines_in(paragraph: str, dashed: bool) -> Iterator[_Line]:
    if not opening_label(paragraph):
        yield _Line("", paragraph)
        return
    runs_in = False
    while found := _LABEL.match(paragraph):
        rest = paragraph[found.end() :]
        heading, rest = ("", rest) if opening_label(rest) else _heading_of(rest, dashed)
        opening = f"{found[1]}{found[2]} " + (heading + HEADING_END if heading else "")
        holds_another = bool(opening_label(rest))
        yield _Line(found[2][1:-1], opening if holds_another else opening + rest, runs_in)
        paragraph, runs_in = rest if holds_another else "", True


def _heading_of(words: str, dashed: bool) -> tuple[str, str]:
    """The heading, if there is one, and the words after it."""
    if (found := _DASHED_HEADING.match(words)) and ". " not in re.sub(r"\b\w{1,3}\. ", "", found[1]):
        return found[1], words[found.end() :]
    if dashed or words.startswith("Repealed.") or not re.match(r"[A-Z“]|\d+-|\d{4} ", words):
        return "", words
    # The Code sets headings in bold, which plain text loses.
    found = _RUN_IN_HEADING.match(words)
    if found and _may_be_a_heading(found[1]) and not _NAMED_BY_A_LETTER.search(words, 0, found.end() + 2):
        return found[1], words[found.end() :]
    if len(words) < 250 and re.search(r"[\w”)]$|etc\.$", words) and _may_be_a_heading(words):
        return words, ""
    return "", words


def _may_be_a_heading(words: str) -> bool:
    is_a_sentence = _OPENS_A_SENTENCE.match(words) and _VERB.search(words)
    return not is_a_sentence and not _UNFINISHED.search(words) and not words.startswith("The ")


def _nest(lines: Sequence[_Line], first_rank: int) -> None:
    labelled = []
    in_flush = False
    for before, line in zip([None, *lines], lines, strict=False):
        if line.label:
            labelled.append(Labelled(line.label, line.runs_in, bool(before and before.leads_in), in_flush))
            in_flush = False
        elif before and before.label:
            in_flush = not before.leads_in
    levels = iter(levels_of(labelled, first_rank))
    for line in lines:
        if line.label:
            line.level = next(levels)


def _opening(lines: Sequence[_Line], index: int) -> str:
    """The line's break. Unnumbered words after a list mostly go on with the words that led into it."""
    if lines[index].label:
        return unit_break(lines[index].level)
    last = next((at for at in reversed(range(index)) if lines[at].label), None)
    if last is None:
        return flush_break(0)
    item = lines[last]
    following = next((line for line in lines[index:] if line.label), None)
    goes_on = (
        following and following.level == item.level and count_near(following.label, item.level).number > 1
    )
    if item.leads_in or goes_on:
        return flush_break(item.level)
    return flush_break(item.level - 1 if _is_in_a_list(lines, last) else item.level, sure=False)


def _is_in_a_list(lines: Sequence[_Line], index: int) -> bool:
    """Whether some words lead into the unit and its fellows, rather than a heading alone."""
    level = lines[index].level
    for at in reversed(range(index)):
        below = lines[at + 1]
        opens_the_list = below.level == level and count_near(below.label, level).number == 1
        if lines[at].level < level if lines[at].label else opens_the_list:
            return lines[at].words.endswith(_LEADS_IN)
    return lines[index].words.endswith((",", ";"))
