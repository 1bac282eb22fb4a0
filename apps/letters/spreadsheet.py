"""Reads a spreadsheet of comments, such as a bulk download from regulations.gov."""

import html
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from apps.letters.attachments import is_mentioned_in
from apps.letters.limits import LARGEST_SPREADSHEET, LONGEST_NAME, MOST_LETTERS, MOST_SENDERS
from apps.letters.sentences import POSITION_LABEL, tidied
from apps.tables.cells import SPREADSHEET_ERROR, as_heading, restored
from apps.tables.grids import NamedBytes, too_large
from apps.tables.problems import TableError
from apps.tables.reading import Table, column_for, table_in

# The headings under which each thing is looked for, the likeliest first.
HEADINGS = {
    "text": ("comment", "comment text", "text comment", "public comment", "comments", "testimony", "letter",
             "submission", "text", "message", "body", "response", "feedback"),
    "name": ("name", "full name", "submitter name", "commenter name", "commenter", "submitter", "writer",
             "author", "witness", "from"),
    "first name": ("first name", "submitter first name"),
    "last name": ("last name", "submitter last name", "surname"),
    "organisation": ("organization name", "organisation name", "organization", "organisation", "representing",
                     "company", "affiliation"),
    "reference": ("document id", "comment id", "tracking number", "id"),
    "senders": ("duplicate comments", "signatures", "signers", "senders", "copies"),
    "stance": ("position", "stance"),
    "attachments": ("attachment files", "attachment count", "attachments"),
    "type": ("document type",),
    "withdrawn": ("is withdrawn?", "withdrawn"),
}  # fmt: skip
NOTHING = {"", "n/a", "-", "null"}
AGENCY_PAPERS = {"rule", "proposed rule", "notice", "supporting & related material"}
LINE_BREAK = re.compile(r"<br ?/?>|</p>", re.IGNORECASE)
FORMATTING = re.compile(r"</?(?:p|span|b|i|u|em|strong)(?: style=[^<>]{0,200})?>", re.IGNORECASE)
ENTITY = re.compile(r"&#?\w{1,8};")
WHOLE_NUMBER = re.compile(r"(?P<plain>\d{1,9})(?:[.,]00?)?|\d{1,3}(?:[,. '’\u202f]\d{3}){1,2}")


class Comment(NamedTuple):
    """One row of the spreadsheet."""

    row: int
    reference: str  # the publisher's id for it, if any
    writer: str
    organisation: str
    text: str
    senders: int
    has_attachment: bool  # as its row or its own words say


class Comments(NamedTuple):
    """A spreadsheet's comments, and what its uploader should know of how it was read."""

    rows: list[Comment]
    notes: list[str]


def read_comments(file: NamedBytes, column: str = "") -> Comments:
    """`column` is the heading of the comments, if it is not a usual one. Raises TableError."""
    if len(file.data) > LARGEST_SPREADSHEET:
        raise too_large(file.name, len(file.data), LARGEST_SPREADSHEET)
    headings = {**HEADINGS, "text": (as_heading(column),)} if column.strip() else HEADINGS

    def likeness(cells: Sequence[str]) -> int:
        found = [what for what, names in headings.items() if column_for(names, _spaced(cells))]
        return len(found) if "text" in found else 0

    headings = {what: tuple(_spaced(names)) for what, names in headings.items()}
    expected = f"a column “{column}”" if column else "a column “Comment”, or else say which column has them"
    table = table_in(file, likeness, expected, objects=True)
    written = dict(zip(_spaced(table.columns), table.columns, strict=True))
    columns = {
        what: written[name] for what, names in headings.items() if (name := column_for(names, [*written]))
    }

    rows: list[Comment] = []
    left_out = Counter[str]()
    for number, cells in table.rows(columns.values()):
        values = {what: _value(cells.get(columns.get(what, ""), "")) for what in headings}
        if values["type"].lower() in AGENCY_PAPERS:
            left_out["the agency's own papers"] += 1
        elif values["withdrawn"].lower() in ("true", "yes", "1"):
            left_out["withdrawn"] += 1
        elif not (values["text"] or values["stance"] or _has_attachment(values)):
            left_out["having no comment"] += 1
        elif len(rows) == MOST_LETTERS:
            raise TableError(f"{file.name} has more than {MOST_LETTERS:,} comments, which is the limit.")
        else:
            try:
                rows.append(_comment(number, values))
            except ValueError as problem:
                table.problems.add(number, problem)
    table.problems.raise_any()
    if not rows:
        raise TableError(f"{file.name} has no comments under its header.")
    notes = [_columns_used(table, columns), *table.notes]
    return Comments(rows, notes + [f"Rows left out as {why}: {count:,}." for why, count in left_out.items()])


def _spaced(headings: Sequence[str]) -> list[str]:
    return [each.replace("_", " ") for each in headings]


def _value(cell: str) -> str:
    """regulations.gov keeps a comment's line breaks and quotation marks as HTML."""
    text = FORMATTING.sub("", LINE_BREAK.sub("\n", restored(cell)))
    text = tidied(ENTITY.sub(lambda found: html.unescape(found[0]), text))
    return "" if text.lower() in NOTHING else text


def _comment(row: int, values: Mapping[str, str]) -> Comment:
    writer = values["name"] or f"{values['first name']} {values['last name']}"
    reference, writer, organisation = (
        " ".join(each.split()) for each in (values["reference"], writer, values["organisation"])
    )
    if max(map(len, (reference, writer, organisation))) > LONGEST_NAME:
        raise ValueError(
            f"a name or an id has more than {LONGEST_NAME} characters. Have the columns slipped?"
        )
    if SPREADSHEET_ERROR.fullmatch(values["text"]):
        raise ValueError(f"the comment is the spreadsheet error {values['text'][:20]}")
    # A witness slip may have a ticked position and nothing else, so that is read as the comment's first line.
    stance = POSITION_LABEL + values["stance"] if values["stance"] else ""
    text = "\n\n".join(filter(None, (stance, values["text"])))
    senders = _senders(values["senders"])
    has_attachment = _has_attachment(values) or is_mentioned_in(text)
    return Comment(row, reference, writer, organisation, text, senders, has_attachment)


def _has_attachment(values: Mapping[str, str]) -> bool:
    return values["attachments"].lower() not in ("", "0", "no", "false")


def _senders(cell: str) -> int:
    found = WHOLE_NUMBER.fullmatch(cell or "1")
    count = int(found["plain"] or re.sub(r"\D", "", cell)) if found else None
    if count is None or count > MOST_SENDERS:
        raise ValueError(f"“{cell[:30]}” should be a number of senders, up to {MOST_SENDERS:,}")
    return max(count, 1)


def _columns_used(table: Table, columns: Mapping[str, str]) -> str:
    as_written = dict(zip(table.columns, table.header, strict=True))
    used = ", ".join(f"“{as_written[each]}”" for what, each in columns.items() if what != "text")
    return f"The comments were taken from “{as_written[columns['text']]}”." + (
        f" Also read: {used}." if used else ""
    )
