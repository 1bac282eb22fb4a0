import re

import pytest
from playwright.sync_api import expect

from rig.processes import Site
from rig.servers import eventually
from tests.browser import PASSWORD, browsing
from tests.inspection import Inspector
from tests.smtp import mail_server

pytestmark = pytest.mark.full


def test_from_adding_an_address_to_a_new_password_by_real_mail(tmp_path):
    def follow_the_mail():
        _, message = eventually(lambda: inbox.received and inbox.received.pop())
        path = re.search(r"https?://[^/]+(\S+)", message.get_content())[1]
        page.goto(path)
        look()
        return path

    with (
        mail_server() as inbox,
        Site(tmp_path / "home", "web", PLENUM_EMAIL_URL=inbox.url) as site,
        browsing(site) as page,
    ):
        look = Inspector(page)
        page.goto("/account/")
        page.locator("main a[href*=email]").click()
        page.locator("[name=email][type=email]").fill("ada@example.org")
        page.locator("[name=action_add]").click()
        look()
        page.locator("[type=password]").fill(PASSWORD)
        page.get_by_role("button", name="Confirm").click()
        look()
        follow_the_mail()
        page.get_by_role("button", name="Confirm").click()
        page.context.clear_cookies()

        page.goto("/login/")
        page.locator("main a[href*=reset]").click()
        look()
        page.locator("[name=email]").fill("ada@example.org")
        page.keyboard.press("Enter")
        page.wait_for_url("**/done/")
        look()
        link = follow_the_mail()
        for box in page.locator("[type=password]").all():
            box.fill("another long phrase")
        page.get_by_role("button", name="Change the password").click()
        look()
        page.goto(link)
        expect(page.get_by_role("heading", name="This link no longer works")).to_be_visible()
        look("used")
    assert not look.faults
