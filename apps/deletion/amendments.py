"""Deletes one amendment, or one package. The tests that were paid for are kept, with their cost."""

from functools import partial

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F, QuerySet

from apps.accounts import access, audit
from apps.accounts.access import Ability
from apps.accounts.models import User
from apps.bills.models import Bill
from apps.desk.actions import StaleVersionError
from apps.desk.models import Item, Package, Retest
from apps.journal.actions import cancel_job
from apps.markup.models import Filing


@transaction.atomic
def delete_item(actor: User, item: Item, version: int | None = None) -> None:
    """With its history. It leaves its packages and the markup. Given a `version`, no other is deleted."""
    _begin(actor, item.bill, Item.objects.filter(pk=item.pk), version)
    for package in item.packages.all():
        if package.items.count() == 1:
            raise ValidationError(f"It is all that is in “{package}”. Delete that package first.")
    item.packages.update(version=F("version") + 1)
    _let_go(actor, item.retests.all())
    audit.record(actor, "delete", item, item.bill.workspace_id)
    Item.objects.filter(pk=item.pk).delete()


@transaction.atomic
def delete_package(actor: User, package: Package, version: int | None = None) -> None:
    """With its exports. Its amendments stay on the desk."""
    _begin(actor, package.bill, Package.objects.filter(pk=package.pk), version)
    _let_go(actor, package.retests.all())
    files = set(package.exports.values_list("file", flat=True)) - {""}
    package.exports.all().delete()
    audit.record(actor, "delete", package, package.bill.workspace_id)
    Package.objects.filter(pk=package.pk).delete()
    for name in files:
        transaction.on_commit(partial(default_storage.delete, name))


@transaction.atomic
def delete_filing(actor: User, filing: Filing, version: int | None = None) -> None:
    """A member's amendment goes from the desk too. One of the office's own only leaves the markup."""
    _begin(actor, filing.bill, Filing.objects.filter(pk=filing.pk), version)
    filing.refresh_from_db()
    audit.record(actor, "delete", filing, filing.bill.workspace_id)
    if filing.item and not filing.is_ours:
        delete_item(actor, filing.item)
    Filing.objects.filter(pk=filing.pk).delete()


def _begin(
    actor: User, bill: Bill, row: QuerySet[Item] | QuerySet[Package] | QuerySet[Filing], version: int | None
) -> None:
    access.require(actor, Ability.WORK, bill.workspace_id)
    bill.hold()
    if not (row if version is None else row.filter(version=version)).exists():
        raise StaleVersionError("Someone changed it after you last saw it, so it was not deleted.")


def _let_go(actor: User, retests: QuerySet[Retest]) -> None:
    for retest in retests.select_related("job"):
        if retest.job.can_cancel:
            cancel_job(actor, retest.job)
    retests.update(item=None, package=None)
