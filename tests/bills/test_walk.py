import pymupdf
import pytest
from playwright.sync_api import expect

from rig.processes import Site
from tests.browser import browsing, review

pytestmark = pytest.mark.full

# The print has lost section 3's number, and has a slip in section 4.
MISPRINTED = """
<p>Be it enacted by the Council:</p>
<p><b>SECTION 1. DEFINITIONS.</b></p><p>In this Act, "street tree" means a tree in a public street.</p>
<p><b>SEC. 2. PLANTING.</b></p>
<p>The city shall plant two street trees for each one that it cuts down, and shall water them for three years.
REPORTS. The city shall report each year on every street tree that was cut down.</p>
<p><b>SEC. 4. FEES.</b></p><p>An owner shall pay $50 for a perrnit to cut down a street tree.</p>
<p><b>SEC. 5. EFFECTIVE DATE.</b></p><p>This Act takes effect on 1 May.</p>
"""
SELECT = """(paragraph, words) => {
  const walker = document.createTreeWalker(paragraph, NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && !walker.currentNode.data.includes(words));
  const [node, start] = [walker.currentNode, walker.currentNode.data.indexOf(words)];
  getSelection().setBaseAndExtent(node, start, node, start + words.length);
}"""


def select(page, words):
    page.locator(".passage .legal", has_text=words).evaluate(SELECT, words)


def test_a_misread_bill_is_corrected_beside_its_page_and_then_run(tmp_path, standin):
    pdf = pymupdf.open()
    pdf.new_page().insert_htmlbox((90, 90, 500, 750), MISPRINTED, css="* { font-family: serif }")
    pdf.save(tmp_path / "trees.pdf")
    with Site(tmp_path / "home") as site, browsing(site) as page:
        page.get_by_role("link", name="Upload a bill").click()
        page.get_by_label("The bill").set_input_files(tmp_path / "trees.pdf")
        page.get_by_role("button", name="Upload").click()
        page.get_by_role("link", name="Check the reading").click()
        expect(page.get_by_role("heading", name="Section 2 is followed by section 4.")).to_be_visible()
        assert page.locator(".leaf img").evaluate("image => image.decode().then(() => image.naturalWidth)")

        page.get_by_role("link", name="Correct it").click()
        select(page, "REPORTS")
        page.get_by_role("link", name="Start a section at them").click()
        page.get_by_label("Its number").fill("3")
        page.get_by_label("Its heading").fill("REPORTS")
        page.get_by_role("button", name="Start the section").click()
        expect(page.get_by_text("No doubt is open.")).to_be_visible()

        page.get_by_role("link", name="See the outline").click()
        page.get_by_role("link", name="Section 4").click()
        page.get_by_role("link", name="Correct the reading").click()
        select(page, "perrnit")
        page.get_by_role("link", name="Mend these words").click()
        page.get_by_label("As printed").fill("permit")
        page.get_by_role("button", name="Mend the words").click()
        expect(page.get_by_text("Mended by staff")).to_be_visible()

        page.get_by_role("link", name="Check the reading").click()
        page.get_by_role("link", name="Start a run").click()
        review(page, "quick", "General public")
        page.get_by_role("button", name="Start the run").click()
        expect(page.locator("#status")).to_have_text("finished")
        expect(page.get_by_text("5 of 5 sections").first).to_be_visible()
        expect(page.get_by_text("The bill may be misread")).to_be_hidden()
    assert any("Section 3: REPORTS\n[P1] The city shall report" in call.text for call in standin.calls)
    assert not any("perrnit" in call.text for call in standin.calls)
