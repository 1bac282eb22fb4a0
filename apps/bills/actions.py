"""Adding a bill, and changing who sees it. Changes to its prints are in `prints.py`."""

from collections.abc import Iterable
from pathlib import PurePath
from typing import Any, NamedTuple

from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction

from apps.accounts import access, audit, changes
from apps.accounts.access import Ability
from apps.accounts.models import User, Workspace
from apps.bills import tasks
from apps.bills.files import check_file, digest_of, stored_ahead
from apps.bills.models import Bill, Print
from apps.bills.prints import check_language, read_again
from apps.journal.events import lock_all
from apps.journal.models import ACTIVE, Job, Status
from apps.reader.identity import US_STATES
from apps.text.shortening import shortened

LONGEST_POLICY = 200_000
LONGEST_QUESTION = 3_000


class UploadResult(NamedTuple):
    """The bill that an upload led to, and whether it is new."""

    bill: Bill
    new: bool  # or else the file was here already


def upload_bill(
    actor: User,
    workspace: Workspace,
    file: "File[Any]",
    *,
    title: str = "",
    private: bool = False,
    confidential: bool = False,
    question: bool = False,
    language: str = "",
    queue: bool = True,
) -> UploadResult:
    """Adds a file as a bill. Without `queue`, the caller has it read, with `tasks.await_reading`."""
    access.require(actor, Ability.WORK, workspace.pk)
    check_language(language)
    check_file(file)
    bill = Bill(
        workspace=workspace,
        kind=Bill.Kind.QUESTION if question else Bill.Kind.BILL,
        title=title or PurePath(file.name or "").stem,
        titled_by_user=bool(title),
        private=private,
        confidential=confidential,
    )
    print_ = Print(sha256=digest_of(file), wanted_language=language)
    with stored_ahead({print_: file}), transaction.atomic():
        # Or two who send one file at the same moment would each find that it is new.
        Workspace.objects.select_for_update(no_key=True).get(pk=workspace.pk)
        existing = _already_uploaded(actor, bill, print_)
        if existing is None:
            return UploadResult(_add(actor, bill, print_, file, queue), new=True)
    last = existing.latest_print()
    if last.outdated and not last.corrections and not existing.held_print():
        read_again(actor, existing, language, queue=queue)
    return UploadResult(existing, new=False)


def _already_uploaded(actor: User, bill: Bill, print_: Print) -> Bill | None:
    """A bill with the same file and the same privacy, if the actor can see one."""
    alike = Bill.visible_to(actor).filter(
        workspace=bill.workspace, kind=bill.kind, private=bill.private, confidential=bill.confidential
    )
    for other in alike.filter(prints__sha256=print_.sha256).distinct():
        last = other.latest_print()
        same = (last.sha256, last.wanted_language) == (print_.sha256, print_.wanted_language)
        if same and last.status != Print.Status.FAILED:
            return other
    return None


def type_bill(
    actor: User,
    workspace: Workspace,
    text: str,
    *,
    question: bool,
    title: str = "",
    private: bool = False,
    confidential: bool = False,
    once: bool = False,
) -> Bill:
    """Adds a short policy or an open question that was typed in.

    With `once`, the same text under the same title is the bill that it made before.
    """
    access.require(actor, Ability.WORK, workspace.pk)
    kind = Bill.Kind.QUESTION if question else Bill.Kind.POLICY
    longest = LONGEST_QUESTION if question else LONGEST_POLICY
    if not any(character.isalnum() for character in text):
        raise ValidationError({"text": "There are no words here."})
    if len(text) > longest:
        raise ValidationError(
            {"text": f"This is {len(text):,} characters long, and the limit is {longest:,}."}
        )
    title = title or shortened(" ".join(text.split()), 120)
    bill = Bill(
        workspace=workspace,
        kind=kind,
        title=title,
        titled_by_user=True,
        private=private,
        confidential=confidential,
    )
    # The byte-order mark spares the reader a guess at the encoding of a few words.
    file = ContentFile(text.encode("utf-8-sig"), f"{kind}.txt")
    print_ = Print(sha256=digest_of(file))
    with stored_ahead({print_: file}), transaction.atomic():
        Workspace.objects.select_for_update(no_key=True).get(pk=workspace.pk)
        existing = _already_uploaded(actor, bill, print_) if once else None
        if existing and existing.title == title:
            return existing
        return _add(actor, bill, print_, file, queue=True)


def add_sample(actor: User, workspace: Workspace, *, queue: bool = True) -> Bill:
    path = settings.SHIPPED_DATA / "sample" / "sample-bill.pdf"
    with path.open("rb") as content:
        return upload_bill(actor, workspace, File(content, path.name), queue=queue).bill


@transaction.atomic
def set_access(
    actor: User, bill: Bill, *, private: bool, members: Iterable[User], confidential: bool | None = None
) -> None:
    """The actor stays on the list, so that a bill is never left with nobody who can open it."""
    access.require(actor, Ability.WORK, bill.workspace_id)
    if not may_set_access(actor, bill):
        raise ValidationError("Only whoever added this bill, or an owner, can change who sees it.")
    named = {actor, *members}
    if named - set(access.members(bill.workspace_id, Ability.READ)):
        raise ValidationError({"members": "Name only members of this workspace who may read bills."})
    bill.hold()
    jobs = Job.objects.filter(bill=bill.pk)
    lock_all(jobs)
    if confidential and jobs.filter(confidential=False, status__in=(*ACTIVE, Status.PAUSED)).exists():
        problem = "Work on this bill is under way or paused. Let it finish, or cancel it, first."
        raise ValidationError({"confidential": problem})
    before = {"private": bill.private, "confidential": bill.confidential}
    were_named = set(bill.members.all())
    bill.private = private
    if confidential is not None:
        bill.confidential = confidential
    bill.save(update_fields=["private", "confidential"])
    bill.members.set(named)
    jobs.update(confidential=bill.confidential)
    if detail := changes.between(before, {"private": private, "confidential": bill.confidential}):
        audit.record(actor, "set access", bill, bill.workspace_id, detail)
    for user in named ^ were_named:
        verb = "give access" if user in named else "take access"
        audit.record(actor, verb, bill, bill.workspace_id, person=user)


@transaction.atomic
def correct_identity(actor: User, bill: Bill, place: str, number: str) -> None:
    """What agrees with the print is not stored, so that a later print can still change it."""
    access.require(actor, Ability.WORK, bill.workspace_id)
    read = (bill.ready_print() or bill.latest_print()).identity
    place = next((state for state in US_STATES if state.casefold() == place.casefold()), place)
    bill.place = "" if place == read.place else place
    bill.number = "" if number == read.number else number
    bill.save(update_fields=["place", "number"])
    audit.record(actor, "set place and number", bill, bill.workspace_id)


@transaction.atomic
def rename_bill(actor: User, bill: Bill, title: str) -> None:
    """Its prints take the title too, as exports print theirs. A run keeps the one that its personas saw."""
    access.require(actor, Ability.WORK, bill.workspace_id)
    bill.hold()
    bill.title = title
    bill.titled_by_user = True
    bill.save(update_fields=["title", "titled_by_user"])
    bill.prints.update(title=title)
    audit.record(actor, "rename", bill, bill.workspace_id)


def may_set_access(user: User, bill: Bill) -> bool:
    needed = Ability.WORK if bill.added_by_id == user.pk else Ability.MANAGE
    return access.can(user, needed, bill.workspace_id)


def require_access_setter(user: User, bill: Bill) -> None:
    if not may_set_access(user, bill):
        raise PermissionDenied("Only whoever added this bill, or an owner, can change who sees it.")


def _add(actor: User, bill: Bill, print_: Print, file: "File[Any]", queue: bool) -> Bill:
    print_.bill = bill
    print_.file_name = (file.name or "")[:255]
    bill.added_by = actor
    bill.save()
    bill.members.add(actor)
    print_.save()
    audit.record(actor, "add", bill, bill.workspace_id)
    if queue:
        tasks.PRINT_READING.enqueue(print_)
    return bill
