import signal
import threading

import pymupdf
import pytest
from playwright.sync_api import expect

from rig.processes import Site
from rig.servers import eventually
from tests import panel
from tests.browser import PASSWORD, browsing, review
from tests.needs import SAMPLE
from tests.procedures.test_penalty import divisive_or_dull

pytestmark = pytest.mark.full


def test_from_signing_in_to_the_pdf_with_a_reload_and_a_restart_on_the_way(tmp_path, standin):
    may_read, may_rate = threading.Event(), threading.Event()

    def script(seen):
        (may_rate if panel.proposal(seen.text) else may_read).wait(120)
        return panel.amending(seen)

    standin.script = script
    with Site(tmp_path / "home", PLENUM_LEASE_SECONDS="4") as site, browsing(site) as page:
        page.get_by_role("button", name="Sign out").click()
        page.get_by_label("Username").fill("ada")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()

        page.get_by_role("link", name="Upload a bill").click()
        page.get_by_label("The bill").set_input_files(SAMPLE)
        page.get_by_role("button", name="Upload").click()
        expect(page.get_by_role("row", name="Section 2 LATE-NIGHT BUS SERVICE")).to_be_visible()
        review(page, "quick", "General public")
        expect(page.get_by_text(standin.url.removeprefix("http://"))).to_be_visible()
        page.get_by_role("button", name="Start the run").click()

        expect(page.locator(".status")).to_contain_text("First reading of 3 provisions")
        may_read.set()
        proposals = page.locator(".proposal ins")
        expect(proposals).to_have_count(3)
        shown = proposals.all_inner_texts()
        page.reload()
        assert proposals.all_inner_texts() == shown

        site.stop(signal.SIGKILL)
        expect(page.get_by_text("The connection was lost")).to_be_visible()
        may_rate.set()
        site.start()
        expect(page.locator("#status")).to_have_text("finished")
        expect(page.get_by_text("The connection was lost")).to_be_hidden()
        assert page.locator("img.chart").evaluate("image => image.decode().then(() => image.naturalWidth)")

        instruction = page.locator(".instruction").first.inner_text()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download the PDF").click()
        pdf = pymupdf.open(download.value.path())
        assert instruction in " ".join(" ".join(each.get_text(flags=0) for each in pdf).split())


def test_the_slider_ranks_the_rounds_again_with_no_call_and_a_fork_starts_from_it(tmp_path, standin):
    standin.script = divisive_or_dull
    with Site(tmp_path / "home") as site, browsing(site) as page:
        bill = site.api("bills/", {"text": SAMPLE.with_suffix(".txt").read_text()})
        eventually(lambda: site.api(f"bills/{bill['id']}/")["status"] == "ready")
        order = {"procedure": "quick", "pool": "general", "seed": 1, "settings": {"agents": 8, "lambda": 0}}
        page.goto(f"/runs/{site.api('runs/', order | {'bill': bill['id']})['id']}/")
        expect(page.locator("#status")).to_have_text("finished")
        page.get_by_role("link", name="Try another penalty").click()
        leader, calls = page.locator(".leading").first, len(standin.calls)
        expect(leader).to_contain_text("won")
        page.get_by_role("slider").fill("3")
        expect(leader).to_contain_text("No change")
        assert len(standin.calls) == calls

        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Fork from this round").first.click()
        expect(page.get_by_text("was changed to 3 in round 1")).to_be_visible()
