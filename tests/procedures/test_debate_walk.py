import pymupdf
import pytest
from playwright.sync_api import expect

from rig.processes import Site
from tests.browser import browsing, review
from tests.evidence import papers
from tests.exports.exporting import squeezed, text_of
from tests.procedures import debaters

pytestmark = pytest.mark.full


def test_from_the_library_to_a_debates_memo_without_the_web_and_with_it(tmp_path, standin, tavily):
    standin.script = debaters.debating
    (note := tmp_path / "Fiscal note.txt").write_text(papers.FISCAL_NOTE)
    with Site(tmp_path / "home") as site, browsing(site) as page:
        office = page.url
        page.get_by_role("link", name="Library").click()
        page.get_by_label("Name of a new collection").fill("Transport")
        page.get_by_role("button", name="Add the collection").click()
        page.get_by_label("Files").set_input_files(note)
        page.get_by_role("button", name="Add", exact=True).click()
        expect(page.get_by_role("link", name="Fiscal note")).to_be_visible()
        expect(page.locator(".tag.reading")).to_have_count(0)
        page.goto(office)
        page.get_by_role("button", name="Try the sample bill").click()
        bill = page.url

        for web, source in (("No", "Fiscal note"), ("Yes", "transport.gov")):
            assert not tavily.calls
            page.goto(bill)
            review(page, "debate")
            page.get_by_text("Change the settings").click()
            page.get_by_role("checkbox", name="Transport").check()
            page.get_by_label("Pause to edit the question").select_option("Yes")
            page.get_by_label("Search the web").select_option(web)
            page.get_by_role("button", name="Review with these settings").click()
            expect(page.get_by_text("search words go to Tavily")).to_have_count(int(web == "Yes"))
            page.get_by_role("button", name="Start the run").click()
            page.get_by_label("The question to debate").fill("Should employers pay for night buses?")
            page.get_by_role("button", name="Go on with this question").click()
            with page.expect_download() as download:
                page.get_by_role("link", name="Download the PDF").click()
            memo = pymupdf.open(download.value.path(), filetype="pdf")
            assert squeezed("Should employers pay for night buses?") in text_of(*memo)
            assert squeezed(source) in text_of(*memo)
