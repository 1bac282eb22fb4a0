import pytest
from playwright.sync_api import expect

from rig.processes import Site
from tests.browser import browsing
from tests.chambers import assembly
from tests.inspection import Inspector
from tests.whip.sheets import BILL

pytestmark = pytest.mark.full


def test_from_roll_calls_to_a_package_that_reaches_a_majority(tmp_path, standin):
    def choose(label, name, data):
        page.get_by_label(label).set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})

    with Site(tmp_path / "home") as site, browsing(site) as page:
        look = Inspector(page)
        page.get_by_role("link", name="Chambers").click()
        page.get_by_role("link", name="Import from roll calls").click()
        look()
        choose("Files", *assembly.by_vote()[0])
        page.get_by_label("Name", exact=True).fill("Assembly")
        page.get_by_role("button", name="Import").click()
        expect(page.get_by_role("heading", name="Oak crossovers")).to_be_visible()
        look()
        page.get_by_role("button", name="Publish").click()

        page.get_by_role("link", name="Office").click()
        page.get_by_role("link", name="Upload a bill").click()
        choose("The bill", "bill.txt", BILL.encode())
        page.get_by_role("button", name="Upload").click()
        page.get_by_role("link", name="Section 2").click()
        page.locator(".passage .amend").first.click()
        page.get_by_label("The passage as it should read").fill(
            "(a) The fee for a permit shall be $5 a year."
        )
        page.get_by_role("button", name="Put it on the desk").click()
        page.get_by_role("link", name="The desk for").click()
        page.locator(".back a").click()

        page.get_by_role("link", name="Whip count").click()
        look()
        page.get_by_role("button", name="Start with its members").click()
        page.get_by_role("link", name="Record positions").click()
        look()
        for name in assembly.NAMES[:9]:
            page.get_by_label(f"Position of {name}").select_option("For")
        page.get_by_role("button", name="Save the changes").click()
        expect(page.get_by_text("9 votes: 1 short of the 10 needed")).to_be_visible()
        page.go_back()
        page.get_by_role("button", name="Save the changes").click()
        page.get_by_role("link", name="Pat Quill").click()
        look()
        page.get_by_label("Would vote for the bill with").fill("desk 1")
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text("The smallest package is desk amendment 1.")).to_be_visible()
        look()
        page.get_by_role("button", name="Keep it as a package").click()
        expect(page.get_by_role("heading", name="Desk amendment 1", level=1)).to_be_visible()
    assert not look.faults
