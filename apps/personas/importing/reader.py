"""Tells from their headers what kind of files these are, and reads them all or not at all."""

import re
from collections.abc import Sequence

from apps.personas.importing import acs_files, lists, pums_files, surveys
from apps.personas.importing.acs_people import people_of
from apps.personas.importing.interface import ImportedPersonas, ImportOptions
from apps.personas.limits import LARGEST_DRAW, LONGEST_NAME, MOST_FILES, MOST_FILTERS
from apps.tables.cells import as_heading
from apps.tables.grids import LARGEST_FILE, NamedBytes, too_large, unpacked
from apps.tables.problems import TableError
from apps.tables.reading import Table, table_in

EXPECTED = "“name” and “description”, or a census table's codes, or a survey's weight column"
LIST = "a list of personas"
CENSUS = "census tables"
PUMS = "census person records"
SURVEY = "survey records"
IGNORED_OPTIONS = {
    LIST: ("only", "area", "year", "size", "columns"),
    CENSUS: ("weight", "columns"),
    PUMS: ("weight", "columns"),
}


def read_pool(files: Sequence[NamedBytes], options: ImportOptions) -> ImportedPersonas:
    """Raises TableError."""
    if options.size is not None and not 1 <= options.size <= LARGEST_DRAW:
        raise TableError(f"The number of personas must be from 1 to {LARGEST_DRAW:,}.")
    if max(len(options.area), len(options.year)) > LONGEST_NAME or len(options.only) > MOST_FILTERS:
        limits = f"{LONGEST_NAME} characters each, and at most {MOST_FILTERS:,} places can be named"
        raise TableError(f"The place's name and the year have at most {limits}.")
    weight = as_heading(options.weight)
    unzipped = _unzipped(files)
    expected = f"the column “{weight}”" if weight else EXPECTED
    tables = [
        table_in(file, lambda cells: max(_header_scores(cells, weight).values()), expected)
        for file in unzipped
    ]
    kinds = {_kind(table, weight): table for table in tables}
    kind = next(iter(kinds))
    if len(kinds) > 1 or (len(tables) > 1 and kind in (LIST, SURVEY)):
        found = " and ".join(f"{table.name} is {each}" for each, table in kinds.items())
        raise TableError(f"Only census files of one kind can be imported together, but {found}.")
    if kind == CENSUS:
        imported = people_of(acs_files.read_census(tables), options)
    elif kind == PUMS:
        imported = pums_files.read_pums(tables, options)
    elif kind == LIST:
        imported = lists.read_list(tables[0])
    else:
        imported = surveys.read_survey(tables[0], options)
    if not imported.members:
        raise TableError(" ".join([f"{tables[0].name} has a header but nobody in it.", *imported.notes]))
    if ignored := [name for name in IGNORED_OPTIONS.get(kind, ()) if getattr(options, name)]:
        imported.notes.append(f"These options do not apply to {kind}: {', '.join(ignored)}.")
    imported.notes = [note for table in tables for note in table.notes] + imported.notes
    return imported


def _unzipped(files: Sequence[NamedBytes]) -> list[NamedBytes]:
    unzipped: list[NamedBytes] = []
    for file in files:
        unzipped += unpacked(file, _holds_a_table)
        if (size := sum(len(each.data) for each in unzipped)) > LARGEST_FILE:
            raise too_large("This import", size)
        if len(unzipped) > MOST_FILES:
            raise TableError(f"One import takes at most {MOST_FILES} files.")
    return unzipped


def _holds_a_table(name: str) -> bool:
    """A download from data.census.gov also has files that explain its columns."""
    return bool(
        re.search(r"(?i)\.(?:csv|tsv|txt|xlsx|json)$", name)
        and not re.search("(?i)metadata|notes|readme", name)
    )


def _header_scores(cells: Sequence[str], weight: str) -> dict[str, int]:
    return {
        LIST: lists.header_score(cells),
        CENSUS: acs_files.header_score(cells),
        PUMS: pums_files.header_score(cells),
        SURVEY: surveys.header_score(cells, weight),
    }


def _kind(table: Table, weight: str) -> str:
    scores = _header_scores(table.columns, weight)
    kind = max(scores, key=scores.__getitem__)
    # With a name or a description it is a list that lacks the other, unless a survey's weight was named.
    return LIST if kind == SURVEY and scores[LIST] and not weight else kind
