"""Ordering an export, waiting for it, and handing it out."""

import time
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction

from apps.accounts import access, audit
from apps.accounts.access import Ability
from apps.accounts.models import User
from apps.accuracy.card import AccuracyCard
from apps.bills.models import Bill
from apps.desk.models import Package
from apps.exports import tasks
from apps.exports.kinds import ExportKind
from apps.exports.making import exportable
from apps.exports.models import Export
from apps.render.pdf import LONGEST_SECONDS, render_pdf
from apps.runs.models import Run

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
        if Export.objects.filter(issued_by=actor, status=Export.Status.WAITING).count() >= MOST_WAITING:
            raise ValidationError(
                f"You have {MOST_WAITING} exports waiting, which is the limit. Let them finish."
            )
        export = subject.exports.create(**order, bill=bill, issued_by=actor, site=site or settings.SITE_URL)
        audit.record(actor, "export", export, bill.workspace_id)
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
