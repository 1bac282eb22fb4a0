"""Reads official XML by its own structure.

A `Dialect` says what each element of one schema is. `outline.py` divides the document by that, and
`text.py` sets out the words as the print has them.
"""

from collections import Counter
from collections.abc import Iterator

from lxml import etree

from apps.reader.document import Doubt, Reading, Section, UnreadableError
from apps.reader.formats.markup import PICTURES, Element, parse_xml
from apps.reader.formats.xml.akoma_ntoso import AkomaNtoso
from apps.reader.formats.xml.clml import Clml
from apps.reader.formats.xml.dialect import Dialect
from apps.reader.formats.xml.outline import XmlOutliner
from apps.reader.formats.xml.text import remove_indents
from apps.reader.formats.xml.us_bill import UsBill
from apps.reader.formats.xml.uslm import Uslm
from apps.reader.languages import NAMES, choose_language
from apps.reader.structure.parts import sections_of

DIALECTS: tuple[type[Dialect], ...] = (UsBill, Uslm, AkomaNtoso, Clml)
_MASTHEAD = 25  # passages


def dialect_of(root: Element) -> Dialect:
    name = etree.QName(root)
    for dialect in DIALECTS:
        if dialect.recognises(name.namespace or "", name.localname, root):
            return dialect(root)
    *others, last = (dialect.name for dialect in DIALECTS)
    raise UnreadableError(
        f"The file is XML of a kind that Plenum does not read: it starts with <{name.localname[:60]}>. "
        f"Upload {', '.join(others)} or {last}, or the bill as a PDF."
    )


def read_xml(text: str) -> Reading:
    dialect = dialect_of(parse_xml(text))
    sections = sections_of(XmlOutliner(dialect).outline())
    remove_indents(sections)
    texts = [passage.text for section in sections for passage in section.passages]
    if not any(texts):
        raise UnreadableError("The XML has no text to read. It may hold only a record about the bill.")
    warnings = list(dict.fromkeys(dialect.warnings))
    if dialect.has_pictures():
        warnings.append(PICTURES)
    language = dialect.language()[:2].lower()
    if language not in NAMES:
        language = choose_language(texts, [(0, 0)] * len(texts), "").language
    front = [p.text for section in sections if section.kind in ("cover", "front") for p in section.passages]
    return Reading(
        dialect.title(),
        None,
        sections,
        tuple(warnings),
        language=language,
        masthead="\n".join([*dialect.identifiers(), *front[:_MASTHEAD]]),
        doubts=tuple(_doubts(dialect, sections)),
    )


def _doubts(dialect: Dialect, sections: tuple[Section, ...]) -> Iterator[Doubt]:
    if genre := dialect.genre():
        yield Doubt(f"This seems to be {genre}, and not a bill.")
        return
    if not any(section.kind in ("section", "unnumbered", "schedule") for section in sections):
        yield Doubt("The XML marks no sections. It may hold only a part of the bill.")
    seen: Counter[tuple[tuple[str, ...], str]] = Counter()
    for section in sections:
        seen[section.within, section.label] += 1
        if section.number and seen[section.within, section.label] > 1:
            yield Doubt(f"{section.label} comes twice. The file may hold two versions.", section.key)
            return
