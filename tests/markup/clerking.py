"""A bill's markup, driven through its pages."""

from django.urls import reverse
from lxml import html

from apps.markup.table import Markup
from tests.desk.desk import Desk
from tests.filed.test_papers import paper_of

FEE = "In section 2(a), strike “$5” and insert “${}”."
DAYS = "In section 2(a), strike “30 days” and insert “within 90 days”."
CUT = "In section 2(a), after the dollar amount, insert “(reduced by $1)”."
STRIKE = "Strike section 2."
NEW = "At the end of the bill, add the following:\nSEC. __. {} is exempt."
LOST = "In section 3, strike “objections” and insert “rulings”."


class MarkupPages(Desk):
    def url(self, name="markup", *more):
        return reverse(name, args=[self.bill.pk, *more])

    def take_in(self, *texts):
        return self.client.post(self.url("markup-intake"), {"text": paper_of(*texts)}, follow=True)

    def rows(self):
        self.bill.refresh_from_db()
        return {row.filing.number: row for row in Markup(self.bill).rows}

    def form(self):
        """What the table's form would post."""
        page = html.fromstring(self.client.get(self.url()).text)
        return dict(page.xpath("//form[.//table]")[0].form_values())

    def choose(self, column, choices, form=None):
        """`choices` is by each amendment's number."""
        filings = {each.number: each.pk for each in self.bill.filings.all()}
        chosen = {f"{column}-{filings[str(number)]}": value for number, value in choices.items()}
        return self.client.post(self.url(), (form or self.form()) | chosen, follow=True)


def numbers(rows):
    return [row.filing.number for row in rows]
