"""Doubts and corrections, through the pages and the API."""

import io
from unittest import mock

import docx
import pymupdf
import pytest
from django.core.files.base import ContentFile
from django.urls import reverse

from apps.accounts.audit_words import sentence
from apps.accounts.models import AuditEntry, Role
from apps.bills.actions import type_bill, upload_bill
from apps.bills.models import Bill, Print
from apps.bills.prints import read_again, withdraw_print
from apps.bills.tasks import read_print
from apps.experiments.models import Arm
from apps.exports.actions import order_export
from apps.exports.contents import Contents
from apps.exports.kinds import ExportKind
from apps.exports.tasks import make_export
from apps.journal.models import Job
from apps.runs.results import result_json
from tests.conftest import read_here
from tests.desk.desk import Desk
from tests.pages import review_and_start, words_on
from tests.reader.test_corrections import BILL

MISREAD = BILL.replace("SEC. 3. REPORTS.", "")
GAP = "Section 2 is followed by section 4."
START = {"procedure": "quick", "pool": "general", "model": "claude-haiku"}


class Checker(Desk):
    @property
    def print(self):
        return Bill.objects.get(pk=self.bill.pk).latest_print()

    @property
    def keys(self):
        return [row.key for row in self.print.sections.all()]

    def correct(self, action, section, print_=None, **given):
        path = reverse("correct", args=[(print_ or self.print).pk, section])
        given = {"action": action, "section": section, **given}
        return self.client.post(f"{path}?action={action}&at={given.get('at', '')}", given, follow=True)

    def press(self, name, print_=None, **given):
        return self.client.post(reverse(name, args=[(print_ or self.print).pk]), given, follow=True)

    def start_section_3(self, print_=None):
        return self.correct("start", "s2", print_, at="s2.3", number="3")

    def finish_reading(self):
        with mock.patch("apps.bills.file_reading.read_in_sandbox", read_here):
            read_print(str(self.print.pk))


@pytest.fixture
def desk(office):
    return Checker(office, MISREAD)


@pytest.mark.slow
def test_nothing_starts_from_the_pages_until_staff_say_that_the_reading_is_right(desk, standin):
    client, review = desk.client, reverse("review", args=[desk.bill.pk])
    assert GAP in desk.page(desk.bill)
    assert "Review the room" not in desk.page(desk.bill)
    check = words_on(client.get(review, follow=True))
    assert GAP in check
    assert "A report names each street tree" in check
    experiment = {"bills": [desk.bill.pk], "arms": [Arm.objects.first().slug], "repeats": 2}
    for path, given in (
        (review, START),
        (review, START | {"find": "x"}),
        (reverse("ensemble-review", args=[desk.bill.pk]), START | {"repeats": 2}),
        (
            reverse("experiment-new", args=["office"]),
            START | experiment | {"procedure": "plenary", "pool": ""},
        ),
    ):
        assert "Check the reading" in words_on(review_and_start(client, path, given)), path
    assert not Job.objects.exists()

    for _ in range(2):
        page = desk.press("print-settle", doubt=1)
    assert f"Found to be right {GAP} analyst" in words_on(page)
    (entry,) = AuditEntry.objects.filter(action="settle doubt")
    assert "is read rightly" in sentence(entry)
    assert review_and_start(client, review, START).status_code == 302
    desk.press("print-settle", doubt=1, reopen="")
    assert desk.print.open_doubts == [GAP]


@pytest.mark.parametrize("question", [False, True])
def test_what_is_typed_is_never_doubted(office, question):
    bill = type_bill(office.analyst, office.workspace, "Buses shall be free.", question=question)
    read_print(str(bill.latest_print().pk))
    assert (bill.latest_print().status, bill.latest_print().doubts) == ("ready", [])
    assert office.bill(b"Buses shall be free.").latest_print().open_doubts


@pytest.mark.slow
def test_the_api_goes_on_and_the_result_the_page_and_the_memo_lead_with_the_doubts(office, desk, standin):
    api = office.api()
    assert api.get(f"/api/v1/bills/{desk.bill.pk}/").json()["doubts"] == [GAP]
    assert api.post("/api/v1/runs/", {"bill": desk.bill.pk}).status_code == 201
    run = office.run(desk.bill)
    assert next(iter(api.get(f"/api/v1/runs/{run.pk}/result/").json().items())) == ("doubts", [GAP])
    assert desk.page(run).index(GAP) < desk.page(run).index("Recommendation")
    forked = desk.client.post(reverse("fork", args=[run.pk]), {"point": "s2/1", "lambda": 1}, follow=True)
    assert "Check the reading" in words_on(forked)

    pdf, word = (order_export(office.analyst, run, kind) for kind in (ExportKind.MEMO, ExportKind.WORD_MEMO))
    for export in (pdf, word):
        make_export(str(export.pk))
        export.refresh_from_db()
    first_page = " ".join(pymupdf.open(stream=pdf.file.read())[0].get_text().split())
    in_word = " ".join(each.text for each in docx.Document(io.BytesIO(word.file.read())).paragraphs)
    for text in (first_page, in_word):
        assert text.index(GAP) < text.index("Your goal")

    settled = api.post(f"/api/v1/prints/{run.print_id}/settle/", {"doubt": 1}, format="json").json()
    assert settled["doubts"][0]["settled_by"] == "analyst"
    run = type(run).objects.get(pk=run.pk)
    assert result_json(run)["doubts"] == []
    assert Contents.of(run).why_out_of_date(pdf)


@pytest.mark.slow
def test_a_correction_makes_a_print_and_earlier_runs_keep_theirs(office, desk, standin):
    run, first = office.run(desk.bill), desk.print
    assert "Started “Section 3” at “(a) A report names" in words_on(desk.start_section_3())
    assert desk.keys == ["front", "s1", "s2", "s3", "s4", "s5"]
    assert (desk.print.open_doubts, desk.print.file, desk.print.based_on) == ([], first.file, first)
    assert GAP in desk.page(run)
    assert not first.sections.filter(key="s3").exists()
    assert office.run(desk.bill).outcome.coverage.sections == 5
    assert "report" not in AuditEntry.objects.get(action="correct reading").detail


def test_a_second_press_makes_nothing_more_and_a_stale_page_changes_nothing(desk):
    first = desk.print
    desk.start_section_3()
    assert "has changed" not in words_on(desk.start_section_3(first))
    assert "has changed since you opened" in words_on(desk.correct("merge", "s4", first))
    assert "has changed since you opened" in words_on(desk.press("print-undo", first))
    assert desk.client.get(reverse("correct", args=[first.pk, "s2"])).url == desk.bill.get_absolute_url()
    assert desk.bill.prints.count() == 2


def test_a_refusal_keeps_what_was_typed(desk):
    page = desk.correct("mend", "s4", at="s4.1", words="$60", new_words="<b>$80")
    assert "“$60” is not in this passage" in words_on(page)
    assert 'value="&lt;b&gt;$80"' in page.text


def test_a_viewer_sees_the_doubts_and_no_button(office, desk):
    page = words_on(
        desk.client_of(office.member(Role.VIEWER)).get(reverse("check-reading", args=[desk.print.pk]))
    )
    assert GAP in page
    assert not any(each in page for each in ("The reading is right", "Correct it", "Start a section here"))


@pytest.mark.slow
def test_amendments_follow_their_words_through_corrections_and_back(desk):
    items = [
        desk.write("s2.4", change=("public", "secret")),
        desk.write("s2.4", "strike"),
        desk.write("s2.3", "add", addition="(aa) It has a map."),
        desk.write("s2.4", "add_section", addition="SEC. 3A. It is audited."),
        desk.write("s4.1", change=("$50", "$75")),
    ]

    def places():
        for item in items:
            item.refresh_from_db()
        return [None if item.broken else item.alteration.passage for item in items]

    before = places()
    desk.start_section_3()
    assert places() == ["s3.2", "s3.2", "s3.1", "s3.2", "s4.1"]
    desk.correct("mend", "s4", at="s4.1", words="permit", new_words="felling licence")
    desk.correct("rename", "s4", number="4A", heading="Charges")
    assert places()[4] == "s4a.1"
    assert "costs <del>$50</del><ins>$75</ins>" in desk.page(items[4]).replace("> <", "><")
    desk.correct("exclude", "s4a")
    assert places()[4] is None
    assert "not part of the law" in items[4].anchoring_note
    for _ in range(4):
        desk.press("print-undo")
    assert (places(), desk.print.open_doubts) == (before, [GAP])
    assert "nothing to undo" in words_on(desk.press("print-undo"))


def test_a_strike_of_a_whole_section_is_not_narrowed_in_silence(desk):
    item = desk.write("s2.1", "strike_section")
    desk.start_section_3()
    item.refresh_from_db()
    assert item.broken


def test_a_mended_word_is_shown_as_staffs(desk):
    desk.correct("mend", "s4", at="s4.1", words="$50", new_words="<i>$80")
    page = desk.client.get(reverse("section", args=[desk.print.pk, "s4"]))
    assert "Mended by staff: <i>$80 was read as “$50”." in words_on(page)
    assert desk.print.open_doubts == [GAP]


def test_a_rival_is_read_and_can_be_undone(desk):
    first = desk.print
    for _ in range(2):
        desk.press("print-rival", first, numbering="headings")
    desk.finish_reading()
    assert desk.bill.prints.count() == 2
    assert not any(each.number for each in desk.print.read_sections())
    assert not any("afresh" in each for each in desk.print.open_doubts)
    desk.press("print-undo")
    assert desk.print == first
    assert "no such other reading" in words_on(desk.press("print-rival", numbering="nonsense"))


@pytest.mark.parametrize("way", ["read again", "rival", "both", "withdrawn and sent again"])
def test_corrections_are_never_lost_in_silence(office, desk, way):
    if way == "withdrawn and sent again":
        desk.reprint(second := MISREAD.replace("$50", "$60").encode())
    desk.start_section_3()
    corrected = desk.print
    if way in ("read again", "both"):
        read_again(office.analyst, desk.bill, "", queue=False)
        desk.finish_reading()
    if way in ("rival", "both"):
        desk.press("print-rival", numbering="headings")
    if way == "withdrawn and sent again":
        assert "The 1 correction" in words_on(desk.client.get(reverse("print-withdraw", args=[corrected.pk])))
        withdraw_print(office.analyst, corrected)
        desk.reprint(second)
    desk.finish_reading()
    assert "Started “Section 3”" in desk.print.open_doubts[0]
    if way in ("read again", "rival"):
        desk.press("print-undo")
        assert desk.print == corrected


def test_sending_the_file_again_leaves_a_corrected_reading_as_it_is(office, desk):
    desk.start_section_3()
    corrected = desk.print
    Print.objects.update(reader_version=1)
    upload_bill(office.analyst, office.workspace, ContentFile(MISREAD.encode(), "again.txt"), queue=False)
    assert desk.print == corrected


def test_the_api_corrects_and_undoes_and_deleting_takes_every_reading(office, desk):
    api, first = office.api(), desk.print
    given = {"action": "start", "section": "s2", "at": "s2.3", "number": "3"}
    made = api.post(f"/api/v1/prints/{first.pk}/correct/", given, format="json").json()
    assert (made["doubts"], made["based_on"], made["corrections"][0]["by"]) == ([], str(first.pk), "analyst")
    stale = api.post(f"/api/v1/prints/{first.pk}/correct/", given | {"number": "7"}, format="json")
    assert stale.status_code == 409
    assert api.post(f"/api/v1/prints/{made['id']}/undo/").json()["id"] == str(first.pk)
    desk.start_section_3()
    assert api.delete(f"/api/v1/bills/{desk.bill.pk}/").status_code < 300
    assert not Print.objects.exists()
    assert not first.file.storage.exists(first.file.name)
