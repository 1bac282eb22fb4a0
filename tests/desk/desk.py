"""A bill's desk, driven through its pages."""

from django.core.files.base import ContentFile
from django.test import Client
from django.urls import reverse

from apps.bills.prints import add_reprint
from apps.bills.tasks import read_print
from apps.desk.models import Item, Package, Retest
from tests.amendments.test_packages import BILL
from tests.pages import review_and_start


class Desk:
    def __init__(self, office, text=BILL, **options):
        self.office, self.bill = office, office.bill(text.encode(), **options)
        self.client = self.client_of(office.analyst)

    def client_of(self, user):
        client = Client()
        client.force_login(user)
        return client

    def write(self, passage, kind="reword", change=("", ""), **fields):
        print_, key = self.bill.latest_print(), passage.partition(".")[0]
        text = next(
            each.text for each in print_.sections.get(key=key).section().passages if each.id == passage
        )
        path = f"{reverse('amend', args=[print_.pk, key])}?at={passage}"
        response = self.client.post(path, {"kind": kind, "text": text.replace(*change), **fields})
        return Item.objects.latest("number") if response.status_code == 302 else response

    def package(self, *items):
        given = {"name": "Ours", "version": 1, "items": [item.pk for item in items]}
        self.client.post(reverse("package-new", args=[self.bill.pk]), given)
        return Package.objects.latest("created")

    def retest(self, subject, **given):
        path = reverse("item-retest" if isinstance(subject, Item) else "package-retest", args=[subject.pk])
        response = review_and_start(
            self.client, path, {"pool": "general", "size": 12, "model": "claude-haiku"} | given
        )
        return self.office.work(Retest.objects.first()) if response.status_code == 302 else response

    def reprint(self, content, name="second.txt"):
        print_ = add_reprint(self.office.analyst, self.bill, ContentFile(content, name), queue=False)
        read_print(str(print_.pk))
        return print_

    def page(self, subject):
        return " ".join(self.client.get(subject.get_absolute_url()).text.split())
