"""A wrong file as a new print, a print withdrawn, and a bill's other language."""

import io

import openpyxl
import pymupdf
import pytest
from django.urls import reverse

from apps.accounts.models import Role
from apps.bills.models import Bill, Print
from apps.bills.tasks import read_print
from apps.desk.bundle import Bundle
from apps.desk.models import Item
from apps.exports.contents import Contents
from apps.exports.first_page import FirstPage
from apps.exports.kinds import ExportKind
from apps.runs.models import Run
from tests.api.calling import Script, upload
from tests.desk.desk import Desk
from tests.exports.exporting import exported
from tests.reader.press import Press

FERRIES = """SEC. 1. SHORT TITLE.
This Act may be cited as the "Ferry Fares Act".
SEC. 2. FARES.
(a) The fare for a crossing shall be $6 for each adult.
(b) A child who travels with an adult shall cross free of charge.
SEC. 3. TIMETABLE.
The harbour board shall publish a timetable before the first of May each year.
"""
REVISED = (
    FERRIES.replace("Ferry Fares", "Fair Ferries")
    .replace("SEC. 3.", "SEC. 4.")
    .replace("SEC. 2.", "SEC. 2. AIM.\nFares shall be fair.\nSEC. 3.")
    .replace("first of May", "last of June")
)
KENNELS = """SEC. 1. SHORT TITLE.
This Act may be cited as the "Kennel Licences Act".
SEC. 2. LICENCES.
Nobody may board more than four dogs without a licence from the county.
"""
STATE = ("print", "stored_alteration", "carried_to", "anchoring", "anchoring_note", "status", "statement")


@pytest.fixture
def desk(office, standin):
    desk = Desk(office, FERRIES)
    desk.write("s2.1", change=("$6", "$4"))
    desk.write("s3.1", change=("May", "April"))
    return desk


def state():
    bill = Bill.objects.get()
    return bill.title, bill.latest_print(), list(Item.objects.values(*STATE))


def press(desk, verb, print_):
    return desk.client.post(reverse(f"print-{verb}", args=[print_.pk]), follow=True).text


def checks_on(run):
    return " ".join(FirstPage(Contents.of(Run.objects.get(pk=run.pk))).reservations.before_acting)


@pytest.mark.slow
def test_another_bills_file_is_held_and_changes_nothing_until_it_is_discarded(desk, office):
    before = state()
    wrong = desk.reprint(KENNELS.encode(), "kennels.txt")
    assert "Is kennels.txt a new print of this bill?" in desk.page(desk.bill)
    desk.client.get(reverse("desk", args=[desk.bill.pk]))
    assert state() == before
    assert office.start(desk.bill).print == before[1]
    amend = desk.client.post(f"{reverse('amend', args=[wrong.pk, 's2'])}?at=s2.1", {"kind": "strike"})
    assert "This print is held" in amend.text

    assert "kennels.txt is discarded" in press(desk, "discard", wrong)
    assert (state(), Print.objects.count(), wrong.file.storage.exists(wrong.file.name)) == (before, 1, False)
    assert "not waiting" in press(desk, "discard", before[1])


@pytest.mark.slow
def test_a_real_revision_is_not_held_and_an_earlier_run_keeps_its_title(desk, office):
    run = office.run(desk.bill)
    desk.reprint(REVISED.encode())
    assert (state()[0], [each.anchoring for each in Item.objects.all()]) == (
        "Fair Ferries Act",
        ["moved", "broken"],
    )
    memo = pymupdf.open(stream=exported(office, run, ExportKind.MEMO))
    assert memo.metadata["title"] == "Proposed amendments: Ferry Fares Act"
    assert ("Ferry Fares Act" in memo[0].get_text(), "Fair Ferries" in memo[0].get_text()) == (True, False)
    assert (
        openpyxl.load_workbook(io.BytesIO(exported(office, run, ExportKind.WORKBOOK)))["About"]["A1"].value
        == run.title
    )
    assert "The bill has a later print." in checks_on(run)


@pytest.mark.slow
def test_withdrawing_prints_one_by_one_restores_exactly_what_was_there(desk, office):
    first = state()
    revised = desk.reprint(REVISED.encode())
    second = state()
    wrong = desk.reprint(KENNELS.encode(), "kennels.txt")
    press(desk, "confirm", wrong)
    assert (state()[0], {each.anchoring for each in Item.objects.all()}) == (
        "Kennel Licences Act",
        {"broken"},
    )
    run = office.run(Bill.objects.get())
    assert "not the current print" in press(desk, "withdraw", revised)

    assert (
        "again called “Fair Ferries Act”" in desk.client.get(reverse("print-withdraw", args=[wrong.pk])).text
    )
    press(desk, "withdraw", wrong)
    assert state() == second
    press(desk, "withdraw", revised)
    assert state() == first
    assert "only print" in press(desk, "withdraw", first[1])
    assert "second.txt was withdrawn" in desk.page(Item.objects.first())

    assert run.reference in desk.page(desk.bill)
    assert "Kennel Licences Act" in pymupdf.open(stream=exported(office, run, ExportKind.SHEET))[0].get_text()
    assert "This print has been withdrawn." in checks_on(run)


@pytest.mark.slow
def test_work_done_on_a_print_outlives_its_withdrawal(desk):
    first, revised = desk.bill.latest_print(), desk.reprint(REVISED.encode())
    fare = Item.objects.first()
    words = "(a) The fare for a crossing shall be $3 for each adult."
    desk.client.post(reverse("item-edit", args=[fare.pk]), {"text": words, "version": fare.version})
    placeless = desk.write("s2.1", change=("fair", "low"))
    press(desk, "withdraw", revised)
    fare.refresh_from_db()
    assert (fare.print, fare.alteration.section, fare.alteration.edits[0].new) == (first, "s2", "$3")
    assert "Its print was withdrawn" in desk.page(placeless)
    assert "no place in the current print" in desk.page(desk.package(fare, placeless))


@pytest.mark.slow
def test_a_memo_that_spoke_of_a_later_print_is_not_handed_out_once_that_is_withdrawn(desk, office):
    run, revised = office.run(desk.bill), desk.reprint(REVISED.encode())
    exported(office, run, ExportKind.JSON)
    press(desk, "withdraw", revised)
    exported(office, run, ExportKind.JSON)
    assert (run.exports.count(), "later print" in checks_on(run)) == (2, False)


@pytest.mark.slow
def test_the_api_holds_confirms_withdraws_and_discards(desk, office):
    api, before, bill = Script(office), state(), f"bills/{desk.bill.pk}/"
    wrong = api.reprint(desk.bill, KENNELS)
    told, print_ = api.get(bill), api.get(f"prints/{wrong}/")
    assert (told["held_print"], told["print"], told["title"]) == (wrong, str(before[1].pk), before[0])
    assert (print_["standing"], print_["title"]) == ("held", "Kennel Licences Act")
    assert (
        "Confirm or discard" in api.post_files(f"{bill}prints/", 400, file=upload("x.txt", REVISED))["detail"]
    )
    Script(office, office.member(Role.VIEWER)).post(f"prints/{wrong}/confirm/", 403)

    assert api.post(f"prints/{wrong}/confirm/")["standing"] == "accepted"
    assert (api.get(bill)["print"], api.get(bill)["held_print"]) == (wrong, None)
    assert api.post(f"prints/{wrong}/withdraw/")["standing"] == "withdrawn"
    api.post(f"prints/{api.reprint(desk.bill, KENNELS)}/discard/", 204)
    assert state() == before


@pytest.mark.slow
def test_reading_the_other_language_leaves_the_title_the_desk_and_the_memo_alone(office, standin, tmp_path):
    desk = Desk(office, FERRIES)
    content = Press(3, columns="bilingual").save(tmp_path / "bill.pdf").read_bytes()
    desk.bill.delete()
    desk.bill = bill = office.bill(content, "bill.pdf")
    run = office.run(bill)
    desk.client.post(reverse("to-desk", args=[run.pk]))
    item = Item.objects.first()
    package, (title, english, items) = desk.package(item), state()

    desk.client.post(reverse("read-again", args=[bill.pk]), {"language": "fr"})
    read_print(str(bill.latest_print().pk))
    french = bill.latest_print()
    assert "in the English text" in desk.client.get(reverse("desk", args=[bill.pk])).text
    assert (state(), french.language) == ((title, french, items), "fr")
    page = desk.page(bill)
    assert ("What changed" in page, "Withdraw" in page, "later print" in checks_on(run)) == (False,) * 3
    assert [entry.item for entry in Bundle.of(package).entries] == [item]
    Item.objects.update(carried_to=french, anchoring="broken")  # as version 0.1.0 stored them
    desk.page(package)
    assert state()[2] == items
    in_french = desk.write(french.read_sections()[-1].passages[0].id, "strike")
    both = {"name": "Both", "version": 1, "items": [item.pk, in_french.pk]}
    assert "different languages" in desk.client.post(reverse("package-new", args=[bill.pk]), both).text

    desk.client.post(reverse("read-again", args=[bill.pk]), {"language": "en"})
    assert (bill.latest_print(), bill.prints.count(), Item.objects.filter(anchoring="broken").count()) == (
        english,
        2,
        0,
    )
