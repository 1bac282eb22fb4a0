"""Ordering an export, waiting for it, and handing it out."""

import time
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from apps.accounts import access, audit
from apps.accounts.access import Ability
from apps.accounts.models import User
from apps.accuracy.card import AccuracyCard
from apps.bills.models import Bill, Print
from apps.desk.models import Package
from apps.exports import tasks
from apps.exports.comparative_print import law_digest
from apps.exports.kinds import COMPARISONS, ExportKind
from apps.exports.making import exportable
from apps.exports.models import Export
from apps.render.pdf import LONGEST_SECONDS, render_pdf
from apps.runs.models import Run
from apps.runs.work import style_of

MOST_WAITING = 20  # for one person
WAIT_FOR_A_WORKER = 1.5  # seconds to wait for a worker, before making the file in this process


def bill_of(subject: Run | Package) -> Bill:
    return subject.print.bill if isinstance(subject, Run) else subject.bill


def order_export(
    actor: User,
    subject: Run | Package,
    kind: ExportKind,
    paper: str = "",
    site: str = "",
    *,
    queue: bool = True,
) -> Export:
    """Orders a file, or returns an earlier one that would come out the same.

    A run never changes, so its export is reused until there is a reprint, a new accuracy card or an edit.
    """
    bill = bill_of(subject)
    access.require(actor, Ability.READ, bill.workspace_id)
    contents = exportable(subject)
    style = contents.bundle.style
    order: dict[str, Any] = {"kind": kind, "paper": paper or style.paper, "chamber": style.name}
    order |= {"print": contents.bundle.print, "content": contents.digest(kind)}
    order["card"] = AccuracyCard.of(subject.job).digest if isinstance(subject, Run) else ""
    with transaction.atomic():
        bill.hold()
        alike = subject.exports.filter(**order).exclude(status=Export.Status.FAILED)
        alike = alike.filter(issued__gt=bill.latest_print().current_since)
        if isinstance(subject, Package):  # it can change, so only an export that is not yet begun will do
            alike = alike.filter(attempts=0)
        if same := alike.last():
            return same
        export = Export(**order, bill=bill, issued_by=actor, site=site or settings.SITE_URL)
        export.run, export.package = (subject, None) if isinstance(subject, Run) else (None, subject)
        return _ordered(export, queue)


def order_comparative_print(
    actor: User, print_: Print, kind: ExportKind, paper: str = "", *, queue: bool = True
) -> Export:
    """Of the bill as printed. An earlier one is returned until the law on hand changes."""
    bill = print_.bill
    access.require(actor, Ability.READ, bill.workspace_id)
    if kind not in COMPARISONS:
        raise ValidationError(
            {"kind": "Only a comparative print is made of a print. Name a run or a package."}
        )
    if print_.status != Print.Status.READY:
        raise ValidationError("This print has not been read.")
    style = style_of(print_)
    order: dict[str, Any] = {"kind": kind, "paper": paper or style.paper, "content": law_digest(print_)}
    with transaction.atomic():
        bill.hold()
        if same := exports_of(print_).filter(**order).exclude(status=Export.Status.FAILED).last():
            return same
        return _ordered(Export(**order, bill=bill, print=print_, chamber=style.name, issued_by=actor), queue)


def exports_of(print_: Print) -> QuerySet[Export]:
    return Export.objects.filter(print=print_, run=None, package=None)


def _ordered(export: Export, queue: bool) -> Export:
    actor = export.issued_by
    if Export.objects.filter(issued_by=actor, status=Export.Status.WAITING).count() >= MOST_WAITING:
        raise ValidationError(
            f"You have {MOST_WAITING} exports waiting, which is the limit. Let them finish."
        )
    export.save(force_insert=True)
    audit.record(actor, "export", export, export.bill.workspace_id)
    if queue:
        tasks.EXPORT_MAKING.enqueue(export)
    return export


def wait_until_made(export: Export) -> Export:
    """For a caller who wants the file now. If no worker takes it up, it is made from here."""
    began = time.monotonic()
    while export.status == Export.Status.WAITING and time.monotonic() - began < LONGEST_SECONDS:
        if time.monotonic() - began > WAIT_FOR_A_WORKER:
            tasks.make_export(str(export.pk), render_pdf)
        time.sleep(0.1)
        export.refresh_from_db()
    return export


def hand_out(actor: User, export: Export) -> Export:
    """Checks that the file is ready, and logs the download."""
    if export.status != Export.Status.READY:
        raise ValidationError(export.error or "This export is still being made. Try again shortly.")
    audit.record(actor, "download", export, export.bill.workspace_id)
    return export
