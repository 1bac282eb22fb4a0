"""Ties each passage to the definitions and the other provisions that it rests on."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from apps.reader.document import Link, Passage, Section
from apps.reader.links.definitions import Definition, find_definitions
from apps.reader.links.references import CrossReferences


def link_sections(sections: list[Section]) -> tuple[Section, ...]:
    own = [list(find_definitions(section)) if section.is_law else [] for section in sections]
    shared = [definition for found in own for definition in found if definition.reach is not None]
    references = CrossReferences(sections)
    return tuple(
        section if section.kind == "contents" else _linked(section, found, shared, references)
        for section, found in zip(sections, own, strict=True)
    )


def _linked(
    section: Section, own: list[Definition], shared: list[Definition], references: CrossReferences
) -> Section:
    text = section.text.lower()
    used = [each for each in shared if each.holds_in(section) and each.term.lower() in text]
    # The narrowest definition of a term is the one that counts.
    terms = {each.term.lower(): each for each in (*sorted(used, key=lambda d: len(d.reach or ())), *own)}
    words = "|".join(map(re.escape, sorted(terms, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![\w-])({words})(?:e?s)?(?![\w-])", re.I) if terms else None
    defined = defaultdict(list)
    for definition in own:
        defined[definition.passages[:1]].append(definition.term)
    passages = []
    for passage, links in zip(section.passages, references.of(section), strict=True):
        if pattern:
            links += _uses(passage, pattern, terms)
        defines = tuple(dict.fromkeys(defined.get((passage.id,), ())))
        links.sort(key=lambda link: link.start)
        passages.append(
            replace(passage, links=tuple(links), defines=defines) if links or defines else passage
        )
    return replace(section, passages=tuple(passages))


def _uses(passage: Passage, pattern: re.Pattern[str], terms: dict[str, Definition]) -> Iterator[Link]:
    """The first use of each term."""
    seen = set()
    for found in pattern.finditer(passage.text):
        definition = terms.get(found[1].lower())
        if definition is None or definition.term in seen or passage.id in definition.passages:
            continue
        # "State" is not "state", and quoted law has definitions of its own.
        named = (
            definition.term[0].isupper() and found[1].islower() and not _is_listed_with_capital(definition)
        )
        if not named and (not passage.quoted or definition.reach is None):
            seen.add(definition.term)
            yield Link("term", found.start(), found.end(), definition.section.key, definition.passages)


def _is_listed_with_capital(definition: Definition) -> bool:
    """Whether its capital only comes from opening its line in a list of definitions."""
    text = next(p.text for p in definition.section.passages if p.id == definition.passages[0])
    return not re.search(r"[^\W\d]{3}", text.partition(definition.term)[0]) and not definition.term.isupper()
