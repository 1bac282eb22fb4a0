"""All that a new office does with a long bill, with every page inspected on the way."""

import threading
import time

import pymupdf
import pytest
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from playwright.sync_api import expect

from rig.processes import Site
from tests import panel
from tests.accuracy import measuring, models
from tests.browser import PASSWORD, browsing, review
from tests.evidence import papers
from tests.inspection import Inspector
from tests.needs import real_bill
from tests.procedures import chair, debaters, members

pytestmark = pytest.mark.full

PEOPLE = "name,description,region\n" + "\n".join(
    f"Officer {n},You work at a border crossing and have served {n} years.,{'North' if n % 2 else 'South'}"
    for n in range(1, 41)
)


class Newcomer:
    def __init__(self, page, standin, folder):
        self.page, self.standin, self.folder, self.look = page, standin, folder, Inspector(page)

    def follow(self, name, **options):
        self.page.get_by_role("link", name=name, **options).first.click()

    def press(self, name, **options):
        self.page.get_by_role("button", name=name, **options).first.click()

    def sees(self, words, state=""):
        expect(self.page.get_by_text(words).first).to_be_visible()
        self.look(state)

    def attach(self, label, name, text):
        (self.folder / name).write_text(text)
        self.page.locator("[type=file]").and_(self.page.get_by_label(label)).set_input_files(
            self.folder / name
        )

    def download(self, name):
        with self.page.expect_download() as download:
            self.follow(name)
        return pymupdf.open(download.value.path(), filetype="pdf")

    def open_the_example(self):
        self.office = self.page.url
        self.look("empty")
        self.press("Open a finished example")
        self.sees("a recorded example", "example")
        assert "recorded example" in " ".join(self.download("Download the PDF")[0].get_text().split())
        assert not self.standin.calls

    def invite_a_colleague(self):
        self.page.goto(self.office)
        self.follow("People")
        self.page.get_by_role("textbox").fill("Grace")
        self.press("Make a link")
        self.sees("Send this link")
        link = self.page.locator("#link").inner_text()
        self.press("Sign out")
        self.sees("Sign in")
        self.page.goto(link)
        self.sees("invites you")
        self.follow("sign in first")
        self.page.get_by_label("Username").fill("ada")
        self.page.get_by_label("Password").fill(PASSWORD)
        self.press("Sign in")

    def upload_and_check_the_reading(self):
        self.page.goto(self.office)
        self.follow("Upload a bill")
        self.page.get_by_label("The bill").set_input_files(real_bill("us-hr8752-dhs-approps-rh.pdf"))
        self.press("Upload")
        self.sees("Outline", "new")
        self.bill = self.page.url
        self.page.get_by_role("searchbox").fill("border security")
        self.page.keyboard.press("Enter")
        self.sees("border security")
        self.page.locator("main a:has-text('Section')").first.click()
        self.look()

    def build_a_pool_and_a_library(self):
        self.page.goto(self.office)
        self.follow("Pools")
        self.look()
        self.page.locator("a[href='/pools/import/']").first.click()
        self.look()
        self.attach("Files", "officers.csv", PEOPLE)
        self.press("Preview")
        self.sees("40 personas")
        self.page.get_by_label("Name of the pool").fill("Border officers")
        self.press("Import")
        self.sees("This is a draft", "draft")
        self.press("Publish")
        self.sees("is published")
        self.pool = self.page.url
        self.page.goto(self.office)
        self.follow("Library")
        self.page.get_by_label("Name of a new collection").fill("Transport")
        self.press("Add the collection")
        self.attach("Files", "Fiscal note.txt", papers.FISCAL_NOTE)
        self.press("Add", exact=True)
        expect(self.page.locator("#documents:not([hx-get])")).to_be_visible()
        self.look()

    def start(self, preset, script, pool=None, **settings):
        """All but its first dozen calls wait, so that the page is seen mid-run."""
        self.may_go_on, began = threading.Event(), len(self.standin.calls)

        def held(seen):
            if len(self.standin.calls) > began + 12:
                self.may_go_on.wait(100)
            return script(seen)

        self.standin.script = held
        self.page.goto(self.bill)
        review(self.page, preset, pool)
        self.page.get_by_text("Change the settings").click()
        self.page.get_by_role("checkbox", name="Transport").check()
        for name, value in settings.items():
            self.page.locator(f"#id_{name}").fill(value)
        self.look(preset)
        self.press("Review with these settings")
        self.press("Start the run")
        expect(self.page.locator("#status")).to_have_text("running")
        expect(self.page.locator("#announcer")).not_to_be_empty()
        self.look(f"{preset} running")

    def finish(self, state):
        self.may_go_on.set()
        self.sees("Download the PDF", state)

    def look_at_the_room(self):
        self.page.goto(self.bill)
        self.follow("Place and number")
        self.look()
        self.press("Save")
        self.page.get_by_label("Whose support is needed?").fill("Border officers")
        self.press("Review the room and the cost")
        self.press("See who is affected first")
        self.press("Show the room")
        self.press("Remove Employers")
        self.sees("With no voice", "with the room")
        self.press("Seat Employers")
        expect(self.page.get_by_text("With no voice")).to_have_count(0)

    def run_a_consensus_leave_and_come_back(self):
        brief = {"purpose": "Keep the border agencies funded.", "confirmers": "12", "readers": "2"}
        self.start("consensus", panel.amending, "Border officers", max_rounds="2", **brief)
        self.page.goto(self.office)
        self.page.get_by_role("link", name="Library").focus()
        self.may_go_on.set()
        self.sees("has finished", "with news")
        expect(self.page.get_by_role("link", name="Library")).to_be_focused()
        expect(self.page.locator("#runs .running")).to_have_count(0)
        self.page.locator("#banner a").click()
        self.sees("Proposed amendments", "consensus")
        expect(self.page.locator("#banner a")).to_have_count(0)
        self.consensus = self.page.url

    def run_the_others(self):
        for preset, script in (
            ("committee", chair.deliberating),
            ("short-debate", debaters.debating),
            ("plenary", members.debating),
        ):
            self.start(preset, script)
            self.finish(preset)
        self.standin.script = panel.amending
        self.page.goto(self.bill)
        self.sees("Where the procedures disagree", "with findings")

    def trace_an_objection(self):
        self.page.goto(self.consensus)
        self.page.locator("a[href*='/parts/']").last.click()
        self.look()
        self.page.locator("a.why:visible").first.click()
        self.sees("Persona")
        self.page.goto(self.consensus)
        self.follow("See every call")
        self.look()
        self.page.goto(f"{self.page.url}?q=library")
        self.look("searched")

    def edit_retest_package_and_export(self):
        self.page.goto(self.consensus)
        self.press("Review on the desk")
        self.look()
        self.page.locator("a[href^='/amendments/']").first.click()
        self.follow("Edit", exact=True)
        text = self.page.locator("textarea").first
        text.fill(f"{text.input_value()} This lapses after one year.")
        self.look()
        self.press("Save")
        self.follow("Re-test")
        self.look()
        self.press("Start the test")
        self.sees("a gain of")
        self.press("Accept")
        self.follow("The desk for")
        self.follow("Build a package")
        self.look()
        self.press("Save the package")
        self.look()
        self.follow("Export")
        self.follow("Address, edit and review")
        self.page.get_by_label("To", exact=True).fill("The chair")
        self.look()
        self.press("Save")
        self.press("Make it")
        assert "This lapses after one year" in " ".join(
            " ".join(page.get_text() for page in self.download("Memo (PDF)")).split()
        )
        self.look()

    def upload_a_reprint(self):
        self.page.goto(self.bill)
        self.follow("Upload a new print")
        self.look()
        self.page.get_by_label("The bill").set_input_files(real_bill("us-hr8752-dhs-approps-eh.pdf"))
        self.press("Upload")
        self.follow("What changed in this print")
        self.look()

    def run_an_ensemble_and_an_experiment(self):
        self.page.goto(self.office)
        self.follow("Night Buses")
        review(self.page, "quick")
        self.press("Run it several times")
        self.look()
        self.page.get_by_role("button", name="Start").click()
        self.sees("Amended in")
        self.standin.script = members.debating
        self.page.goto(self.office)
        self.follow("Experiments")
        self.follow("Design an experiment")
        self.page.get_by_role("checkbox", name="Night Buses").check()
        self.page.get_by_role("checkbox", name="No cameras").check()
        self.page.get_by_label("Repeats").fill("2")
        self.page.get_by_role("radio", name="Small council").check()
        self.press("Review before starting")
        self.look()
        self.press("Start 6 runs")
        self.sees("Download the PDF")

    def cast_personas(self):
        self.standin.script = chair.deliberating
        self.page.goto(self.pool)
        self.press("Draw a balanced panel")
        self.look()
        self.page.goto(self.pool)
        self.follow("Audition")
        self.page.locator("textarea").fill("Buses shall be free.")
        self.press("Ask for a rating")
        self.sees("I weigh the cost")
        self.page.goto(self.pool)
        self.follow("Draft stakeholders")
        self.page.locator("textarea").fill("Buses shall be free at night, and shops shall pay for them.")
        self.press("Review before starting")
        self.look()
        self.press("Start drafting")
        expect(self.page.locator("[value='Night porter']")).to_be_visible()
        self.look()

    def measure_a_model(self):
        self.page.goto("/accuracy/import/survey/")
        self.page.get_by_label("Name", exact=True).fill("Poll")
        self.attach("Respondents", "people.csv", measuring.respondents())
        self.attach("Questions", "questions.csv", measuring.QUESTIONS)
        self.press("Import")
        for kind, script in (("check", models.competent), ("backtest", models.partisan)):
            self.standin.script = script
            self.page.goto("/accuracy/")
            self.page.locator("a[href^='/accuracy/models/']").first.click()
            if kind == "backtest":
                self.page.locator("a[href$='/poll/']").click()
            self.press("Review before starting")
            self.look()
            self.press(f"Start the {kind}")
            expect(self.page.locator(".tag.finished, table").first).to_be_visible()
            self.look(kind)

    def pause_and_cancel_a_run(self):
        self.start("committee", chair.deliberating)
        self.press("Pause")
        self.may_go_on.set()
        expect(self.page.locator("#status")).to_have_text("paused")
        self.look("paused")
        self.page.once("dialog", lambda dialog: dialog.accept())
        self.press("Cancel")
        expect(self.page.locator("#status")).to_have_text("cancelled")
        self.look("cancelled")

    def try_the_api(self):
        self.page.goto("/api/v1/docs/")
        self.page.get_by_text("bill", exact=True).click()
        for method in ("post", "get"):
            self.page.locator(f".opblock-{method} .opblock-summary-control").first.click()
        self.sees("Example Value")
        self.press("Try it out")
        self.press("Execute")
        self.sees("Night Buses", "tried")

    def add_a_second_factor(self):
        self.page.goto("/account/reauthenticate/?next=/account/2fa/totp/activate/")
        self.page.get_by_label("Password").fill(PASSWORD)
        self.press("Confirm")
        secret = self.page.locator("#authenticator_secret").input_value()
        self.look()
        self.page.locator("#id_code").fill(format_hotp_value(hotp_value(secret, int(time.time()) // 30)))
        self.press("Activate")
        self.sees("Unused codes")

    def see_the_rest(self):
        for path in ("/admin/", "/nothing/", "/account/password/reset/"):
            self.page.goto(path)
            self.page.wait_for_load_state("networkidle")
            self.look()
        self.look.follow_links()

    def delete_the_bill(self):
        self.page.goto(self.bill)
        self.follow("Delete")
        self.press("Delete it")
        self.sees("The bill is deleted", "after deleting")


def test_a_new_office_does_everything_and_every_page_is_accessible_at_both_widths(tmp_path, standin):
    with Site(tmp_path / "home") as site, browsing(site) as page:
        newcomer = Newcomer(page, standin, tmp_path)
        try:
            newcomer.open_the_example()
            newcomer.invite_a_colleague()
            newcomer.upload_and_check_the_reading()
            newcomer.build_a_pool_and_a_library()
            newcomer.look_at_the_room()
            newcomer.run_a_consensus_leave_and_come_back()
            newcomer.run_the_others()
            newcomer.trace_an_objection()
            newcomer.edit_retest_package_and_export()
            newcomer.pause_and_cancel_a_run()
            newcomer.upload_a_reprint()
            newcomer.run_an_ensemble_and_an_experiment()
            newcomer.cast_personas()
            newcomer.measure_a_model()
            newcomer.try_the_api()
            newcomer.add_a_second_factor()
            newcomer.see_the_rest()
            newcomer.delete_the_bill()
        finally:
            print(*newcomer.look.faults, sorted(newcomer.look.seen), page.url, sep="\n")
    assert not newcomer.look.faults


def test_three_presses_of_a_key_start_a_run_and_its_updates_leave_the_focus_alone(tmp_path, standin):
    def reach(name):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.innerText") == name:
                return
        pytest.fail(f"The Tab key does not reach {name}.")

    may_answer = threading.Event()
    standin.script = lambda seen: may_answer.wait(100) and panel.amending(seen)
    with Site(tmp_path / "home") as site, browsing(site) as page:
        for name in ("Try the sample bill", "Review the room and the cost", "Start the run"):
            expect(page.get_by_role("button", name=name)).to_be_visible()
            reach(name)
            page.keyboard.press("Enter")
        expect(page.locator("#status")).to_have_text("running")
        reach("See every call")
        page.evaluate("scrollTo(0, 120)")
        may_answer.set()
        expect(page.locator("#announcer")).to_have_text("The run is finished.")
        expect(page.locator("#status")).to_have_text("finished")
        expect(page.get_by_role("link", name="See every call")).to_be_focused()
        assert page.evaluate("scrollY") == 120
