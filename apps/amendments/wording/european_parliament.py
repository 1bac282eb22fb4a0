from apps.amendments.alteration import Alteration
from apps.amendments.anchors import Place, SectionLocator
from apps.amendments.wording.style import WordingStyle, provision
from apps.reader.document import steps_of


class EuropeanParliament(WordingStyle):
    """It gives a location and no instruction: the whole paragraph is set out before and after."""

    name, title = "european_parliament", "European Parliament"
    statement_heading = "Justification"
    in_columns = True

    def word(self, text: SectionLocator, alteration: Alteration) -> list[str]:
        own = text.range_of(alteration.passage)
        first = text.place(text.range_of(alteration.sibling(text.section).id).start)
        section = provision(first, whole=True, capital=True)
        if alteration.kind == "add_section":
            return [f"{section} a (new)"]
        if alteration.strikes_all_of(text.section):
            return [section]
        location = " – ".join([section, *_parts(text, first)])
        if alteration.kind == "add":
            location, first = f"{location} a (new)", text.end_place(own.stop)
        elif alteration.through not in ("", alteration.passage):
            last = text.range_of(alteration.through)
            if last.start not in text.unit(own.start):
                location += f" to {' – '.join(_parts(text, text.place(last.start)))}"
        return [f"{location} (page {first.page}, line {first.line})" if first.line else location]


def _parts(text: SectionLocator, place: Place) -> list[str]:
    label = place.passage.label
    parts = [
        f"paragraph {step}" if not n and step[0].isdigit() else f"point {step}"
        for n, step in enumerate(steps_of(label))
    ]
    same = [passage for passage in text.section.passages if passage.text and passage.label == label]
    if same[1:] or not label:
        parts.append(f"{'subparagraph' if label else 'paragraph'} {same.index(place.passage) + 1}")
    return parts
