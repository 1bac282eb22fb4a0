import pymupdf
import pytest
from playwright.sync_api import expect

from rig.processes import Site
from tests.browser import browsing, review
from tests.inspection import Inspector
from tests.law.statutes import SHARE, USLM, bill

pytestmark = pytest.mark.full


def test_from_a_bill_and_a_title_to_a_personas_prompt_and_the_comparative_print(tmp_path, standin):
    (tmp_path / "bill.txt").write_text(bill(SHARE))
    (tmp_path / "usc46.xml").write_text(USLM)
    with Site(tmp_path / "home") as site, browsing(site) as page:
        look = Inspector(page)
        page.get_by_role("link", name="Upload a bill").click()
        page.get_by_label("The bill").set_input_files(tmp_path / "bill.txt")
        page.get_by_role("button", name="Upload").click()
        expect(page.get_by_role("link", name="Title 46 in XML")).to_be_visible()
        of_the_bill = page.url
        look()
        review(page, "quick", "General")
        expect(page.get_by_text("1 of 2 provisions would be judged without the law")).to_be_visible()

        page.get_by_role("link", name="Add the missing law").click()
        look()
        page.get_by_label("Files").set_input_files(tmp_path / "usc46.xml")
        page.get_by_role("button", name="Add the law").click()
        expect(page.get_by_text("On hand, as of 4 Mar 2025")).to_be_visible()
        of_the_law = page.url
        look()
        page.get_by_role("link", name="Section 2").click()
        look()
        page.get_by_role("link", name="25 percent").click()
        expect(page.locator("mark")).to_contain_text("by striking “50 per centum”")

        page.goto(of_the_bill)
        review(page, "quick", "General")
        page.get_by_role("button", name="Start the run").click()
        expect(page.locator("#status.finished")).to_be_visible()
        page.goto(f"{page.url.replace('/runs/', '/jobs/')}calls/?q=s2/read/")
        page.locator("main a[href*='/calls/s2/read/']").first.click()
        expect(page.locator("main")).to_contain_text("[struck: 50 per centum] [new: 25 percent]")

        page.goto(of_the_law)
        page.get_by_role("link", name="Make a comparative print").click()
        look()
        page.get_by_role("button", name="Make it").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="Comparative print of current law (PDF)").click()
        assert "25 percent" in pymupdf.open(stream=download.value.path().read_bytes())[0].get_text()
        assert not look.faults
