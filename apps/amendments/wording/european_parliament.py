"""Amendments as the European Parliament sets them out."""

from apps.amendments.alteration import Alteration
from apps.amendments.anchors import Place, SectionLocator
from apps.amendments.wording.style import WordingStyle, provision
from apps.reader.document import steps_of


class EuropeanParliament(WordingStyle):
    """The European Parliament's style: a location, with the whole paragraph before and after."""

    name = "european_parliament"
    title = "European Parliament"
    statement_heading = "Justification"
    in_columns = True

    def word(self, locator: SectionLocator, alteration: Alteration) -> list[str]:
        own = locator.range_of(alteration.passage)
        first = locator.place(locator.range_of(alteration.sibling(locator.section).id).start)
        section = provision(first, whole=True, capital=True)
        if alteration.kind == "add_section":
            return [f"{section} a (new)"]
        if alteration.strikes_all_of(locator.section):
            return [section]
        location = " – ".join([section, *_parts(locator, first)])
        if alteration.kind == "add":
            location += " a (new)"
            first = locator.end_place(own.stop)
        elif alteration.through not in ("", alteration.passage):
            last = locator.range_of(alteration.through)
            if last.start not in locator.unit(own.start):
                location += f" to {' – '.join(_parts(locator, locator.place(last.start)))}"
        return [f"{location} (page {first.page}, line {first.line})" if first.line else location]


def _parts(locator: SectionLocator, place: Place) -> list[str]:
    label = place.passage.label
    parts = [
        f"paragraph {step}" if not n and step[0].isdigit() else f"point {step}"
        for n, step in enumerate(steps_of(label))
    ]
    same = [passage for passage in locator.section.passages if passage.text and passage.label == label]
    if len(same) > 1 or not label:
        parts.append(f"{'subparagraph' if label else 'paragraph'} {same.index(place.passage) + 1}")
    return parts
