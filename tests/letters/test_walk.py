import pymupdf
import pytest
from playwright.sync_api import expect

from rig.processes import Site
from tests.browser import browsing, review
from tests.exports.exporting import squeezed, text_of
from tests.inspection import Inspector
from tests.letters import writing

pytestmark = pytest.mark.full


def test_from_two_thousand_comments_and_a_letter_to_the_memo(tmp_path, standin):
    standin.script = writing.reading_and()
    (letter := tmp_path / "guild.txt").write_text(writing.GUILD)
    (docket := tmp_path / "docket.csv").write_bytes(writing.sheet(writing.docket(2_000, 100)).read())
    with Site(tmp_path / "home") as site, browsing(site) as page:
        look = Inspector(page)
        page.get_by_role("button", name="Try the sample bill").click()
        page.get_by_role("link", name="Letters and testimony").click()
        look()
        for label, file, button in (
            ("Letters or", letter, "Add the files"),
            ("A spreadsheet", docket, "Add the comments"),
        ):
            page.get_by_role("link", name="Add letters or comments").click()
            look()
            page.get_by_label(label).set_input_files(file)
            page.get_by_role("button", name=button).click()
            expect(page.get_by_text("Opening 1 file")).to_have_count(0)
        page.get_by_role("link", name="Find their positions").click()
        look()
        page.get_by_text("Change the model").click()
        page.locator("[name=max_calls]").fill("50")
        page.get_by_role("button", name="Review with these").click()
        page.get_by_role("button", name="Start reading").click()
        expect(page.get_by_text("Raise the cap to go on")).to_be_visible()
        look()
        page.locator("[name=max_calls]").fill("400")
        page.get_by_role("button", name="Resume with this cap").click()
        expect(page.get_by_text("2,001 have been read")).to_be_visible()
        expect(page.get_by_role("row", name="Section 1")).to_contain_text("1 (1,900 senders)")
        assert len(standin.calls) == 1 + 100 + 1 + 190  # the file, the individuals, the form, the added words
        look()

        overview = page.url
        page.get_by_role("row", name="Section 1").get_by_role("link").first.click()
        look()
        page.locator("main a[href*='letter']", has_text="Form letter").first.click()
        look()
        page.goto(overview)

        page.get_by_role("link", name="←").click()
        review(page, "quick")
        page.get_by_role("button", name="Start the run").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download the PDF").click()
        assert squeezed(writing.STRIKE) in text_of(*pymupdf.open(download.value.path(), filetype="pdf"))
    assert not look.faults
