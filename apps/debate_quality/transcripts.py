"""Reads a real debate: a table with a speaker and a text, or text with “Speaker: words” on each turn."""

import re

from apps.procedures.interface import Utterance
from apps.tables.cells import cleaned
from apps.tables.grids import NamedBytes, too_large
from apps.tables.problems import TableError
from apps.tables.reading import column_for, table_in
from apps.text.decoding import decode

LARGEST_TRANSCRIPT = 5 * 2**20
MOST_TURNS = 5_000
SPEAKERS = ("speaker", "spreker", "name", "naam", "party", "partij")
TEXTS = ("text", "tekst", "speech", "words")
EXPECTED = "“speaker” and “text”"
# A short name, with any initials after a comma and any party in brackets, and perhaps in bold.
OPENING = re.compile(
    r"[*_]{0,2}(?P<speaker>\w[^:!?,;“”\"()*]{0,60}(?:, (?:\w\.)+)? ?(?:\([^():]{1,60}\))?)"
    r"[*_]{0,2}:[*_]{0,2}(?:\s+|$)"
)
LOWER_CASE_TITLES = (
    "de heer ",
    "de voorzitter",
    "de minister",
    "de staatssecretaris",
    "mevrouw ",
    "dhr. ",
    "mevr. ",
)
LONGEST_NAME = 8  # words


def read_transcript(file: NamedBytes) -> tuple[list[Utterance], list[str]]:
    """With notes on how it was read. Raises TableError."""
    if len(file.data) > LARGEST_TRANSCRIPT:
        raise too_large(file.name, len(file.data), LARGEST_TRANSCRIPT)
    said, notes = _read_text(file) if file.name.lower().endswith((".txt", ".md")) else _read_table(file)
    if len({each.speaker for each in said}) < 2:
        raise TableError(f"{file.name} has fewer than two speakers, so it is no debate.")
    if len(said) > MOST_TURNS:
        raise TableError(f"{file.name} has {len(said):,} turns, and the limit is {MOST_TURNS:,}.")
    return said, notes


def _read_table(file: NamedBytes) -> tuple[list[Utterance], list[str]]:
    table = table_in(
        file, lambda row: bool(column_for(SPEAKERS, row) and column_for(TEXTS, row)), EXPECTED, objects=True
    )
    speaker, text = column_for(SPEAKERS, table.columns), column_for(TEXTS, table.columns)
    said, silent = [], 0
    for number, row in table.rows([speaker, text]):
        if not row[speaker]:
            table.problems.add(number, "it has no speaker")
        elif row[text]:
            said.append(Utterance(*(" ".join(row[name].split()) for name in (speaker, text))))
        if not row[text]:
            silent += 1
    table.problems.raise_any()
    notes = list(table.notes)
    if silent:
        notes.append(f"Rows with a speaker and no text were left out: {silent}.")
    return said, notes


def _read_text(file: NamedBytes) -> tuple[list[Utterance], list[str]]:
    text = decode(file.data)
    if text is None:
        raise TableError(f"{file.name} is not text.")
    turns: list[tuple[str, list[str]]] = []
    before = 0
    for line in filter(None, map(cleaned, text.splitlines())):
        found = OPENING.match(line)
        named = not line[0].islower() or line.startswith(LOWER_CASE_TITLES)
        if found and named and len(found["speaker"].split()) <= LONGEST_NAME:
            turns.append((" ".join(found["speaker"].split()), [line[found.end() :]]))
        elif turns:
            turns[-1][1].append(line)
        else:
            before += 1
    if not turns:
        raise TableError(f"No line of {file.name} starts with a speaker and a colon, as in “Chair: Order.”")
    notes = [
        "Each line that starts with a few words and a colon was taken to open a turn. Check the speakers."
    ]
    if before:
        notes.append(f"Lines before the first speaker were left out: {before}.")
    said = [Utterance(speaker, " ".join(" ".join(lines).split())) for speaker, lines in turns]
    return [each for each in said if each.text], notes
