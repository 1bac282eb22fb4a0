"""A bill with four amendments, filed as Nos. 1 to 4, of which 1 and 2 clash, and its whip sheet."""

from django.urls import reverse
from lxml import html

from apps.markup.actions import file_our_own
from apps.whip.count import WhipCount
from tests.api.calling import Script, upload
from tests.desk.desk import Desk

BILL = "".join(f"SEC. {n}. FEE {n}.\n(a) The fee for a permit shall be ${n}0 a year.\n\n" for n in (1, 2, 3))
SHEET = """\
Member,Party,Bill,Won by,Lost by,What would move them,Amendment 3
Ann Quillfeather,Oak,Yes,,4,,for
Bo Brandt,Oak,for,,,,for
Cy Castell,Oak,lean yes,,,A Zanzibar ferry,
Di Dunmore,Elm,undecided,1,,,against
Ed Eklund,Elm,lean no,2 or 4,,,
Flo Farrow,Elm,no,,,Amendments 2 and 3,for
Gus Gaunt,Elm,against,,,Not amendment 1,
"""


class Whip:
    def __init__(self, office):
        self.desk = Desk(office, BILL)
        self.bill, self.client, self.api = self.desk.bill, self.desk.client, Script(office)
        changes = [(1, "$10", "$5"), (1, "$10", "$7"), (2, "$20", "$15"), (3, "$30", "$25")]
        written = [self.desk.write(self.passage(n), change=change) for n, *change in changes]
        self.items = {item.number: item for item in written}
        for item in written:
            file_our_own(office.analyst, item, number=str(item.number), sponsor="Ms. Okoro")
        self.path = f"bills/{self.bill.pk}/whip/"

    def passage(self, number):
        return self.bill.latest_print().sections.get(label=f"Section {number}").section().passages[0].id

    def url(self, name="whip"):
        return reverse(name, args=[self.bill.pk])

    def load(self, text=SHEET, **given):
        return self.client.post(self.url("whip-import"), {"file": upload("sheet.csv", text), **given})

    def count(self):
        return WhipCount(self.bill)

    def member(self, surname):
        return self.bill.whipped_members.get(name__endswith=surname)

    def words(self, path=None):
        return " ".join(html.fromstring(self.client.get(path or self.url()).text).text_content().split())

    def form(self, path, page=None):
        """What a browser would send from the page, untouched."""
        (form,) = html.fromstring((page or self.client.get(path)).text).xpath("//main//form")
        return dict(form.form_values())
