import signal

import pymupdf
import pytest
from playwright.sync_api import expect

from rig.processes import Site
from tests.browser import browsing, review
from tests.exports.exporting import squeezed, text_of
from tests.procedures import members

pytestmark = pytest.mark.full


def test_from_a_plenary_to_an_experiment_that_outlives_a_restart(tmp_path, standin):
    standin.script, standin.latency = members.debating, 0.05
    with Site(tmp_path / "home", PLENUM_LEASE_SECONDS="3") as site, browsing(site) as page:
        office = page.url
        page.get_by_role("button", name="Try the sample bill").click()
        review(page, "council")
        page.get_by_role("button", name="Start the run").click()
        expect(page.get_by_role("link", name="Download the PDF")).to_be_visible()
        expect(page.locator(".hemicycle circle")).to_have_count(15)

        page.goto(office)
        page.get_by_role("link", name="Experiments").click()
        page.get_by_role("link", name="Design an experiment").click()
        page.get_by_role("checkbox", name="Night Buses").check()
        page.get_by_role("checkbox", name="No cameras").check()
        page.get_by_label("Repeats").fill("10")
        page.get_by_role("radio", name="Small council").check()
        page.get_by_role("button", name="Review before starting").click()
        page.get_by_role("button", name="Start 30 runs").click()
        expect(page.locator("a.cell.running").first).to_be_visible()
        site.stop(signal.SIGKILL)
        site.start()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download the PDF").click(timeout=240_000)
        expect(page.locator("a.cell.finished")).to_have_count(30)
        report = text_of(*pymupdf.open(download.value.path(), filetype="pdf"))
        assert all(
            squeezed(words) in report for words in ("No cameras: motions accepted", "multilingual-MiniLM")
        )
