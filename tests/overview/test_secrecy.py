"""The side doors by which a private bill could show."""

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse

from apps.accounts.members import set_role
from apps.accounts.models import Role
from apps.bills.actions import set_access
from apps.bills.models import Bill
from apps.deletion import actions
from apps.deletion.inventory import inventory_of
from apps.evidence.actions import add_collection, add_documents, remove_document
from apps.evidence.models import Document, FrozenHoldings
from apps.evidence.tasks import read_document
from tests.experiments.test_experiments import start

TEXT = b"SEC. 1. FEES.\n(a) The fee for a permit shall be $5 a year.\n"


def test_someone_let_in_again_gets_back_only_what_nobody_else_could_open(office):
    owner, viewer = office.member(Role.OWNER), office.member(Role.VIEWER)
    shared, own = office.bill(TEXT, private=True), office.bill(TEXT + b"(b) More.", private=True)
    set_access(office.analyst, shared, private=True, members=[viewer, owner])
    for user, role in ((viewer, Role.VIEWER), (office.analyst, Role.ANALYST)):
        set_role(owner, user.memberships.get(), None)
        office.member(role)
    assert [list(Bill.visible_to(user)) for user in (viewer, office.analyst, owner)] == [[], [own], [shared]]


def test_an_open_bill_does_not_show_its_experiment_with_a_private_one(office, standin, client):
    experiment, owner = start(office, count=2), office.member(Role.OWNER)
    shown, hidden = Bill.objects.order_by("created")
    set_access(office.analyst, hidden, private=True, members=[])
    for user, sees in ((office.analyst, True), (owner, False)):
        client.force_login(user)
        assert (
            str(experiment.pk) in client.get(shown.prints.get().runs.first().get_absolute_url()).text
        ) == sees
        assert ("1 experiment" in inventory_of(shown, user).contents) == sees


@pytest.mark.slow
def test_a_withdrawn_document_goes_with_the_last_run_that_was_given_it(office, standin):
    notes = add_collection(office.analyst, office.workspace, "Notes")
    file = ContentFile(b"The fee for permits raised much money last year.", "ที่ได้" * 40 + ".txt")
    (document,) = add_documents(office.analyst, notes, [file], {}, queue=False)
    read_document(str(document.pk))
    bills = [office.bill(TEXT + bytes([ending]), private=True) for ending in b"ab"]
    for bill in bills:
        office.start(bill, settings={"collections": "notes"})
    remove_document(office.analyst, document)
    for bill, left in zip(bills, (1, 0), strict=True):
        actions.delete_bill(office.analyst, bill)
        assert Document.objects.count() == FrozenHoldings.objects.count() == left
    assert not document.file.storage.exists(document.file.name)


def test_browsers_and_proxies_are_told_to_keep_no_copy(office, client):
    bill = office.bill(TEXT, private=True)
    client.force_login(office.analyst)
    for path in (
        bill.get_absolute_url(),
        reverse("print-file", args=[bill.prints.get().pk]),
        "/api/v1/bills/",
    ):
        assert {"private", "no-store"} <= set(client.get(path)["Cache-Control"].split(", "))
