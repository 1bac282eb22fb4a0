import pytest
from playwright.sync_api import expect

from rig.processes import Site
from tests.amendments.test_packages import BILL
from tests.browser import browsing

pytestmark = pytest.mark.full

SELECT = """(paragraph, words) => {
  const node = [...paragraph.childNodes].find((each) => each.data?.includes(words));
  const at = node.data.indexOf(words);
  getSelection().setBaseAndExtent(node, at, node, at + words.length);
}"""


def test_from_selecting_words_to_a_package_that_is_tested_reprinted_and_exported(tmp_path, standin):
    def upload(name, text):
        (tmp_path / name).write_text(text)
        page.get_by_label("The bill").set_input_files(tmp_path / name)
        page.get_by_role("button", name="Upload").click()

    with Site(tmp_path / "home") as site, browsing(site) as page:
        page.get_by_role("link", name="Upload a bill").click()
        upload("first.txt", BILL)
        page.get_by_role("link", name="Section 2").click()
        page.locator(".passage .legal").first.evaluate(SELECT, "within 30 days")
        page.get_by_role("link", name="Amend the selected words").click()
        expect(page.get_by_label("The passage as it should read")).to_be_focused()
        page.keyboard.type("within 90 days")
        page.get_by_role("button", name="Put it on the desk").click()
        expect(page.locator(".instruction")).to_have_text('In section 2(a), strike "30" and insert "90".')
        page.get_by_role("button", name="Accept").click()

        page.get_by_role("link", name="The desk for").click()
        page.get_by_role("link", name="Build a package").click()
        page.get_by_role("button", name="Save the package").click()
        page.get_by_role("link", name="Test it as a whole").click()
        page.get_by_role("button", name="Start the test").click()
        expect(page.get_by_text("Confirmed: a gain of")).to_be_visible()
        package = page.url

        page.get_by_role("link", name="The desk for").click()
        page.locator(".back a").click()
        page.get_by_role("link", name="Upload a new print").click()
        upload("second.txt", BILL.replace("SEC. 2. FEES.", "SEC. 1A. BOARD.\nThere is one.\nSEC. 2. FEES."))
        page.get_by_role("link", name="What changed in this print").click()
        page.get_by_role("link", name="See how the amendments").click()
        expect(page.get_by_text("unchanged in the new print")).to_be_visible()

        page.goto(package)
        page.get_by_role("link", name="Export").click()
        page.get_by_role("button", name="Make it").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="Memo (PDF)").click()
        assert download.value.path().read_bytes().startswith(b"%PDF")
