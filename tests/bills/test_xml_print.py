"""A print in XML has pages and lines to cite, but no pictures of pages."""

from django.urls import reverse

from apps.amendments.alteration import rewording
from apps.amendments.amendment import amendment_of
from apps.amendments.anchors import PrintText
from apps.amendments.wording import WORDING_STYLES
from tests.reader.marked_up import UK_BILL, numbered, read


def test_the_site_shows_the_pages_and_lines_that_the_xml_marks(office, client):
    bill = office.bill(UK_BILL.encode(), "bill.xml")
    client.force_login(office.analyst)
    assert "Clause 2" in client.get(bill.get_absolute_url()).text
    page = client.get(reverse("section", args=[bill.latest_print().pk, "s1"])).text
    assert "p. 1, l. 4" in page
    assert "PDF page" not in page


def test_an_amendment_cites_the_page_and_line_that_the_xml_marks():
    reading = read(UK_BILL)
    clause = numbered(reading)["1"]
    (passage,) = clause.passages
    alteration = rewording(clause, passage, passage.text.replace("thirty", "sixty"))
    amendment = amendment_of(PrintText(reading.sections).locator("s1"), alteration, WORDING_STYLES["uk"])
    assert amendment.instruction == 'Clause 1, page 1, line 5, leave out "thirty" and insert "sixty"'
