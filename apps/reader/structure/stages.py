"""From lines of text to a reading, for every file that does not mark up its own structure."""

from apps.reader.document import Reading, UnreadableError
from apps.reader.doubts.structure import doubts_about
from apps.reader.hyphens import Vocabulary
from apps.reader.layout import Line
from apps.reader.structure.candidates import Survey
from apps.reader.structure.choice import choose
from apps.reader.structure.gaps import fill_gaps, split_at_missed
from apps.reader.structure.outline import Outliner
from apps.reader.structure.paragraphs import join_paragraphs, mark_quotations
from apps.reader.structure.parts import sections_of
from apps.reader.structure.titles import find_title, name_sections


def find_structure(
    lines: list[Line], vocabulary: Vocabulary, numbering: str, bookmarks: tuple[str, ...] = ()
) -> Reading:
    """`numbering` is that of the rival reading that staff chose, if they chose one."""
    paragraphs = join_paragraphs(lines, vocabulary)
    if not any(character.isalnum() for paragraph in paragraphs for character in paragraph.text):
        raise UnreadableError("There is no text to read, or all of it is struck out or hidden.")
    mark_quotations(paragraphs)
    survey = Survey(paragraphs, bookmarks)
    choice = choose(survey, numbering)
    split = split_at_missed(paragraphs, fill_gaps(paragraphs, choice.chain, survey.listed))
    if len(split) > len(paragraphs):
        paragraphs = split
        survey = Survey(paragraphs, bookmarks)
        choice = choose(survey, numbering)
    chain = fill_gaps(paragraphs, choice.chain, survey.listed)
    parts = Outliner(survey, chain, name_sections(paragraphs, chain)).outline()
    explained = {id(each) for part in parts if part.kind == "explanation" for each in part.paragraphs}
    sections = sections_of(parts)
    doubts = doubts_about(sections, survey, chain, choice)
    return Reading(
        find_title(paragraphs, chain, explained), None, sections, doubts=doubts, rivals=choice.rivals
    )
