import hashlib
from collections.abc import Iterable
from pathlib import PurePath
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction
from django.utils.text import Truncator

from apps.accounts import access, audit
from apps.accounts.access import Ability
from apps.accounts.models import User, Workspace
from apps.bills import tasks
from apps.bills.models import Bill, Print

LARGEST_FILE = 200 * 1024 * 1024
LONGEST_POLICY = 200_000
LONGEST_QUESTION = 3_000


def upload_bill(
    actor: User,
    workspace: Workspace,
    file: "File[Any]",
    *,
    title: str = "",
    private: bool = False,
    question: bool = False,
    queue: bool = True,
) -> Bill:
    """Without `queue`, the caller reads the print itself."""
    access.require(actor, Ability.WORK, workspace.pk)
    if not file.size:
        raise ValidationError({"file": "This file is empty."})
    if file.size > LARGEST_FILE:
        raise ValidationError({"file": too_large(file.size)})
    file.name = (
        (file.name or "Untitled").encode(errors="replace").decode()
    )  # a disk takes names that are no text
    bill = Bill(
        workspace=workspace,
        kind=Bill.Kind.QUESTION if question else Bill.Kind.BILL,
        title=title or PurePath(file.name).stem,
        titled_by_user=bool(title),
        private=private,
    )
    return _add(actor, bill, file, queue)


def too_large(size: int) -> str:
    return f"This file is {size / 2**20:,.0f} MB, and the limit is {LARGEST_FILE // 2**20} MB."


def type_bill(
    actor: User, workspace: Workspace, text: str, *, question: bool, title: str = "", private: bool = False
) -> Bill:
    access.require(actor, Ability.WORK, workspace.pk)
    kind, longest = (Bill.Kind.QUESTION, LONGEST_QUESTION) if question else (Bill.Kind.POLICY, LONGEST_POLICY)
    if not any(character.isalnum() for character in text):
        raise ValidationError({"text": "There are no words here."})
    if len(text) > longest:
        raise ValidationError(
            {"text": f"This is {len(text):,} characters long, and the limit is {longest:,}."}
        )
    title = title or Truncator(" ".join(text.split())).chars(120)
    bill = Bill(workspace=workspace, kind=kind, title=title, titled_by_user=True, private=private)
    # The byte-order mark spares the reader a guess at the encoding of a few words.
    return _add(actor, bill, ContentFile(text.encode("utf-8-sig"), f"{kind}.txt"), queue=True)


def add_sample(actor: User, workspace: Workspace) -> Bill:
    path = settings.SHIPPED_DATA / "sample" / "sample-bill.pdf"
    with path.open("rb") as content:
        return upload_bill(actor, workspace, File(content, path.name))


@transaction.atomic
def set_access(actor: User, bill: Bill, *, private: bool, members: Iterable[User]) -> None:
    """The actor stays on the list, so that a bill is never left with nobody who can open it."""
    access.require(actor, Ability.WORK, bill.workspace_id)
    if not may_set_access(actor, bill):
        raise ValidationError("Only whoever added this bill, or an owner, can change who sees it.")
    named = {actor, *members}
    if named - set(access.members(bill.workspace_id, Ability.READ)):
        raise ValidationError({"members": "Name only members of this workspace who may read bills."})
    bill.private = private
    bill.save(update_fields=["private"])
    bill.members.set(named)
    audit.record(actor, "set access", bill, bill.workspace_id)


def may_set_access(user: User, bill: Bill) -> bool:
    needed = Ability.WORK if bill.added_by_id == user.pk else Ability.MANAGE
    return access.can(user, needed, bill.workspace_id)


def _add(actor: User, bill: Bill, file: "File[Any]", queue: bool) -> Bill:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    print_ = Print(bill=bill, file_name=(file.name or "")[:255], sha256=digest.hexdigest())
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
