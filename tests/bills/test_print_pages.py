import html
import re

import pymupdf
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from apps.accounts.models import Role
from apps.bills.models import Bill, Print
from apps.bills.tasks import read_print
from tests.needs import SAMPLE
from tests.reader.press import Press
from tests.reader.test_links import BILL


@pytest.fixture
def analyst(office, client):
    client.force_login(office.analyst)
    return client


def address(page, pattern):
    return html.unescape(re.search(rf'"([^"]*{pattern}[^"#]*)', page.text)[1])


def highlighted(png, page):
    """The box round the yellow dots, in the page's points."""
    picture = pymupdf.Pixmap(png)
    yellow = [
        n
        for n, dot in enumerate(zip(*[iter(picture.samples)] * 3, strict=True))
        if dot[0] > 240 > 200 > dot[2]
    ]
    xs, ys = [n % picture.width for n in yellow], [n // picture.width for n in yellow]
    return pymupdf.Rect(min(xs), min(ys), max(xs), max(ys)) * (page.rect.width / picture.width)


@pytest.mark.parametrize("turned", [False, True])
def test_a_search_leads_to_the_very_words_highlighted_on_the_page(office, analyst, turned):
    original, sideways = pymupdf.open(SAMPLE), pymupdf.open()
    for number in range(len(original)):
        page = sideways.new_page(width=792, height=612)
        page.show_pdf_page(page.rect, original, number, rotate=90)
    print_ = office.bill((sideways if turned else original).tobytes(), "bill.pdf").latest_print()
    found = analyst.get(reverse("search", args=[print_.pk]), {"q": " Only  ON bus"})
    assert "Section 3(b), page 2, line 3" in found.text
    section = analyst.get(address(found, r"\?at="))
    assert "<mark>only on bus</mark>" in section.text
    box = highlighted(analyst.get(address(section, r"2\.png")).content, original[1])
    assert tuple(box) == pytest.approx(tuple(original[1].search_for("only on bus")[0]), abs=4)


def test_a_bills_page_says_how_many_pages_were_read(office, analyst):
    assert "2 of 2 pages read" in analyst.get(office.bill().get_absolute_url()).text


def test_terms_and_references_are_links_both_ways(office, analyst):
    print_ = office.bill(BILL.encode()).latest_print()
    fares, definitions = (reverse("section", args=[print_.pk, key]) for key in ("s101", "s1"))
    assert f'<a class="term" href="{definitions}?at=s1.2#s1.2">ferry</a>' in analyst.get(fares).text
    assert fares in analyst.get(definitions).text.partition("Relied on by")[2]
    assert "Section 102(a)" in analyst.get(reverse("terms", args=[print_.pk])).text


@pytest.mark.parametrize("query", ["?page=x", "?start=-1", "?at=%00"])
def test_a_mangled_address_is_not_found(office, analyst, query):
    assert (
        analyst.get(reverse("section", args=[office.bill().latest_print().pk, "s1"]) + query).status_code
        == 404
    )


def test_the_same_file_is_recognised_but_a_private_one_is_never_given_away(office, analyst):
    def upload(user, **more):
        return office.api(user).post(
            "/api/v1/bills/", {"file": SimpleUploadedFile("x.pdf", SAMPLE.read_bytes()), **more}
        )

    secret, colleague = office.bill(private=True), office.member(Role.ANALYST, "colleague")
    assert upload(colleague, private=True).json()["id"] != str(secret.pk)
    first, again = upload(colleague), upload(office.analyst)
    assert (first.status_code, again.status_code, again.json()["id"]) == (201, 200, first.json()["id"])
    assert upload(office.member(Role.OWNER, "outsider", "elsewhere")).status_code == 201
    page = analyst.post(
        "/w/office/upload/", {"file": SimpleUploadedFile("y.pdf", SAMPLE.read_bytes())}, follow=True
    )
    assert "here already" in page.text
    assert Bill.objects.count() == 4


@pytest.mark.slow
def test_reading_a_bill_again_never_moves_an_earlier_runs_citations(office, analyst, standin, tmp_path):
    bill = office.bill(Press(3, columns="bilingual").save(tmp_path / "bill.pdf").read_bytes(), "bill.pdf")
    run = office.run(bill)
    cited = address(analyst.get(run.get_absolute_url()), r"\?at=")
    before = re.findall("<mark>(.*?)</mark>", analyst.get(cited).text)
    assert "Read the French text instead" in analyst.get(bill.get_absolute_url()).text

    analyst.post(reverse("read-again", args=[bill.pk]), {"language": "fr"})
    read_print(str(bill.latest_print().pk))
    assert bill.latest_print().language == "fr"
    after = analyst.get(cited).text
    assert re.findall("<mark>(.*?)</mark>", after) == before != []
    assert "an earlier print or reading" not in after


def test_a_file_read_by_an_older_reader_is_read_anew_when_uploaded_again(office):
    bill = office.bill()
    Print.objects.update(reader_version=0)
    assert office.bill() == bill
    assert [each.outdated for each in bill.prints.order_by("created")] == [True, False]
