"""Follows the enumerators in a section, to give each paragraph its place such as "(a)(1)"."""

import re
from typing import NamedTuple

from apps.reader.layout import Paragraph
from apps.reader.patterns import ENUMERATOR, NAMED_NUMBER, roman_value

_FIGURE = re.compile(r"(\d{1,3}[A-Za-z]?(?:\.\d{1,2})*)(?:\. |\) | (?=[A-Z(]))")
# "(a) IN GENERAL.—(1) The ..." opens two levels in one paragraph.
_RUN_IN_HEADING = re.compile(r" ?(?:[^.a-z]{2,80}\.—(?=\())?")
# "Sec. 51.603. OATHS. (a) An ...", in law that a bill adds, opens the level that its (b) goes on with.
_CODE_HEADING = re.compile(r"(?:Sec|Subd)\. \d[\w.-]*\. [^()]{2,200}\. (?=\([a1]\) )")
# A defined term opens its paragraph, in quotation marks or just before a word such as "means".
_DEFINITION = re.compile(
    r"(?:[Tt]he (?:terms?|expressions?|words?) )?[“\"«„‘][^“”\"«»]{2,80}[”\"»“’]"
    r"|[^.;:]{2,160}? (?:means|includes|ha(?:s|ve) the (?:same )?meanings?"
    r"|désigne|s[’']entend|bedeutet|significa)\b"
)


class _Level(NamedTuple):
    """One open level of a section's lists, such as the (a) of (a)(1)."""

    series: str
    ordinal: int
    label: str
    indent: float | None


class _Option(NamedTuple):
    """A place that a mark could take."""

    depth: int
    series: str
    ordinal: int


class _Definition(NamedTuple):
    """Where a definition stands. The next one stands there too, whatever list this one has."""

    levels: list[_Level]
    indent: float | None


def label_paragraphs(paragraphs: list[Paragraph]) -> list[tuple[str, int]]:
    """Each paragraph's label and depth. Quoted law takes the label of the words that introduce it."""
    marks = [[] if paragraph.quoted else _marks(paragraph.text) for paragraph in paragraphs]
    levels: list[_Level] = []
    definitions: list[_Definition] = []
    places = []
    for index, paragraph in enumerate(paragraphs):
        box = paragraph.spans[0].box
        indent = box[0] if box else None
        if marks[index] and _CODE_HEADING.match(paragraph.text):
            levels.clear()
        for position, (form, mark) in enumerate(marks[index]):
            following = next((later[0][1] for later in marks[index + 1 : index + 12] if later), "")
            _step(levels, form, mark, following, indent, nested=position > 0)
        unnumbered = not marks[index] and not paragraph.quoted and bool(paragraph.text)
        defines = not paragraph.quoted and _DEFINITION.match(paragraph.text)
        if unnumbered and index > 0 and not _leads_in(paragraphs[index - 1]):
            if defines:
                _close_definition(levels, definitions, indent)
            _close_list(levels, paragraph)
        if defines and (unnumbered or _leads_in(paragraph)):
            definitions.append(_Definition(levels.copy(), indent))
        depth = len(levels) + 1 if paragraph.quoted else len(levels)
        places.append(("".join(level.label for level in levels), depth))
    return places


def _marks(text: str) -> list[tuple[str, str]]:
    marks = []
    position = 0
    if code_heading := _CODE_HEADING.match(text):
        position = code_heading.end()
    elif again := NAMED_NUMBER.match(text):  # some legislatures repeat a section's number before each part
        position = again.end()
    elif found := _FIGURE.match(text):
        marks.append(("." * (found[1].count(".") + 1), found[1]))
        position = found.end()
    while (found := ENUMERATOR.match(text, position)) and found.lastgroup:
        marks.append((found.lastgroup, found[found.lastgroup]))
        heading = _RUN_IN_HEADING.match(text, found.end())
        position = heading.end() if heading else found.end()
    return marks


def _readings(mark: str) -> list[tuple[str, int]]:
    """The series a mark may belong to, and its count in each: "i" is a letter or a numeral."""
    if figures := re.match(r"\d+", mark):
        return [("1", int(figures[0]))]
    letters = re.split(r"[.-]", mark)[0]
    case = str.upper if letters.isupper() else str.lower
    count = ord(letters[0].lower()) - 96
    readings = [(case("i"), value)] if (value := roman_value(letters)) else []
    if len(letters) == 2 and letters[0] == letters[1]:
        readings += [(case("aa"), count), (case("a"), count + 26)]
    if len(letters) <= 2:
        readings.append((case("a"), count))
    return readings or [(case("a"), count)]


def _step(
    levels: list[_Level], form: str, mark: str, following: str, indent: float | None, *, nested: bool
) -> None:
    """Moves `levels` on to this mark: the next item of an open list, or the first of a new one."""
    readings = [(form + series, count) for series, count in _readings(mark)]
    open_depths = [] if nested else reversed(range(len(levels)))
    held = [
        _Option(depth, series, count)
        for depth in open_depths
        for series, count in readings
        if levels[depth].series == series
    ]
    continued = [each for each in held if each.ordinal == levels[each.depth].ordinal + 1]
    inserted = [each for each in held if each.ordinal == levels[each.depth].ordinal and len(mark) > 1]
    fresh = [_Option(len(levels), series, count) for series, count in readings if count == 1]
    if mark in ("i", "I") and following == mark * 2:
        continued = []
    # A series that starts again at the same indent is a new list, not a deeper one.
    restarted = [each for each in held if each.ordinal == 1 and _aligned(levels[each.depth].indent, indent)]
    if len(mark) == 2 and mark[0] == mark[1] and not continued:  # (aa) opens a list under (I)
        restarted = [each for each in restarted if each.series.endswith(("aa", "AA"))]
    if inserted and not continued and mark[0] != mark[-1]:
        fresh, restarted = [], []  # "(1A)" follows "(1)"
    options = continued or restarted or fresh or inserted or held or [_Option(len(levels), *readings[-1])]
    depth, series, count = options[0]
    label = f"({mark})" if form == "mark" or depth else mark
    if form.startswith("..") and all(level.series.startswith(".") for level in levels[:depth]):
        levels[:depth] = [level._replace(label="") for level in levels[:depth]]
        label = mark
    levels[depth:] = [_Level(series, count, label, None if nested else indent)]


def _aligned(a: float | None, b: float | None) -> bool:
    return a is None or b is None or abs(a - b) < 8


def _leads_in(paragraph: Paragraph) -> bool:
    return paragraph.text.endswith((":", "—"))


def _close_definition(levels: list[_Level], earlier: list[_Definition], indent: float | None) -> None:
    """Ends the list of the definition before, which unindented text does not show in any other way."""
    for definition in reversed(earlier):
        depth = len(definition.levels)
        if levels[:depth] == definition.levels and _aligned(definition.indent, indent):
            del levels[depth:]
            return


def _close_list(levels: list[_Level], paragraph: Paragraph) -> None:
    """Unnumbered words set to the left of a list's items belong to the unit that holds the list."""
    box = paragraph.spans[0].box
    if not box or paragraph.centred:
        return
    while levels and (indent := levels[-1].indent) is not None and box[0] < indent + 3:
        if len(levels) == 1 and box[0] > indent - 3:
            break
        levels.pop()
