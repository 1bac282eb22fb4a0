"""Adds letters to a bill: files, or the rows of a spreadsheet. Each upload is added whole or not at all."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction

from apps.accounts import access, audit
from apps.accounts.access import Ability
from apps.accounts.models import User
from apps.bills.files import check_file, digest_of, stored_ahead
from apps.bills.models import Bill
from apps.letters import attachments
from apps.letters.grouping import Regrouping
from apps.letters.limits import LARGEST_SPREADSHEET, MOST_FILES_AT_ONCE, MOST_LETTERS
from apps.letters.models import Letter
from apps.letters.spreadsheet import Comment, read_comments
from apps.letters.tasks import LETTER_READING
from apps.reader.big_imports import parse_import
from apps.tables.grids import NamedBytes, too_large
from apps.tables.problems import TableError
from apps.tables.sizes import unpacked_size

ONLY_ATTACHED = (
    "Its words are in an attachment, which a spreadsheet does not hold. Add that file as a letter."
)
ALSO_ATTACHED = (
    "It seems to have an attachment, which a spreadsheet does not hold. Add that file as a letter."
)
SPREADSHEETS = (".csv", ".tsv", ".xlsx", ".xls")


class Added(NamedTuple):
    """What an upload added."""

    letters: list[Letter]
    already_here: int
    notes: Sequence[str] = ()


def add_files(actor: User, bill: Bill, files: Sequence["File[Any]"], *, queue: bool = True) -> Added:
    """Each file is one letter. Without `queue`, the caller reads them itself."""
    _require_may_add(actor, bill)
    if len(files) > MOST_FILES_AT_ONCE:
        raise ValidationError({"documents": f"Add at most {MOST_FILES_AT_ONCE} files at a time."})
    given: dict[Letter, File[Any]] = {}
    for file in files:
        _check(file)
        given[Letter(bill=bill, file_name=(file.name or "")[:255], sha256=digest_of(file))] = file
    with stored_ahead(given), transaction.atomic():
        bill.hold()
        new = _not_yet_added(bill, list(given), "documents")
        for letter in new:
            letter.save()
            audit.record(actor, "add", letter, bill.workspace_id)
            if queue:
                LETTER_READING.enqueue(letter)
    return Added(new, len(files) - len(new))


def add_comments(actor: User, bill: Bill, file: "File[Any]", column: str = "") -> Added:
    """Each row is one letter. A later download of the same docket adds only its new rows."""
    _require_may_add(actor, bill)
    name = (file.name or "Untitled")[:255]
    try:
        if (file.size or 0) > LARGEST_SPREADSHEET:
            raise too_large(name, file.size or 0, LARGEST_SPREADSHEET)
        return _add_rows(actor, bill, NamedBytes(name, file.read()), column)
    except TableError as error:
        raise ValidationError({"spreadsheet": error.problems}) from error


def _add_rows(actor: User, bill: Bill, sheet: NamedBytes, column: str) -> Added:
    comments, notes = parse_import(partial(read_comments, sheet, column), unpacked_size(sheet))
    seen = Counter[str]()
    letters = []
    for comment in comments:
        identity = "\0".join([comment.reference, comment.writer, comment.organisation, comment.text])
        # Rows with no id that say the very same are each somebody's, so they are told apart by their order.
        seen[identity] += 0 if comment.reference else 1
        digest = hashlib.sha256(f"{identity}\0{seen[identity]}".encode()).hexdigest()
        letters.append(_letter_of(comment, Letter(bill=bill, file_name=sheet.name, sha256=digest)))
    expected = _not_yet_added(bill, letters, "spreadsheet")
    regrouping = Regrouping(bill, expected)
    with transaction.atomic():
        bill.hold()
        # Asked again under the lock, as someone may have added the same rows meanwhile.
        new = _not_yet_added(bill, letters, "spreadsheet")
        if new != expected:
            regrouping = Regrouping(bill, new, locked=True)
        regrouping.save()
        audit.record(actor, "add comments", bill, bill.workspace_id, f"{len(new):,} comments")
    return Added(new, len(letters) - len(new), notes)


def _require_may_add(actor: User, bill: Bill) -> None:
    access.require(actor, Ability.WORK, bill.workspace_id)
    if bill.kind == Bill.Kind.QUESTION:
        raise ValidationError("An open question has no provisions for letters to take a position on.")


def _check(file: "File[Any]") -> None:
    try:
        check_file(file)
        if (file.name or "").lower().endswith(SPREADSHEETS):
            raise ValidationError("Add it as a spreadsheet of comments, or it would count as one letter.")
    except ValidationError as error:
        raise ValidationError({"documents": f"{file.name}: {error.messages[0]} Nothing was added."}) from None


def _letter_of(comment: Comment, letter: Letter) -> Letter:
    letter.row, letter.reference, letter.senders = comment.row, comment.reference, comment.senders
    letter.writer, letter.organisation, letter.text = comment.writer, comment.organisation, comment.text
    letter.status = Letter.Status.READY
    if attachments.is_only_a_pointer(comment.text) or not comment.text:
        letter.status, letter.error = Letter.Status.FAILED, ONLY_ATTACHED
    elif comment.has_attachment:
        letter.warnings = [ALSO_ATTACHED]
    return letter


def _not_yet_added(bill: Bill, letters: Sequence[Letter], field: str) -> list[Letter]:
    received = bill.letters.filter(is_form=False)
    there = set(received.values_list("sha256", flat=True))
    new = []
    for letter in letters:
        if letter.sha256 not in there:
            there.add(letter.sha256)
            new.append(letter)
    if (count := received.count()) + len(new) > MOST_LETTERS:
        problem = f"A bill holds {MOST_LETTERS:,} letters at most, and these would make {count + len(new):,}."
        raise ValidationError({field: f"{problem} Nothing was added."})
    return new
