"""From lines of text to a reading. Every kind of file ends here."""

from apps.reader.document import Reading, UnreadableError
from apps.reader.hyphens import Vocabulary
from apps.reader.layout import Line, Paragraph
from apps.reader.structure.contents import find_contents
from apps.reader.structure.gaps import fill_gaps, split_at_missed
from apps.reader.structure.openings import SectionOpening, find_openings
from apps.reader.structure.outline import Outliner
from apps.reader.structure.paragraphs import join_paragraphs, mark_quotations
from apps.reader.structure.parts import sections_of
from apps.reader.structure.sequence import choose_sections
from apps.reader.structure.titles import find_title, name_sections


def find_structure(lines: list[Line], vocabulary: Vocabulary, numbering: str) -> Reading:
    paragraphs = join_paragraphs(lines, vocabulary)
    if not any(character.isalnum() for paragraph in paragraphs for character in paragraph.text):
        raise UnreadableError("There is no text to read, or all of it is struck out or hidden.")
    mark_quotations(paragraphs)
    chain, contents = _find_sections(paragraphs)
    split = split_at_missed(paragraphs, chain)
    if len(split) > len(paragraphs):
        paragraphs = split
        chain, contents = _find_sections(paragraphs)
    parts = Outliner(paragraphs, chain, contents, name_sections(paragraphs, chain)).outline()
    return Reading(find_title(paragraphs, chain), None, sections_of(parts))


def _find_sections(paragraphs: list[Paragraph]) -> tuple[list[SectionOpening], list[range]]:
    openings = find_openings(paragraphs)
    contents = find_contents(paragraphs, openings)
    listed = {index for table in contents for index in table}
    entries = [opening for opening in openings if opening.index in listed]
    chain = choose_sections(paragraphs, [o for o in openings if o.index not in listed], entries)
    return fill_gaps(paragraphs, chain, listed), contents
