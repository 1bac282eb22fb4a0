"""From the lines of a file without pages to a reading."""

from dataclasses import replace

from apps.reader.document import Reading, UnreadableError, Wanted
from apps.reader.hyphens import Vocabulary
from apps.reader.languages import choose_language
from apps.reader.layout import Line
from apps.reader.limits import MOST_CHARACTERS
from apps.reader.structure.stages import find_structure

HIDDEN_TEXT = "The file has hidden text that looks like prose. It was left out, and no persona will see it."


def check_length(characters: int) -> None:
    if characters > MOST_CHARACTERS:
        raise UnreadableError(f"The text is over {MOST_CHARACTERS:,} characters long, which is the limit.")


def read_flowing(lines: list[Line], wanted: Wanted, warnings: tuple[str, ...] = ()) -> Reading:
    choice = choose_language(
        [line.text for line in lines], [(0, line.column) for line in lines], wanted.language
    )
    if choice.kept:
        lines = [line for line, kept in zip(lines, choice.kept, strict=True) if kept]
    reading = find_structure(lines, Vocabulary(line.text for line in lines), wanted.numbering)
    if any("\ufffd" in line.text for line in lines):
        warnings += ("Some characters could not be identified, and show as \ufffd.",)
    warnings += choice.warnings
    return replace(reading, warnings=warnings, language=choice.language, languages=choice.languages)
