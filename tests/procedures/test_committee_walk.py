import re

import pymupdf
import pytest
from playwright.sync_api import expect

from rig.processes import Site
from tests.browser import browsing, review
from tests.needs import real_bill, real_data
from tests.procedures import chair

pytestmark = pytest.mark.full


def test_from_the_census_to_a_pool_and_from_two_bills_to_a_committees_memos(tmp_path, standin):
    standin.script = chair.deliberating
    with Site(tmp_path / "home") as site, browsing(site) as page:
        office = page.url
        page.get_by_role("link", name="Admin").click()
        page.get_by_role("link", name="Pools", exact=True).click()
        page.get_by_role("link", name="build from the census").click()
        tables = [real_data(f"census/downloads/ACSDT5Y2020.{each}-Data.csv") for each in ("B19013", "B25003")]
        page.get_by_label("Files").set_input_files(tables)
        page.get_by_role("button", name="Preview").click()
        page.get_by_label("Keep only").fill("Census Tract 101\nCensus Tract 104")
        page.get_by_role("button", name="Preview with these").click()
        page.get_by_label("Name of the pool").fill("Rogers Park")
        page.get_by_role("button", name="Import").click()
        expect(page.get_by_text("Imported: 500 added")).to_be_visible()
        page.get_by_role("button", name="Publish").click()
        page.get_by_role("link", name="Audition").first.click()
        page.get_by_label("A clause").fill("Parking shall be free on Sundays.")
        page.get_by_role("button", name="Ask for a rating").click()
        expect(page.get_by_text("on a scale from")).to_be_visible()

        for name, pool in (
            ("chicago-so2016-64-parking-ordinance", ""),
            ("us-hr8752-dhs-approps-rh", "Rogers Park"),
        ):
            page.goto(office)
            page.get_by_role("link", name="Upload a bill").click()
            page.get_by_label("The bill").set_input_files(real_bill(f"{name}.pdf"))
            page.get_by_role("button", name="Upload").click()
            review(page, "chicago-committee", re.compile(f"^{pool}") if pool else "")
            page.get_by_role("button", name="Start the run").click()
            expect(page.get_by_role("heading", name="Who moved, and why")).to_be_visible()
            expect(page.locator("img.chart")).not_to_have_js_property("naturalWidth", 0)
            with page.expect_download() as download:
                page.get_by_role("link", name="Download the PDF").click()
            memo = pymupdf.open(download.value.path(), filetype="pdf")
            assert "The simulated committee" in memo[0].get_text()
            assert f"{pool or 'Pilsen resident'}" in " ".join(
                " ".join(each.get_text() for each in memo).split()
            )
