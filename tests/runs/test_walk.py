import threading

import pytest
from playwright.sync_api import expect

from rig.processes import Site
from tests import panel
from tests.browser import browsing, review
from tests.procedures import debaters

pytestmark = pytest.mark.full


def test_going_back_starts_nothing_unreviewed_and_a_redraw_keeps_what_is_typed(tmp_path, standin):
    with Site(tmp_path / "home") as site, browsing(site) as page:

        def press(name):
            page.get_by_role("button", name=name).click()

        def open_settings(preset):
            review(page, preset)
            page.get_by_text("Change the settings").click()

        press("Try the sample bill")
        bill = page.url
        open_settings("quick")
        page.get_by_label("Sections that must not change").fill("2")
        page.get_by_label("Cap on calls").fill("5")
        page.get_by_label("Cap on calls").press("Enter")
        expect(page.get_by_text("It pauses after 5 calls.").last).to_be_visible()
        page.go_back()
        expect(page.get_by_label("Sections that must not change")).to_have_value("2")
        press("Start the run")
        expect(page.get_by_text("Nothing was started")).to_be_visible()
        assert not standin.calls
        press("Start the run")
        expect(page.get_by_text("It has reached its cap of 5 calls.")).to_be_visible()
        expect(page.locator("table.record")).to_contain_text("Sections that must not change: 2.")

        page.get_by_label("Cap on calls").fill("500")
        press("Resume with this cap")
        press("Review on the desk")
        page.locator("a[href^='/amendments/']").first.click()
        page.get_by_role("link", name="Re-test").click()
        typed = threading.Event()
        standin.script = lambda seen: typed.wait(90) and panel.amending(seen)
        press("Start the test")
        page.get_by_label("Comment").fill("Half a thought")
        typed.set()
        expect(page.get_by_text("a gain of").first).to_be_visible()
        expect(page.get_by_label("Comment")).to_have_value("Half a thought")

        standin.script = debaters.debating
        page.goto(bill)
        open_settings("short-debate")
        page.get_by_label("Pause to edit the question").select_option("Yes")
        press("Review with these settings")
        press("Start the run")
        question = page.get_by_label("The question to debate")
        question.fill("Should pay?")
        for _ in "pay?":
            question.press("ArrowLeft")
        # A colleague's change to the cap redraws the page.
        token = page.locator("[name=csrfmiddlewaretoken]").first.input_value()
        cap = page.locator("form.caps").get_attribute("action")
        page.request.post(cap, form={"csrfmiddlewaretoken": token, "max_calls": "900"})
        expect(page.get_by_text("of at most 900 calls")).to_be_visible()
        page.keyboard.type("employers ")
        expect(question).to_have_value("Should employers pay?")
