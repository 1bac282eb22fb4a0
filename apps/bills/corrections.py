"""Each change that staff make when they check a reading. A correction makes a new print of the same file."""

from dataclasses import replace

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from apps.accounts import access, audit
from apps.accounts.access import Ability
from apps.accounts.models import User
from apps.bills import tasks
from apps.bills.checking import CORRECTIONS, DOUBTS, RIVAL, Correction, raised
from apps.bills.correction_forms import CorrectionForm
from apps.bills.models import Bill, Print, StoredSection
from apps.bills.prints import locked, make_current, settled_print
from apps.reader.corrections import CorrectionError
from apps.reader.corrections.doubts import doubts_left, new_doubts

MOST_CORRECTIONS = 300  # to one reading, since each is stored whole


class StaleReadingError(ValidationError):
    """A change was asked for from the page of a reading that is no longer the current one."""

    status_code = 409  # in the API


def require_settled(print_: Print) -> None:
    """The site's pages call this before they start a run. Commands and the API go on, and report doubts."""
    if print_.open_doubts:
        raise ValidationError(
            f"Plenum has doubts about how it read {print_}. Check the reading, from the bill's page, first."
        )


@transaction.atomic
def settle_doubt(actor: User, print_: Print, number: int, *, settled: bool = True) -> None:
    """Records that the reading is right in spite of a doubt, counted from 1, or takes that back."""
    access.require(actor, Ability.WORK, print_.bill.workspace_id)
    print_.bill.hold()
    print_.refresh_from_db(fields=["stored_doubts"])
    doubts = print_.doubts
    if not 1 <= number <= len(doubts):
        raise ValidationError({"doubt": "This reading has no such doubt."})
    if bool(doubts[number - 1].settled_by) == settled:
        return
    by, at = (str(actor), timezone.now()) if settled else ("", None)
    doubts[number - 1] = replace(doubts[number - 1], settled_by=by, settled_at=at)
    verb = "settle doubt" if settled else "reopen doubt"
    audit.record(actor, verb, print_, print_.bill.workspace_id, f"doubt {number}")
    print_.stored_doubts = DOUBTS.dump_python(doubts, mode="json")
    print_.save(update_fields=["stored_doubts"])


def correct_reading(actor: User, print_: Print, form: CorrectionForm) -> Print:
    """Returns the corrected print, which is now the current one. The form must be valid."""
    access.require(actor, Ability.WORK, print_.bill.workspace_id)
    if len(print_.corrections) >= MOST_CORRECTIONS:
        raise ValidationError(
            f"A reading takes at most {MOST_CORRECTIONS} corrections. Upload a cleaner copy of the file."
        )
    # The work is done first, and not while other writers wait.
    old = print_.read_sections()
    try:
        new, text = form.carry_out(old)
    except CorrectionError as error:
        raise ValidationError(str(error)) from None
    correction = Correction(form.cleaned_data["action"], text, str(actor), timezone.now())
    corrected = Print.objects.get(pk=print_.pk)
    corrected.pk, corrected.based_on, corrected.match = Print().pk, print_, None
    corrected.stored_corrections = CORRECTIONS.dump_python([*print_.corrections, correction], mode="json")
    rows = [StoredSection.of(corrected, position, section) for position, section in enumerate(new)]
    with transaction.atomic():
        bill = locked(print_.bill)
        if repeated := _just_made(bill, print_, correction):
            return repeated
        print_ = _still_current(bill, print_)
        doubts = [*doubts_left(print_.doubts, old, new), *map(raised, new_doubts(print_.doubts, old, new))]
        corrected.stored_doubts = DOUBTS.dump_python(doubts, mode="json")
        corrected.save(force_insert=True)
        StoredSection.objects.bulk_create(rows)
        make_current(corrected)
        audit.record(actor, "correct reading", corrected, bill.workspace_id, correction.action)
    return corrected


@transaction.atomic
def choose_rival(actor: User, print_: Print, numbering: str, *, queue: bool = True) -> Print:
    """Has the file read again in the other way. Returns the new print, which is yet to be read."""
    access.require(actor, Ability.WORK, print_.bill.workspace_id)
    rival = next((each for each in print_.rivals if each.numbering == numbering), None)
    if rival is None:
        raise ValidationError({"numbering": "This print has no such other reading."})
    correction = Correction(RIVAL, f"Chose another reading. {rival.description}", str(actor), timezone.now())
    bill = locked(print_.bill)
    if repeated := _just_made(bill, print_, correction):
        return repeated
    print_ = _still_current(bill, print_)
    chosen = bill.prints.create(
        file=print_.file.name,
        file_name=print_.file_name,
        sha256=print_.sha256,
        wanted_language=print_.wanted_language,
        wanted_numbering=numbering,
        based_on=print_,
        stored_corrections=CORRECTIONS.dump_python([correction], mode="json"),
    )
    audit.record(actor, "correct reading", chosen, bill.workspace_id, RIVAL)
    if queue:
        tasks.PRINT_READING.enqueue(chosen)
    return chosen


@transaction.atomic
def undo_correction(actor: User, print_: Print) -> Print:
    """Returns the reading that stands again. The undone one is kept, for any runs that cite it."""
    access.require(actor, Ability.WORK, print_.bill.workspace_id)
    print_ = _still_current(locked(print_.bill), print_)
    if print_.based_on is None:
        raise ValidationError("Nobody has corrected this reading, so there is nothing to undo.")
    print_.standing = Print.Standing.WITHDRAWN
    print_.save(update_fields=["standing"])
    make_current(print_.based_on)
    audit.record(actor, "undo correction", print_, print_.bill.workspace_id)
    return print_.based_on


def _still_current(bill: Bill, print_: Print) -> Print:
    current = settled_print(bill)
    if current != print_:
        raise StaleReadingError(
            "The reading has changed since you opened that page, so nothing was done. Look at it again."
        )
    if current.status != Print.Status.READY:
        raise ValidationError(f"{current} could not be read, so it has no reading to correct.")
    return current


def _just_made(bill: Bill, print_: Print, correction: Correction) -> Print | None:
    """The current print, if this very request has made it already, as when a button is pressed twice."""
    latest = bill.latest_print()
    last = latest.corrections[-1:] if latest.based_on_id == print_.pk else []
    return latest if last and (last[0].text, last[0].by) == (correction.text, correction.by) else None
