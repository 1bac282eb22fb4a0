import pymupdf
import pytest
from playwright.sync_api import expect

from rig.processes import Site
from tests.browser import browsing
from tests.desk.test_walk import SELECT
from tests.filed.test_papers import AT_THE_END, MONEY, STRIKE, paper_of
from tests.inspection import Inspector
from tests.needs import SAMPLE

pytestmark = pytest.mark.full


def test_from_the_paper_to_the_markup_book_in_under_ten_actions(tmp_path, standin):
    mistyped = "Page 1, line 5, strike “home” and insert “family”."
    paper = tmp_path / "paper.txt"
    paper.write_text(paper_of(STRIKE, MONEY.format(1, 4), MONEY.format(1, 7), AT_THE_END, mistyped))
    with Site(tmp_path / "home") as site, browsing(site) as page:
        look = Inspector(page)
        page.get_by_role("link", name="Upload a bill").click()
        page.get_by_label("The bill").set_input_files(SAMPLE)
        page.get_by_role("button", name="Upload").click()

        page.get_by_role("link", name="Filed amendments").click()  # 1
        look()
        page.get_by_label("Amendment papers").set_input_files(paper)  # 2
        page.get_by_role("button", name="Take them in").click()  # 3
        expect(page.get_by_text("4 amendments were placed. 1 could not be.")).to_be_visible()
        page.get_by_role("link", name="Test them all").click()  # 4
        look()
        page.get_by_role("button", name="Start the test").click()  # 5
        expect(page.locator(".markup .tag.unconfirmed")).to_have_count(4)
        look()
        with page.expect_download() as download:
            page.get_by_role("link", name="Markup book (PDF)").click()  # 6
        assert len(pymupdf.open(stream=download.value.path().read_bytes())) == 6

        page.get_by_role("link", name="Place it").click()
        look()
        page.locator(".passage .legal").nth(1).evaluate(SELECT, "household")
        page.get_by_role("link", name="Place it at the selected words").click()
        look()
        page.get_by_role("button", name="That is all").click()
        expect(page.locator(".instruction")).to_have_text(
            'Page 1, line 5, delete "household" and insert "family"'
        )

        page.get_by_role("link", name="See all the filed amendments").click()
        page.get_by_label("Outcome of No. 5").select_option("Adopted")
        page.get_by_role("button", name="Save positions and outcomes").click()
        page.get_by_role("link", name="The bill as amended").click()
        expect(page.locator("ins")).to_have_text("family")
        look()
        assert not look.faults
