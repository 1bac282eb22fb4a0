"""Reads a whip sheet: a row for each member, or a row for each member and amendment."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from apps.chambers.names import Named
from apps.tables.cells import as_heading, restored
from apps.tables.grids import NamedBytes, too_large
from apps.tables.problems import Problems, TableError
from apps.tables.reading import Table, column_headed, table_in
from apps.whip.naming import NAME, is_filed_number, name_in, name_of
from apps.whip.positions import Entry, stance_in, ways_in

LARGEST_SHEET = 10 * 2**20
MOST_ROWS = 100_000
NAMES = ("member", "name", "member name", "full name", "senator", "representative", "legislator")
SURNAMES = ("last name", "surname", "last")
GIVEN_NAMES = ("first name", "given name", "first")
MOVERS = ("what would move them", "would move them", "would move", "what would move", "moved by", "needs")
HEADINGS = {
    Entry("party"): ("party", "caucus", "group"),
    Entry("district"): ("district", "state", "constituency", "ward"),
    Entry("stance"): (
        "bill",
        "on the bill",
        "final passage",
        "passage",
        "position",
        "stance",
        "vote",
        "whip",
    ),
    Entry("won_by"): ("won by", "for if", "yes if", "would win them"),
    Entry("lost_by"): ("lost by", "against if", "no if", "would lose them"),
    Entry("note"): ("note", "notes", "comment", "comments", *MOVERS),
}
ON_AN_AMENDMENT = re.compile(rf"{NAME.pattern}(?:(?P<note> notes?)| ?[:(–-].*)?")
NOT_RECORDED = "not recorded"  # it changes nothing, but shows that the row is a member's
BLANK = ("", "-", "–", "n/a", NOT_RECORDED)
VACANT = re.compile(r"\W*vacan(?:t|cy)(?: seat)?\W*(?:\(.*\))?")
Known = Collection[str]  # every name that one of the bill's amendments goes by


class SheetRow(NamedTuple):
    """What one row of a spreadsheet says of one member. A blank cell says nothing."""

    number: int
    member: Named
    amendment: str  # that the row is about, if it is not the bill
    entries: dict[Entry, str]
    is_bare: bool  # it has only a name, as a heading or a footnote has


class ReadSheet(NamedTuple):
    """A spreadsheet's rows, with its faults so far, to which those found later are added."""

    name: str
    problems: Problems
    rows: list[SheetRow]
    notes: list[str]


def read_sheet(file: NamedBytes, known: Known) -> ReadSheet:
    """Raises TableError with the cause."""
    if len(file.data) > LARGEST_SHEET:
        raise too_large(file.name, len(file.data), LARGEST_SHEET)
    table = table_in(file, _header_score, "“member”, and “bill” or “amendment 1” for their positions")
    naming = [column_headed(NAMES, table.columns)]
    if not naming[0]:
        naming = [column_headed(GIVEN_NAMES, table.columns), column_headed(SURNAMES, table.columns)]
    which = column_headed(("amendment", "amendment number", "amdt"), table.columns)
    entries = _entries_by_column(table, known)
    notes = list(table.notes)
    rows: list[SheetRow] = []
    unread_positions: set[str] = set()
    unread = [each for each in table.columns if each not in (*naming, which, *entries, "")]
    for number, cells in table.rows():
        if len(rows) == MOST_ROWS:
            raise TableError(f"{file.name} has more than {MOST_ROWS:,} rows, which is the limit.")
        name = " ".join(" ".join(restored(cells[each]) for each in naming if each).split())
        if as_heading(name).rstrip(":") in ("total", "totals"):
            notes.append(f"Row {number} has totals, and was not read.")
            continue
        if VACANT.fullmatch(as_heading(name)):
            notes.append(f"Row {number} is a vacant seat, and is not counted as a member.")
            continue
        unread_positions |= {each for each in unread if _is_a_stance(cells[each])}
        try:
            amendment = _amendment_in(cells[which]) if which else ""
            said = _said(cells, entries, amendment, known)
            if not name:
                raise ValueError("it names no member")
            is_bare = not (said or amendment or NOT_RECORDED in map(as_heading, cells.values()))
            member = Named(name, said.get(Entry("district"), ""))
            rows.append(SheetRow(number, member, amendment, said, is_bare))
        except ValueError as error:
            table.problems.add(number, error)
    headings = dict(zip(table.columns, table.header, strict=True))
    if unread_positions and not any(entry.field == "stance" for entry in entries.values()):
        heading = headings[min(unread_positions)][:40]
        raise TableError(
            f"“{heading}” in {file.name} holds positions. Head it “bill”, or like “amendment 3”."
        )
    if not rows:
        table.problems.raise_any()
        raise TableError(f"{file.name} lists no member.")
    if which:
        notes.append(
            f"A position beside a number in “{headings[which]}” was taken to be on that amendment. For "
            "amendments that would win a member's vote on the bill, head the column “won by”."
        )
    if unread:
        notes.append(f"These columns were not read: {', '.join(headings[each][:40] for each in unread)}.")
    return ReadSheet(table.name, table.problems, rows, notes)


def _header_score(row: Sequence[str]) -> int:
    return len([cell for cell in row if cell]) if column_headed((*NAMES, *SURNAMES), row) else 0


def _entries_by_column(table: Table, known: Known) -> dict[str, Entry]:
    found = {}
    for column in table.columns:
        plain = column.replace("_", " ").rstrip("?")
        if entry := next((entry for entry, names in HEADINGS.items() if plain in names), None):
            found[column] = entry
        elif match := ON_AN_AMENDMENT.fullmatch(plain):
            name = name_of(match)
            if match["introduced"] or _means_an_amendment(name, known):
                found[column] = Entry("note" if match["note"] else "stance", name)
    seen: dict[Entry, str] = {}
    for column, entry in found.items():
        # Two columns of notes are joined, and so are a state and a district.
        if seen.setdefault(entry, column) != column and entry.field not in ("note", "district"):
            raise TableError(
                f"{table.name}: “{seen[entry]}” and “{column}” both give the {entry}. Remove one."
            )
    return found


def _said(
    cells: Mapping[str, str], entries: Mapping[str, Entry], amendment: str, known: Known
) -> dict[Entry, str]:
    said: dict[Entry, str] = {}
    for column, entry in entries.items():
        text = restored(cells[column])
        if as_heading(text) in BLANK:
            continue
        if amendment and entry in (Entry("stance"), Entry("note")):
            entry = entry._replace(amendment=amendment)
        elif column.replace("_", " ").rstrip("?") in MOVERS and _names_only_amendments(text, known):
            entry = Entry("won_by")
        between = {"district": "-", "won_by": " or "}.get(entry.field, " / ")
        said[entry] = f"{said[entry]}{between}{text}" if entry in said else text
    return said


def _amendment_in(cell: str) -> str:
    """Empty for the bill."""
    text = as_heading(cell)
    if text in (*BLANK, "bill", "the bill", "final passage", "passage"):
        return ""
    if not (name := name_in(text)):
        raise ValueError(f"“{cell[:30]}” is not an amendment's number, or “bill”")
    return name


def _means_an_amendment(name: str, known: Known) -> bool:
    """“NC1” has the same shape as “HR 12” or “I-95”, so it is one only if the bill has it."""
    return name.isdecimal() or not is_filed_number(name) or name in known


def _names_only_amendments(text: str, known: Known) -> bool:
    """Anything more, such as “Not amendment 3”, is kept as a note and wins nobody."""
    with suppress(ValueError):
        names = [name for way in ways_in(text) for name in way]
        return bool(names) and all(_means_an_amendment(name, known) for name in names)
    return False


def _is_a_stance(text: str) -> bool:
    with suppress(ValueError):
        return bool(stance_in(text))
    return False
