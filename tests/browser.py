"""Chromium, driven as a user would."""

import contextlib
import re

from playwright.sync_api import expect, sync_playwright

from rig.servers import eventually
from tests.needs import chromium

PASSWORD = "a long pass phrase"


def review(page, preset, pool=""):
    """From a bill's page to the review, with the preset of that short name."""
    page.get_by_text("Other presets, pools and models").click()
    page.locator(f"[name=procedure][value={preset}]").check()
    if pool:
        page.get_by_role("radio", name=pool).check()
    page.get_by_role("button", name="Review the room and the cost").click()


@contextlib.contextmanager
def browsing(site):
    """A page signed in as the site's first admin. A script error or a blocked resource fails the test."""
    expect.set_options(timeout=90_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=["--no-proxy-server"])
        page = browser.new_page(base_url=site.url, viewport={"width": 1280, "height": 900})
        page.set_default_timeout(90_000)
        errors = []
        page.on("pageerror", errors.append)
        page.on("console", lambda said: "Content Security" in said.text and errors.append(said.text))
        page.goto(eventually(lambda: re.search(r"http\S+/setup/\S+", site.log.read_text()))[0])
        page.get_by_label("Username").fill("ada")
        page.get_by_label("Password", exact=True).fill(PASSWORD)
        page.get_by_label("Password confirmation").fill(PASSWORD)
        page.get_by_label("Name of your office").fill("Office")
        page.get_by_role("button", name="Create and sign in").click()
        yield page
        browser.close()
    assert not errors, errors
