"""Staff's changes to letters and their positions."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet

from apps.accounts import access, audit, changes
from apps.accounts.access import Ability
from apps.accounts.models import User
from apps.bills.models import Bill, Print
from apps.letters.limits import MOST_SEATS
from apps.letters.models import Letter, Position
from apps.letters.sentences import bare, place_of


@transaction.atomic
def save_position(actor: User, position: Position, print_: Print, values: Mapping[str, str]) -> Position:
    """Adds or corrects one, on that print. Staff then answer for it, so it has no doubt left."""
    _hold(actor, position.letter)
    is_new = position.pk is None
    if not is_new and not Position.objects.filter(pk=position.pk).exists():
        raise ValidationError("This position has just been deleted, so your change was not made.")
    before = {} if is_new else {name: getattr(position, name) for name in values}
    if " ".join(values["quotation"].split()) != position.quotation:
        place = place_of(values["quotation"], position.letter.text)
        if place is None:
            raise ValidationError(
                {"quotation": "The letter does not have these words. Copy them with no gap."}
            )
        position.quote(*place)
    position.print, position.section = print_, values["section"]
    position.stance, position.asks = values["stance"], " ".join(values["asks"].split())
    position.doubt, position.checked_by = "", actor
    position.save()
    detail = "" if is_new else changes.between(before, values)
    audit.record(actor, "add" if is_new else "correct", position, print_.bill.workspace_id, detail)
    return position


@transaction.atomic
def delete_position(actor: User, position: Position) -> None:
    _hold(actor, position.letter)
    audit.record(actor, "delete", position, position.letter.bill.workspace_id)
    position.delete()


@transaction.atomic
def change_letter(actor: User, letter: Letter, values: Mapping[str, Any]) -> None:
    """Takes any of `writer`, `organisation`, `senders`, `seat`, `read` and `stands_alone`."""
    _hold(actor, letter)
    before = editable(letter)
    new = {name: value for name, value in values.items() if value != before[name]}
    if letter.is_form and (fixed := new.keys() & {"writer", "senders", "stands_alone"}):
        raise ValidationError({fixed.pop(): "That belongs to each copy, and not to the form letter."})
    detail = changes.between(before, new)
    if new.get("stands_alone") and letter.form_id:
        letter.form, letter.own_words, letter.left_out = None, [], []
        new["read"] = False  # only its added words have been
    if "read" in new:
        _set_read(letter, new.pop("read"))
    for name, value in new.items():
        setattr(letter, name, value)
    if new.get("seat"):
        _check_seat(letter)
    letter.save()
    _delete_empty_forms(letter.bill)
    audit.record(actor, "change", letter, letter.bill.workspace_id, detail)


def editable(letter: Letter) -> dict[str, Any]:
    named = {
        name: getattr(letter, name) for name in ("writer", "organisation", "senders", "seat", "stands_alone")
    }
    return named | {"read": letter.progress == Letter.Progress.READ}


def _set_read(letter: Letter, read: bool) -> None:
    if letter.status != Letter.Status.READY:
        raise ValidationError({"read": "It has no text to read."})
    if letter.form_id and not letter.own_words:
        raise ValidationError({"read": "It has no words of its own. Its form letter is what is read."})
    letter.progress = Letter.Progress.READ if read else Letter.Progress.WAITING
    letter.problem = ""
    if not read:
        letter.read_in = None  # or a job that is under way would take it without having estimated it


def _check_seat(letter: Letter) -> None:
    others = list(letter.bill.letters.exclude(seat="").exclude(pk=letter.pk).values_list("seat", flat=True))
    problem = ""
    if not letter.positions.filter(doubt="").exists():
        problem = "A stakeholder is made from the letter's own positions, and it has none yet."
    elif (
        letter.writer
        and bare(letter.writer) != bare(letter.organisation)
        and _names(letter.writer, letter.seat)
    ):
        problem = "A model will speak from this seat, so name a group or a role, and not the person."
    elif bare(letter.seat) in map(bare, others):
        problem = "Another letter is seated under that name."
    elif len(others) >= MOST_SEATS:
        problem = f"At most {MOST_SEATS} letters can be seated. Unseat one first."
    if problem:
        raise ValidationError({"seat": problem})


def _names(person: str, seat: str) -> bool:
    return place_of(person, seat) is not None


@transaction.atomic
def delete_letter(actor: User, letter: Letter) -> None:
    """A form letter goes with all its copies."""
    _hold(actor, letter)
    audit.record(actor, "delete", letter, letter.bill.workspace_id)
    letters = letter.bill.letters
    _delete(letter.bill, letters.filter(pk=letter.pk) | letters.filter(form=letter))


@transaction.atomic
def delete_spreadsheet(actor: User, bill: Bill, file_name: str) -> None:
    """Deletes every comment that came from a spreadsheet of that name."""
    access.require(actor, Ability.WORK, bill.workspace_id)
    bill.hold()
    rows = bill.letters.filter(file_name=file_name).exclude(row=None)
    if not (count := rows.count()):
        raise ValidationError({"file_name": "No comments came from a spreadsheet of that name."})
    audit.record(actor, "delete comments", bill, bill.workspace_id, f"{count:,} comments")
    _delete(bill, rows)


def _delete(bill: Bill, letters: QuerySet[Letter]) -> None:
    files = list(letters.exclude(file="").values_list("file", flat=True))
    letters.delete()
    _delete_empty_forms(bill)
    transaction.on_commit(partial(_remove, files))


def _delete_empty_forms(bill: Bill) -> None:
    bill.letters.filter(is_form=True, copies=None).delete()


def _remove(files: Iterable[str]) -> None:
    for name in files:
        default_storage.delete(name)


def _hold(actor: User, letter: Letter) -> None:
    """Checks access, and locks the bill, and fetches the letter as it now is."""
    access.require(actor, Ability.WORK, letter.bill.workspace_id)
    letter.bill.hold()
    try:
        letter.refresh_from_db()
    except Letter.DoesNotExist:
        raise ValidationError("This letter has just been deleted.") from None
