import pytest
from django.urls import reverse

from apps.accounts.models import AuditEntry
from apps.deletion.actions import delete_bill
from apps.desk.models import Item, Package, Retest
from apps.exports.kinds import ExportKind
from apps.exports.models import Export
from apps.markup.models import Filing, Intake
from tests.exports.exporting import exported
from tests.markup.clerking import CUT, DAYS, FEE, LOST, MarkupPages


def delete(pages, name, row, version=None):
    return pages.client.post(reverse(name, args=[row.pk]), {"sure": version or row.version}, follow=True)


@pytest.mark.slow
def test_an_amendment_and_a_package_are_deleted_and_what_their_tests_cost_is_kept(
    office, standin, settings, tmp_path
):
    settings.MEDIA_ROOT = tmp_path
    pages = MarkupPages(office)
    pages.take_in(CUT, DAYS)
    one, two = Item.objects.all()
    package = pages.package(one, two)
    retest = pages.retest(one)
    exported(office, package, ExportKind.AMENDMENTS)

    assert "Someone changed it" in delete(pages, "item-delete", one, version=7).text
    assert "Amendment 1 is deleted" in delete(pages, "item-delete", one).text
    assert (list(package.items.all()), Filing.objects.get().item) == ([two], two)
    assert pages.client.get(reverse("calls", args=[retest.pk])).status_code == 200
    assert "Delete that package first" in delete(pages, "item-delete", two).text

    assert list(tmp_path.glob("exports/*"))
    delete(pages, "package-delete", Package.objects.get())
    assert (Package.objects.count(), Export.objects.count(), list(tmp_path.glob("exports/*"))) == (0, 0, [])
    assert (Item.objects.get(), Retest.objects.get().job.sent > 0) == (two, True)
    assert AuditEntry.objects.filter(action="delete").count() == 2


def test_deleting_a_bill_takes_its_filed_amendments_along(office):
    pages = MarkupPages(office)
    pages.take_in(CUT, DAYS, FEE.format(8), LOST)
    assert "4 filed amendments" in delete_bill(office.analyst, pages.bill)
    assert Filing.objects.count() == Intake.objects.count() == 0
