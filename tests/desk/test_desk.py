import pytest
from django.urls import reverse

from apps.accounts.models import Role
from apps.desk.models import Item
from tests import panel
from tests.amendments.test_packages import BILL
from tests.desk.desk import Desk
from tests.standin.replies import Refusal

WAIVER = ("$5", "$5 unless hardship is shown")


@pytest.fixture
def desk(office, standin):
    return Desk(office)


@pytest.mark.slow
def test_a_runs_amendment_is_edited_outdated_and_retested_by_a_fresh_panel(desk, office, standin):
    run = office.run(
        desk.bill, procedure="consensus", settings={"provisions": 1, "max_rounds": 1, "confirmers": 12}
    )
    for _ in range(2):
        desk.client.post(reverse("to-desk", args=[run.pk]))
    item = Item.objects.get()
    desk.client.post(item.get_absolute_url(), {"status": "accepted", "version": 1, "text": "It helps."})
    assert "Confirmed: a gain of" in desk.page(item)

    edit = reverse("item-edit", args=[item.pk])
    words = desk.client.get(edit).context["form"].initial["text"]
    desk.client.post(edit, {"text": f"{words} Always.", "version": 2})
    page = desk.page(item)
    assert "The score is out of date" in page
    assert "Confirmed: a gain of" not in page
    assert [str(step) for step in item.steps.all()][1:] == [
        "analyst accepted it",
        "analyst edited it, which reopened it",
    ]

    assert "who had no part in choosing" in desk.retest(item, size=60).text
    standin.calls.clear()
    retest = desk.retest(item)
    ratings = [seen for seen in standin.calls if panel.kind(seen) == "rate"]
    assert (len(ratings), sum("Always." in seen.text for seen in ratings)) == (48, 12)
    assert not set(retest.panel) & run.outcome.choosers
    assert "Confirmed: a gain of" in desk.page(item)
    assert "Always" not in type(run).objects.get().outcome.amendments[0].new_text


def test_two_people_editing_at_once_never_overwrite_each_other(desk, office):
    item, other = desk.write("s2.1", change=("$5", "$6")), desk.client_of(office.member(Role.OWNER))
    edit, was = (
        reverse("item-edit", args=[item.pk]),
        "(a) A small firm shall pay a fee of {} within 30 days of each notice.",
    )
    other.post(edit, {"text": was.format("$7"), "version": 1})
    refused = desk.client.post(edit, {"text": was.format("$8"), "version": 1})
    assert "owner edited it after you opened this page" in refused.text
    assert ("<ins>$7</ins>" in refused.text, was.format("$8") in refused.text) == (True, True)
    late = desk.client.post(
        item.get_absolute_url(), {"status": "accepted", "version": 1, "text": "Fine by me."}
    )
    assert ("was not saved" in late.text, "Fine by me." in late.text) == (True, True)
    item.refresh_from_db()
    assert (item.alteration.edits[0].new, item.status) == ("$7", "open")

    desk.client.post(edit, {"text": was.format("$8"), "version": refused.context["form"]["version"].value()})
    assert [step.redline[2]["text"] for step in item.steps.all()] == ["$6", "$7", "$8"]

    package = desk.package(item)
    change = reverse("package-edit", args=[package.pk])
    other.post(change, {"name": "Theirs", "version": 1, "items": [item.pk]})
    assert (
        "was not saved" in desk.client.post(change, {"name": "Mine", "version": 1, "items": [item.pk]}).text
    )
    assert type(package).objects.get().name == "Theirs"


def test_staff_write_each_kind_of_amendment_and_see_the_bill_as_amended(desk):
    assert "change nothing" in desk.write("s2.1").text
    assert "no words here" in desk.write("s2.1", "add", addition=" … ").text
    package = desk.package(
        desk.write("s2.1", change=("30", "60")),
        desk.write("s2.2", "strike"),
        desk.write("s2.5", "add", addition="(d) <b>Cash</b> is accepted."),
        desk.write("s3.1", "strike_section"),
        desk.write("s4.1", "add_section", addition="SEC. 5. REVIEW.\r\nThe board reports yearly."),
    )
    response = desk.client.get(reverse("as-amended", args=[package.pk]), {"all": 1, "clean": 1})
    lines = BILL.replace("30", "60").splitlines()
    assert [row.after for rows in response.context["sections"] for row in rows if row.after] == [
        *lines[:4],
        lines[7],
        "(d) <b>Cash</b> is accepted.",
        *lines[10:],
        "SEC. 5. REVIEW.",
        "The board reports yearly.",
    ]
    assert "<b>Cash" not in response.text
    assert desk.retest(package).confirmation.paired == 12


@pytest.mark.slow
def test_a_package_with_a_clash_is_neither_tested_nor_exported_until_one_is_rejected(desk, standin):
    one, other = desk.write("s2.1", change=WAIVER), desk.write("s2.1", "strike")
    package = desk.package(one, other)
    assert "one strikes the provision that the other changes" in desk.page(package)
    assert "Clashes with" in desk.client.get(reverse("desk", args=[desk.bill.pk])).text
    assert "cannot both stand" in desk.retest(package).text
    exports = reverse("package-exports", args=[package.pk])
    assert "Choose between them" in desk.client.post(exports, {"kind": "memo.pdf", "paper": "a4"}).text
    assert not standin.calls
    desk.client.post(other.get_absolute_url(), {"status": "rejected", "version": 1})
    assert desk.retest(package).confirmation.verdict == "confirmed"
    assert "It was rejected on review" in desk.page(package)


def test_a_retest_with_too_few_answers_gives_no_score(desk, standin):
    item = desk.write("s2.1", change=WAIVER)
    standin.script = lambda seen: Refusal() if panel.amended(seen.text) else panel.amending(seen)
    assert desk.retest(item).job.status == "failed"
    assert "No fresh panel has tested" in desk.page(item)


def test_the_chamber_changes_the_wording(desk):
    item = desk.write("s2.1", change=("$5", "$6"))
    desk.client.post(reverse("chamber", args=[desk.bill.pk]), {"chamber": "tweede_kamer"})
    assert "In artikel 2, onderdeel a, wordt «$5» vervangen door «$6»." in desk.page(item)


@pytest.mark.slow
def test_a_reprint_marks_each_amendment_and_keeps_the_scores_that_still_hold(desk):
    kept, moved = desk.write("s2.1", change=WAIVER), desk.write("s4.1", change=("fined", "warned"))
    broken = desk.write("s1.1", change=("10", "20"))
    desk.retest(kept)
    new = BILL.replace("10 employees", "50 employees").replace(
        "SEC. 4.", "SEC. 4. STAFF.\nHire some.\nSEC. 5."
    )
    print_ = desk.reprint(new.encode())
    assert [each.anchoring for each in Item.objects.all()] == ["unchanged", "moved", "broken"]
    assert "In section 5, strike" in desk.page(moved)
    assert "Confirmed: a gain of" in desk.page(kept)
    assert "no place in the current print" in desk.page(desk.package(kept, broken))
    changes = desk.client.get(reverse("changes", args=[print_.pk])).text
    assert "1 part changed, 1 added, 0 removed, 1 only renumbered and 2 the same" in " ".join(changes.split())
    assert "<del>10</del><ins>50</ins>" in changes

    desk.reprint(BILL.encode() + b"SEC. 5. END.\nThat is all.", "third.txt")
    assert [each.anchoring for each in Item.objects.all()] == ["unchanged", "moved", "unchanged"]


def test_a_reprint_that_cannot_be_read_leaves_the_earlier_print_standing(desk):
    first = desk.bill.latest_print()
    desk.reprint(b"%PDF-1.7 damaged", "second.pdf")
    assert desk.bill.latest_print() == first
    assert "second.pdf could not be read" in desk.page(desk.bill)


@pytest.mark.slow
def test_a_score_and_a_statement_do_not_outlive_the_words_they_were_for(desk):
    item = desk.write("s2.1", change=WAIVER, statement="It adds a waiver.")
    desk.retest(desk.package(item))
    assert "Confirmed: a gain of" in desk.page(item)
    desk.retest(item)
    edit = reverse("item-edit", args=[item.pk])
    given = {"text": "(a) No fee is due.", "statement": item.statement, "version": 1, "print": item.print_id}

    print_ = desk.reprint(BILL.replace("double", "treble").encode())
    assert "The score is out of date" in desk.page(item)
    refused = desk.client.post(edit, given).text
    assert ("A new print arrived" in refused, "No fee is due" in refused) == (True, True)
    desk.client.post(edit, given | {"version": 2, "print": print_.pk})
    assert (Item.objects.get().version, Item.objects.get().statement) == (3, "")
