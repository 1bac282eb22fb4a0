import hashlib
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
from apps.bills.models import Bill, Print
from apps.bills.reading.languages import NAMES
from apps.bills.reading.limits import LARGEST_FILE, too_large
from apps.formats.titles import shortened
from apps.journal.events import lock_all
from apps.journal.models import ACTIVE, Job, Status

LONGEST_POLICY = 200_000
LONGEST_QUESTION = 3_000


class Upload(NamedTuple):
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
) -> Upload:
    """Without `queue`, the caller reads the print itself."""
    access.require(actor, Ability.WORK, workspace.pk)
    _check_language(language)
    check_file(file)
    bill = Bill(
        workspace=workspace,
        kind=Bill.Kind.QUESTION if question else Bill.Kind.BILL,
        title=title or PurePath(file.name or "").stem,
        titled_by_user=bool(title),
        private=private,
        confidential=confidential,
    )
    digest = digest_of(file)
    if twin := _twin(actor, bill, digest, language, queue):
        return Upload(twin, new=False)
    return Upload(_add(actor, bill, Print(sha256=digest, wanted_language=language), file, queue), new=True)


@transaction.atomic
def read_again(actor: User, bill: Bill, language: str, *, queue: bool = True) -> None:
    """As a new print of the same file, so that earlier runs keep the reading they cite."""
    access.require(actor, Ability.WORK, bill.workspace_id)
    _check_language(language)
    bill.hold()
    last = Bill.objects.get(pk=bill.pk).latest_print()  # not one fetched before the lock
    if last.status != Print.Status.READING:
        same = {"file": last.file.name, "file_name": last.file_name, "sha256": last.sha256}
        print_ = bill.prints.create(**same, wanted_language=language)
        audit.record(actor, "read again", bill, bill.workspace_id)
        if queue:
            tasks.hint(print_)


def add_reprint(actor: User, bill: Bill, file: "File[Any]", *, queue: bool = True) -> Print:
    access.require(actor, Ability.WORK, bill.workspace_id)
    if bill.kind == Bill.Kind.QUESTION:
        raise ValidationError("An open question has no prints. Type it anew.")
    check_file(file)
    last = bill.latest_print()
    if last.status == Print.Status.READING:
        raise ValidationError(f"{last.file_name} is still being read. Try again once it is ready.")
    print_ = Print(
        bill=bill,
        file_name=(file.name or "")[:255],
        sha256=digest_of(file),
        wanted_language=last.wanted_language,
    )
    if print_.sha256 == last.sha256:
        raise ValidationError({"file": "This file is the same as the current print."})
    print_.file.save("print", file, save=False)
    with transaction.atomic():
        print_.save()
        audit.record(actor, "add reprint", print_, bill.workspace_id)
        if queue:
            tasks.hint(print_)
    return print_


def check_file(file: "File[Any]") -> None:
    if not file.size:
        raise ValidationError({"file": "This file is empty."})
    if file.size > LARGEST_FILE:
        raise ValidationError({"file": too_large(file.size)})
    file.name = (
        (file.name or "Untitled").encode(errors="replace").decode()
    )  # a disk takes names that are no text


def _check_language(code: str) -> None:
    if code and code not in NAMES:
        raise ValidationError(
            {"language": f"There is no language “{code[:20]}”. There are: {', '.join(NAMES)}."}
        )


def _twin(actor: User, bill: Bill, digest: str, language: str, queue: bool) -> Bill | None:
    """The same file, if the actor can see it already and it is for the same eyes."""
    alike = Bill.visible_to(actor).filter(
        workspace=bill.workspace, kind=bill.kind, private=bill.private, confidential=bill.confidential
    )
    for other in alike.filter(prints__sha256=digest).distinct():
        last = other.latest_print()
        usable = last.status == Print.Status.READY or (queue and last.status == Print.Status.READING)
        if usable and last.sha256 == digest and last.wanted_language == language:
            if last.outdated:
                read_again(actor, other, language, queue=queue)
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
) -> Bill:
    access.require(actor, Ability.WORK, workspace.pk)
    kind, longest = (Bill.Kind.QUESTION, LONGEST_QUESTION) if question else (Bill.Kind.POLICY, LONGEST_POLICY)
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
    return _add(actor, bill, Print(sha256=digest_of(file)), file, queue=True)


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
    lock_all(jobs := Job.objects.filter(bill=bill.pk))
    if confidential and jobs.filter(confidential=False, status__in=(*ACTIVE, Status.PAUSED)).exists():
        problem = "Work on this bill is under way or paused. Let it finish, or cancel it, first."
        raise ValidationError({"confidential": problem})
    before, were_named = {"private": bill.private, "confidential": bill.confidential}, set(bill.members.all())
    bill.private, bill.confidential = private, bill.confidential if confidential is None else confidential
    bill.save(update_fields=["private", "confidential"])
    bill.members.set(named)
    jobs.update(confidential=bill.confidential)
    if detail := changes.between(before, {"private": private, "confidential": bill.confidential}):
        audit.record(actor, "set access", bill, bill.workspace_id, detail)
    for user in named ^ were_named:
        verb = "give access" if user in named else "take access"
        audit.record(actor, verb, bill, bill.workspace_id, person=user)


def may_set_access(user: User, bill: Bill) -> bool:
    needed = Ability.WORK if bill.added_by_id == user.pk else Ability.MANAGE
    return access.can(user, needed, bill.workspace_id)


def require_access_setter(user: User, bill: Bill) -> None:
    if not may_set_access(user, bill):
        raise PermissionDenied("Only whoever added this bill, or an owner, can change who sees it.")


def digest_of(file: "File[Any]") -> str:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    return digest.hexdigest()


def _add(actor: User, bill: Bill, print_: Print, file: "File[Any]", queue: bool) -> Bill:
    print_.bill, print_.file_name = bill, (file.name or "")[:255]
    # Written before the transaction, which would hold up every other writer meanwhile.
    print_.file.save("print", file, save=False)
    with transaction.atomic():
        bill.added_by = actor
        bill.save()
        bill.members.add(actor)
        print_.save()
        audit.record(actor, "add", bill, bill.workspace_id)
        if queue:
            tasks.hint(print_)
    return bill
