import io

import docx
import pymupdf
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from apps.accounts.models import AuditEntry, Role
from apps.desk.actions import set_style
from apps.desk.models import Item, Retest
from apps.exports.kinds import ExportKind
from apps.markup.models import Filing
from apps.markup.table import Markup
from apps.runs.bill_defaults import keep_brief
from tests import panel
from tests.amendments.test_packages import BILL
from tests.exports.exporting import exported
from tests.filed.test_papers import MONEY, paper_of
from tests.markup.clerking import CUT, DAYS, FEE, LOST, NEW, STRIKE, MarkupPages, numbers
from tests.pages import review_and_start, words_on

FITTING = (FEE.format(8), DAYS, CUT)


@pytest.fixture
def markup(office):
    return MarkupPages(office)


def test_the_table_has_each_ones_effect_money_duplicates_clashes_and_what_falls(markup):
    page = markup.take_in(
        NEW.format("Art"), STRIKE, FEE.format(8), FEE.format(2), FEE.format(8), DAYS, NEW.format("Bread")
    )
    assert "7 amendments were placed" in page.text
    rows = markup.rows()
    assert list(rows) == ["3", "4", "5", "6", "2", "1", "7"]
    assert rows["4"].effect == "Replaces “$5” with “$2” in section 2(a)."
    assert [rows[each].net_change_shown for each in "342"] == ["+$3", "−$3", ""]
    assert (numbers(rows["3"].duplicates), numbers(rows["3"].clashes)) == (["5"], ["4", "5", "2"])
    assert (numbers(rows["5"].falls_if), numbers(rows["3"].fells)) == (["3", "4"], ["4", "5"])
    assert rows["2"].falls_if == rows["7"].clashes == []  # an amended section can still be struck
    assert rows["4"].filing.item.number == 4
    by_money = markup.client.get(markup.url(), {"sort": "money"}).context["page"]
    assert numbers(by_money)[:3] == ["4", "3", "5"]


@pytest.mark.parametrize(
    ("chamber", "front", "expected"),
    [("uk", "", "2341"), ("uk", "Report Stage\n\n", "1234"), ("european_parliament", "", "4321")],
)
def test_the_voting_order_follows_the_chamber(markup, office, chamber, front, expected):
    set_style(office.analyst, markup.bill, chamber)
    paper = front + paper_of(NEW.format("Art"), FEE.format(8), DAYS, STRIKE)
    markup.client.post(markup.url("markup-intake"), {"text": paper})
    assert "".join(markup.rows()) == expected


def test_a_paper_taken_in_again_adds_nothing_and_a_bad_file_takes_nothing_in(markup):
    markup.take_in(*FITTING)
    assert "3 were here already" in markup.take_in(*FITTING).text
    files = [SimpleUploadedFile("good.txt", STRIKE.encode()), SimpleUploadedFile("letter.txt", b"Dear Chair")]
    page = markup.client.post(markup.url("markup-intake"), {"files": files})
    assert "letter.txt: It has no amendment" in page.text
    assert Filing.objects.count() == Item.objects.count() == 3


def test_staff_place_one_by_selecting_words_and_it_reaches_the_desk_only_when_whole(markup):
    markup.take_in(*FITTING, LOST + "\nIn section 4, strike “fined”.")
    filing = markup.rows()["4"].filing
    assert "There is no “objections” in section 3" in words_on(markup.client.get(filing.get_absolute_url()))

    def place(key, words, **pressed):
        text = markup.bill.latest_print().sections.get(key=key).section().passages[0].text
        start = text.index(words)
        path = (
            f"{markup.url('filing-place', filing.pk, key)}?at={key}.1&start={start}&end={start + len(words)}"
        )
        page = markup.client.get(path)
        seen = {"version": page.context["filing"].version, "print": page.context["print"].pk}
        assert markup.client.post(path, page.context["form"].initial | seen | pressed).status_code == 302

    place("s3", "a decision")
    assert markup.rows()["4"].entry is None
    place("s4", "fined", last="")
    row = markup.rows()["4"]
    assert [each.after for each in row.entry.rows] == [
        "Small firms may appeal rulings under section 2(c).",
        "A person who ignores section 3 shall be.",
    ]
    assert "“rulings”. In section 4, this amendment would remove “fined”." in row.entry.amendment.statement
    assert (row.filing.placed_by, row.is_edited) == (markup.office.analyst, False)


def test_a_lone_amendment_whose_line_could_fit_by_chance_waits_for_staff(office):
    pages = MarkupPages(office)
    pages.bill = office.bill()
    pages.client.post(
        pages.url("markup-intake"),
        {"text": f"AMENDMENT NO. 1 OFFERED BY MR. McDOE OF OHIO\n{MONEY.format(1, 7)}"},
    )
    filing = pages.rows()["1"].filing
    assert (filing.item, filing.sponsor) == (None, "Mr. McDoe of Ohio")
    assert "a fine of $75 (reduced by $5)" in words_on(pages.client.get(filing.get_absolute_url()))
    pages.client.post(filing.get_absolute_url(), {"confirm": "", "version": filing.version})
    assert pages.rows()["1"].net_change == -5


@pytest.mark.slow
def test_plenums_own_amendment_sheet_is_read_back(office, tmp_path):
    pages = MarkupPages(office)
    pages.bill = office.bill()
    ours = [
        pages.write("s1.1", change=("$240", "$120")),
        pages.write("s1.3", "strike"),
        pages.write("s2.3", "add", addition="(d) No route closes in winter."),
        pages.write("s3.1", "strike_section"),
    ]
    (path := tmp_path / "sheet.pdf").write_bytes(exported(office, pages.package(*ours), ExportKind.SHEET))
    with path.open("rb") as sheet:
        pages.client.post(pages.url("markup-intake"), {"files": sheet})
    assert [row.alterations for row in pages.rows().values()] == [each.alterations for each in ours]


def test_what_a_doubted_paper_left_unplaced_cannot_be_slipped_in_unchanged(markup):
    markup.take_in(CUT, LOST)
    filing = markup.rows()["1"].filing
    given = {"correct": "", "version": filing.version}
    assert (
        "its words as filed" in markup.client.post(filing.get_absolute_url(), given | {"wording": CUT}).text
    )
    markup.client.post(filing.get_absolute_url(), given | {"wording": CUT.replace("2(a)", "2")})
    row = markup.rows()["1"]
    assert (row.net_change, row.filing.text) == (-1, CUT)


@pytest.mark.slow
def test_after_a_reprint_the_paper_places_what_had_no_place_or_has_lost_it(markup):
    markup.take_in(*FITTING, LOST)
    markup.choose("position", {4: "rejected"})
    markup.reprint(
        BILL.replace("a decision", "objections")
        .replace("within 30 days of", "no later than 30 days after")
        .encode()
    )
    assert numbers(row for row in markup.rows().values() if not row.entry)[-1] == "4"
    assert markup.rows()["2"].entry is None
    markup.take_in(*FITTING, LOST)
    rows = markup.rows()
    assert all(row.entry for row in rows.values())
    assert (Item.objects.count(), rows["4"].filing.item.status) == (4, "rejected")


def test_saving_the_table_keeps_a_colleagues_changes_and_refuses_to_overwrite_one(markup):
    markup.take_in(*FITTING)
    opened = markup.form()
    markup.choose("position", {1: "accepted", 2: "accepted"})
    page = markup.choose("position", {2: "rejected", 3: "rejected"}, opened)
    assert "Someone changed No. 2" in page.text
    assert [each.position for each in Filing.objects.all()] == ["accepted", "accepted", "rejected"]


@pytest.mark.slow
def test_the_bill_as_amended_has_all_that_was_adopted_or_is_refused(markup):
    markup.take_in(
        CUT,
        CUT,
        "In section 2(a), strike “30” and insert “60”.",
        "In section 2(a), strike “30” and insert “90”.",
        NEW.format("Art"),
        NEW.format("Bread"),
        "In section 3, strike “may”.",
        LOST,
        STRIKE,
    )
    page = markup.choose("outcome", dict.fromkeys([1, 2, 3, 4, 5, 6], "adopted"))
    assert "No. 4 cannot be adopted as well as No. 3" in page.text
    assert numbers(markup.rows()["4"].felled_by) == ["3"]
    words = words_on(markup.client.get(markup.url("markup-amended"), {"clean": 1}))
    assert "a fee of $5 (reduced by $1) (reduced by $1) within 60 days" in words
    assert "fined. SEC. __. Art is exempt. SEC. __. Bread is exempt." in words

    markup.choose("outcome", {9: "adopted"})
    assert "reduced by" not in words_on(markup.client.get(markup.url("markup-amended")))
    file = docx.Document(io.BytesIO(markup.client.get(markup.url("markup-amended-docx")).content))
    assert [each.text for each in file.element.xpath("//w:ins//w:t")] == [
        "SEC. __. Art is exempt.",
        "SEC. __. Bread is exempt.",
    ]

    markup.choose("outcome", {8: "adopted"})
    assert "would lack No. 8" in markup.client.get(markup.url("markup-amended"), follow=True).text
    assert AuditEntry.objects.filter(action="record outcome").count() == 7


@pytest.mark.slow
def test_one_job_tests_them_all_within_its_estimate_and_checks_the_brief(markup, office, standin):
    def script(seen):
        if panel.kind(seen) == "screen":
            return {"reason": "It lowers the fee.", "breaches": "R1" if "reduced by" in seen.text else None}
        if panel.kind(seen) == "rate" and not panel.harmed(seen.text):
            # With no noise, which now and then confirms an amendment that changes nobody's mind.
            return {"reason": "I weigh the cost.", "rating": panel.usual_rating(seen.text)}
        return panel.amending(seen)

    standin.script = script
    keep_brief(office.analyst, markup.bill, {"constraints": "Keep the fee", "locked": "3"})
    markup.take_in(DAYS, DAYS, CUT, "In section 3, strike “may” and insert “must”.", NEW.format("Art"))
    assert markup.rows()["4"].breaches == ["It changes Section 3, which is locked."]
    assert Markup(markup.bill).unchecked == 5

    given = {"pool": "general", "size": 12, "model": "claude-haiku"}
    review = markup.client.post(markup.url("markup-test"), given)
    review_and_start(markup.client, markup.url("markup-test"), given)
    retest = office.work(Retest.objects.get())
    fewest, most = review.context["forecast"].calls
    assert fewest <= retest.job.sent <= most
    assert not any("Ms. Doe" in each.text for each in standin.calls)
    rows = markup.rows()
    assert [rows[each].entry.amendment.verdict for each in "123"] == ["confirmed", "confirmed", "unconfirmed"]
    assert "Keep the fee" in rows["3"].breaches[0]
    assert (rows["1"].breaches, Markup(markup.bill).unchecked) == ([], 0)
    assert "Confirmed: a gain of" in markup.page(rows["1"].filing.item)
    assert markup.client.get(reverse("calls", args=[retest.pk])).status_code == 200

    keep_brief(office.analyst, markup.bill, {"constraints": "Keep the board"})
    assert (markup.rows()["3"].breaches, Markup(markup.bill).unchecked) == ([], 5)


@pytest.mark.slow
def test_the_book_has_a_page_for_each_in_pdf_and_the_same_words_in_word(markup):
    markup.take_in(FEE.format(8) + "\n\nExplanation: Fees <b>are</b> too low.", FEE.format(2), DAYS, LOST)
    markup.choose("position", {1: "accepted"})
    pages = [
        " ".join(page.get_text().split())
        for page in pymupdf.open(stream=markup.client.get(markup.url("markup-pdf")).content)
    ]
    assert [page.partition(" by ")[0] for page in pages[1:]] == ["No. 1", "No. 2", "No. 3", "No. 4"]
    word = docx.Document(io.BytesIO(markup.client.get(markup.url("markup-docx")).content))
    in_word = " ".join(each.text or "" for each in word.element.xpath("//w:t"))
    for words in ("+$3 net", "These fall: No. 2.", "Fees <b>are</b> too low.", "Not placed in this print"):
        assert words in " ".join(pages)
        assert words in " ".join(in_word.split())
    assert sum(bool(each.paragraph_format.page_break_before) for each in word.paragraphs) == 4


def test_a_viewer_sees_the_table_and_changes_nothing(markup, office):
    markup.take_in(*FITTING, LOST)
    form, filing = markup.form(), markup.rows()["4"].filing
    viewer = markup.client_of(office.member(Role.VIEWER))
    assert "<select" not in viewer.get(markup.url()).text
    assert viewer.post(markup.url(), form).status_code == 403
    assert viewer.post(filing.get_absolute_url(), {"rename": "", "version": 1}).status_code == 403


@pytest.mark.slow
def test_with_300_that_clash_the_pages_stay_small_and_next_open_one_reaches_them_all(markup):
    markup.take_in(*(FEE.format(10 + n) for n in range(300)))
    first = Item.objects.first()
    for path, most in (
        (markup.url("desk"), 150_000),
        (markup.url(), 400_000),
        (first.get_absolute_url(), 60_000),
    ):
        with CaptureQueriesContext(connection) as queries:
            assert len(markup.client.get(path).content) < most, path
        assert len(queries) < 60, path
    Item.objects.filter(number__gt=4).update(status="rejected")
    item, visited = first, []
    for _ in range(4):
        item = markup.client.get(item.get_absolute_url()).context["next"]
        visited.append(item.number)
    assert visited == [2, 3, 4, 1]


def test_insertions_at_one_point_and_a_longer_replacement_can_follow_one_another(markup):
    add = "At the end of section 3, add the following:\n(b) {} may appeal."
    longer = "In section 2(a), strike “pay a fee of $5” and insert “register”."
    proviso = "In section 4, insert “{}” before the period at the end."
    markup.take_in(
        longer,
        FEE.format(8),
        add.format("Cats"),
        add.format("Dogs"),
        proviso.format("once"),
        proviso.format("a day"),
    )
    rows = markup.rows()
    assert list(rows)[:2] == ["2", "1"]
    assert not any(row.falls_if for row in rows.values())
    markup.choose("outcome", dict.fromkeys(range(1, 7), "adopted"))
    words = words_on(markup.client.get(markup.url("markup-amended"), {"clean": 1}))
    for expected in ("shall register within", "Cats may appeal. (b) Dogs may appeal.", "fined once a day."):
        assert expected in words


def test_what_a_reprint_has_taken_in_is_not_made_again(markup):
    markup.take_in(NEW.format("Art"), FEE.format(8), NEW.format("Bread"))
    markup.choose("outcome", dict.fromkeys((1, 2, 3), "adopted"))
    markup.reprint((BILL.replace("$5", "$8") + "SEC. 5. Art is exempt.\n").encode())
    page = markup.client.get(markup.url("markup-amended"), {"clean": 1, "all": 1})
    assert sorted(numbers(page.context["markup"].printed_already)) == ["1", "2"]
    assert [words_on(page).count(f"{each} is exempt") for each in ("Art", "Bread")] == [1, 1]


def test_a_paper_taken_in_again_after_a_sponsor_was_corrected_adds_nothing(markup):
    markup.take_in(*FITTING)
    Filing.objects.update(sponsor="Ms. Roe")
    assert "3 were here already" in markup.take_in(*FITTING).text
