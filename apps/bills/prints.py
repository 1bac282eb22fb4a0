"""Each change to which print of a bill is the current one."""

from pathlib import PurePath
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.utils import timezone

from apps.accounts import access, audit
from apps.accounts.access import Ability
from apps.accounts.models import User
from apps.bills import tasks
from apps.bills.files import check_file, digest_of, stored_ahead
from apps.bills.models import Bill, Print
from apps.reader.languages import NAMES


def add_reprint(actor: User, bill: Bill, file: "File[Any]", *, queue: bool = True) -> Print:
    """Once it is read, it becomes the current print or, if little of it matches, is held."""
    access.require(actor, Ability.WORK, bill.workspace_id)
    if bill.kind == Bill.Kind.QUESTION:
        raise ValidationError("An open question has no prints. Type it anew.")
    check_file(file)
    print_ = Print(bill=bill, file_name=(file.name or "")[:255], sha256=digest_of(file))
    with stored_ahead({print_: file}), transaction.atomic():
        last = settled_print(locked(bill))
        if print_.sha256 == last.sha256:
            raise ValidationError({"file": "This file is the same as the current print."})
        print_.wanted_language = last.wanted_language
        print_.current_since = timezone.now()
        print_.save()
        audit.record(actor, "add reprint", print_, bill.workspace_id)
        if queue:
            tasks.PRINT_READING.enqueue(print_)
    return print_


@transaction.atomic
def read_again(actor: User, bill: Bill, language: str, *, queue: bool = True) -> None:
    """Reads the same file as a new print, so that earlier runs keep the reading that they cite.

    Corrections are not made again. The new print has a doubt that lists them, and can be undone.
    """
    access.require(actor, Ability.WORK, bill.workspace_id)
    check_language(language)
    bill = locked(bill)
    if bill.latest_print().status == Print.Status.READING:
        return
    last = settled_print(bill)
    audit.record(actor, "read again", bill, bill.workspace_id)
    for reading in last.readings():
        asked_for = language in (reading.language, reading.wanted_language)
        if asked_for and reading.translates(last) and not reading.outdated:
            make_current(reading)
            return
    same = {"file": last.file.name, "file_name": last.file_name, "sha256": last.sha256}
    print_ = Print(bill=bill, **same, wanted_language=language)
    if last.corrections and language in (last.language, last.wanted_language):
        print_.wanted_numbering, print_.based_on = last.wanted_numbering, last
    print_.save()
    if queue:
        tasks.PRINT_READING.enqueue(print_)


@transaction.atomic
def confirm_print(actor: User, print_: Print) -> None:
    """Staff vouch that a held print is this bill's."""
    print_ = _held(actor, print_)
    print_.standing = Print.Standing.ACCEPTED
    print_.save(update_fields=["standing"])
    make_current(print_)
    audit.record(actor, "confirm print", print_, print_.bill.workspace_id)


@transaction.atomic
def discard_print(actor: User, print_: Print) -> None:
    """Nothing can cite a print that is held or could not be read, so it is deleted with its file."""
    access.require(actor, Ability.WORK, print_.bill.workspace_id)
    bill = locked(print_.bill)
    failed = bill.prints.filter(pk=print_.pk, status=Print.Status.FAILED).exists()
    if not (failed and bill.ready_print()):
        print_ = _held(actor, print_)
    audit.record(actor, "discard print", print_, print_.bill.workspace_id)
    storage, name = print_.file.storage, print_.file.name
    print_.delete()
    if not bill.prints.filter(file=name).exists():  # a second reading shares its file with the first
        transaction.on_commit(lambda: storage.delete(name or ""))


@transaction.atomic
def withdraw_print(actor: User, print_: Print) -> Print:
    """Returns the print that stands again. The withdrawn one is kept, for the runs that cite it."""
    access.require(actor, Ability.WORK, print_.bill.workspace_id)
    if print_ != settled_print(locked(print_.bill)):
        raise ValidationError(f"{print_} is not the current print, so it cannot be withdrawn.")
    restored = print_.replaced()
    if restored is None:
        raise ValidationError("This is the bill's only print. Upload another, or delete the bill.")
    print_.readings().update(standing=Print.Standing.WITHDRAWN)
    make_current(restored)
    audit.record(actor, "withdraw print", print_, print_.bill.workspace_id)
    return restored


def check_language(code: str) -> None:
    if code and code not in NAMES:
        raise ValidationError(
            {"language": f"There is no language “{code[:20]}”. There are: {', '.join(NAMES)}."}
        )


def locked(bill: Bill) -> Bill:
    """Fetched anew, since prints that were fetched before the lock may have changed."""
    bill.hold()
    return Bill.objects.get(pk=bill.pk)


def settled_print(bill: Bill) -> Print:
    """The current print. One change is made at a time, so that each is compared with what it replaces."""
    last = bill.latest_print()
    if last.status == Print.Status.READING:
        raise ValidationError(f"{last} is still being read. Try again once it is ready.")
    if held := bill.held_print():
        raise ValidationError(f"{held} is held, as little of it matches. Confirm or discard it first.")
    return last


def _held(actor: User, print_: Print) -> Print:
    access.require(actor, Ability.WORK, print_.bill.workspace_id)
    held = locked(print_.bill).held_print()
    if held is None or held != print_:
        raise ValidationError(f"{print_} is not waiting to be confirmed or discarded.")
    return held


def make_current(print_: Print) -> None:
    if not print_.title:  # it was stored before prints kept their titles, so its file is read for one
        earlier = print_.earlier()
        print_.title = earlier.title if earlier and earlier.title else PurePath(print_.file_name).stem
        tasks.enqueue_title_reading(print_)
    print_.current_since = timezone.now()
    print_.save(update_fields=["title", "current_since"])
    tasks.announce(print_)
