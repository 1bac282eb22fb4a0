"""The US Code in USLM, as the Law Revision Counsel publishes it. A title is read a section at a time."""

import re
from collections.abc import Iterator
from datetime import date
from typing import IO

from lxml import etree

from apps.law.citations import DASHES, Citation, title_of_the_code
from apps.law.enumerators import RANKS, count_near, counts_of
from apps.law.files.credits import origin_in
from apps.law.paragraphs import section_line, tidy
from apps.law.text import HEADING_END, LawSection, Origin, flush_break, unit_break
from apps.reader.characters import SUPERSCRIPTS
from apps.reader.document import CELL_BREAK, UnreadableError
from apps.reader.formats.markup import Element, local_name, words_of

IS_THE_CODE = re.compile(
    rb"<(?:\w+:)?uscDoc[\s>]|<(?:\w+:)?(?:section|chapter|title)\s[^>]*identifier=[\"']/us/usc/t"
)
LARGEST_SECTION = 30 * 2**20  # with its notes; the largest in the Code is a tenth of this

_CHUNK = 2**18
_IDENTIFIER = re.compile(r"/us/usc/t(\d+[A-Za-z]?)/s([\w–-]+(?:\.\d+)?)$")
_DIVISIONS = ("subtitle", "division", "chapter", "subchapter", "part", "subpart")
_UNITS = (*RANKS, "level")
_NOT_LAW = ("note", "notes", "sourceCredit", "toc")
_OWN_LINE = ("p", "tr", "continuation", "chapeau", "content", "proviso", *_UNITS)


def read_the_code(file: IO[bytes]) -> Iterator[LawSection]:
    parser = etree.XMLPullParser(
        ("end",),
        tag=("{*}section", "{*}created", "{*}notes", "{*}toc"),
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    as_of, held = None, 0
    try:
        while chunk := file.read(_CHUNK):
            parser.feed(chunk)
            held += len(chunk)
            for _, element in parser.read_events():
                assert isinstance(element, Element)
                if local_name(element) == "created":
                    as_of = _day_of(element.text or "")
                elif not _is_inside(element, ("section", *_NOT_LAW)):
                    if section := _section(element, as_of):
                        yield section
                    element.clear()
                    held = 0
            if held > LARGEST_SECTION:
                raise UnreadableError(f"A section is over {LARGEST_SECTION // 2**20} MB, which is the limit.")
        parser.close()
    except etree.XMLSyntaxError as error:
        raise UnreadableError(
            f"The XML is damaged or truncated ({error.msg[:200]}). Download it again."
        ) from error


def _day_of(stamp: str) -> date | None:
    try:
        return date.fromisoformat(stamp.strip()[:10])
    except ValueError:
        return None


def _is_inside(element: Element, names: tuple[str, ...]) -> bool:
    return any(local_name(each) in names for each in element.iterancestors())


def _section(element: Element, as_of: date | None) -> LawSection | None:
    found = _IDENTIFIER.match(element.get("identifier", ""))
    if local_name(element) != "section" or not found:
        return None
    citation = Citation(title_of_the_code(found[1]), found[2].translate(DASHES))
    divisions = [
        f"{local_name(each)} {number.get('value', '')}"
        for each in element.iterancestors()
        if local_name(each) in _DIVISIONS and (number := each.find("{*}num")) is not None
    ]
    credit = element.find("{*}sourceCredit")
    head = section_line(_words(element.find("{*}num")), _words(element.find("{*}heading")))
    origin = Origin() if credit is None else origin_in(tidy(words_of(credit)))
    return LawSection(citation, head + _body(element, 0, None), tuple(divisions[::-1]), origin, as_of)


def _body(unit: Element, level: int, opening: str | None) -> str:
    """`opening` is the unit's label and heading, if its first words share their line."""
    text = "" if opening is None else opening
    for child in unit:
        name = local_name(child)
        if name in _UNITS:
            text, opening = text.rstrip() + _unit(child, level), None
        elif name not in ("num", "heading", *_NOT_LAW):
            for line in filter(None, map(tidy, _lines(child).split("\n"))):
                text, opening = text + (line if opening else flush_break(level) + line), None
    return text.rstrip()


def _unit(element: Element, holder: int) -> str:
    number, heading = _words(element.find("{*}num")), _words(element.find("{*}heading"))
    label = number.strip("[().]")
    # The editors mark up a few lists as deeper or shallower than their labels.
    rank = count_near(label, RANKS.get(local_name(element), holder + 1)).rank if counts_of(label) else 0
    level = max(rank, holder + 1)
    if heading.startswith("Repealed."):
        return f"{unit_break(level)}{number} {heading}"
    heading = re.sub(r"\.? ?—$", "", heading)
    opening = (
        unit_break(level) + (f"{number} " if number else "") + (heading + HEADING_END if heading else "")
    )
    return _body(element, level, opening)


def _words(element: Element | None) -> str:
    return "" if element is None else tidy(_lines(element))


def _lines(element: Element) -> str:
    """Its words without footnotes, and with a line break around each paragraph or row."""
    name = local_name(element)
    if name in _NOT_LAW or "footnoteRef" in element.get("class", ""):
        return ""
    if name == "sup":  # or 1³⁄₃₂ would read as 13⁄32
        return words_of(element).translate(SUPERSCRIPTS)
    if name == "tr":
        return f"\n{CELL_BREAK.join(_words(cell) for cell in element)}\n"
    parts = [(element.text or "").replace("\n", " ")]
    for child in element:
        is_a_footnote_mark = local_name(child) == "sup" and _leads_to_a_note(child)
        parts += ["" if is_a_footnote_mark else _lines(child), (child.tail or "").replace("\n", " ")]
    return f"\n{''.join(parts)}\n" if name in _OWN_LINE else "".join(parts)


def _leads_to_a_note(element: Element) -> bool:
    following = element.getnext()
    return following is not None and local_name(following) == "note" and not (element.tail or "").strip()
