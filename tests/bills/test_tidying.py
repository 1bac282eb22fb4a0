"""Renaming a bill, clearing away failed uploads, and forms that are sent twice."""

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse

from apps.accounts.models import Role
from apps.bills import prints
from apps.bills.models import Bill, Print

TEXT = b"Section 1. Buses.\nBuses shall be free at night.\n\nSection 2. Trams.\nTrams shall run all day.\n"


@pytest.fixture
def analyst(office, client):
    client.force_login(office.analyst)
    return client


def reprinted(office, bill, status):
    added = prints.add_reprint(office.analyst, bill, ContentFile(TEXT + b"More.", "new.txt"), queue=False)
    Print.objects.filter(pk=added.pk).update(status=status, title="As printed")
    return added


def test_a_new_title_outlasts_the_withdrawal_of_a_print(office, analyst):
    bill = office.bill(TEXT)
    second = reprinted(office, bill, Print.Status.READY)
    analyst.post(reverse("bill-rename", args=[bill.pk]), {"title": "Chair's mark"})
    standing = prints.withdraw_print(office.analyst, second)
    assert (Bill.objects.get().title, standing.title) == ("Chair's mark",) * 2
    api, path = office.api(), f"/api/v1/bills/{bill.pk}/"
    assert api.patch(path, {"title": " "}).status_code == 400
    assert api.patch(path, {"title": "Buses"}).json()["title"] == "Buses"


def test_a_failed_upload_is_told_to_its_sender_and_removed_with_one_press(office, analyst):
    good, bad = office.bill(TEXT), office.bill(b"%PDF-1.4 and no more", "broken.pdf")
    home = analyst.get(office.workspace.get_absolute_url())
    assert (list(home.context["bills"]), list(home.context["failed"])) == ([good], [bad])
    failed_reprint = reprinted(office, good, Print.Status.FAILED)
    analyst.post(reverse("print-discard", args=[failed_reprint.pk]))
    for bill in (good, bad):
        analyst.post(reverse("upload-remove", args=[bill.pk]))
    assert [each.bill for each in Print.objects.all()] == [good]


def test_a_form_that_is_sent_twice_makes_one_thing(office, analyst):
    bill = office.bill(TEXT)
    print_ = bill.latest_print()
    section = print_.read_sections()[-1]
    amend = reverse("amend", args=[print_.pk, section.key], query={"at": section.passages[-1].id})
    change = {"kind": "reword", "text": "Trams shall run all night."}
    assert len({analyst.post(amend, change).url for _ in range(2)}) == 1
    assert "edit it on the desk" in analyst.post(amend, change | {"statement": "Later trams."}).text
    package = {"name": "Ours", "items": [bill.items.get().pk], "version": 1}
    typed = {"kind": "policy", "text": "Ferries shall be free."}
    for path, given in (
        (reverse("package-new", args=[bill.pk]), package),
        (reverse("type", args=["office"]), typed),
    ):
        assert len({analyst.post(path, given).url for _ in range(2)}) == 1

    analyst.force_login(office.member(Role.OWNER))
    people, guest = reverse("people", args=["office"]), {"guest": "Grace", "role": "viewer"}
    assert "/join/" in analyst.post(people, guest, follow=True).text
    assert "/join/" not in analyst.get(people).text
    assert "has an invitation already" in analyst.post(people, guest).text
    assert office.workspace.invitations.count() == 1
