import pytest
from django.core.files.storage import default_storage
from django.urls import reverse
from lxml import html

from apps.accounts.audit_words import sentence
from apps.accounts.models import AuditEntry, Role
from apps.deletion.actions import delete_bill
from apps.journal.models import Call
from apps.letters.models import FrozenLetters, Letter, LetterJob, Position
from apps.letters.tasks import read_letter
from tests.api.calling import Script, upload
from tests.letters import writing
from tests.letters.writing import FORM, GUILD, STRIKE, comments, counts, read, sheet
from tests.pages import press, words_on


def test_from_a_spreadsheet_to_a_corrected_position_beside_its_section(office, bill, client):
    client.force_login(office.analyst)
    rows = [("<s>Al</s>", f"<script>x</script> {STRIKE}"), ("Bo", FORM), ("Cy", FORM)]
    added = client.post(
        reverse("letters-add", args=[bill.pk]), {"comments": "yes", "spreadsheet": sheet(rows)}
    )
    assert "3 came in, 2 of them copies of 1 form letter. 0 have been read." in words_on(
        client.get(added.url)
    )
    review = client.post(reverse("letters-read", args=[bill.pk]), {"model": "claude-haiku"})
    comments(office, bill, "A late one.")
    review = press(client, review, "Start reading")
    assert "Nothing was started" in review.text
    press(client, review, "Start reading")
    assert "been through 0 of 3 texts" in words_on(client.get(reverse("letters-progress", args=[bill.pk])))
    office.work(LetterJob.objects.get())
    assert client.get(reverse("letters-progress", args=[bill.pk]))["HX-Refresh"]

    position = Position.objects.get(section="s3")
    address = reverse("position-edit", args=[bill.pk, position.letter_id, position.pk])
    given = {
        "section": "s2",
        "stance": "change",
        "asks": "Spare workshops",
        "quotation": "the fee would ruin us",
    }
    assert "does not have these words" in client.post(address, given).text
    page = client.post(address, given | {"quotation": "THE FEE would close our workshops"}, follow=True)
    assert "<mark>the fee would close our workshops.</mark>" in page.text
    assert "<script>x" not in page.text
    beside = words_on(client.get(reverse("section", args=[bill.ready_print().pk, "s2"])))
    assert "Wants it changed. <s>Al</s> asks: Spare workshops “the fee would close our workshops.”" in beside
    client.post(address, {"delete": "yes"})
    assert "Section 2" not in counts(bill)


def test_an_unread_letter_is_never_shown_as_having_no_position(office, bill, client, standin):
    client.force_login(office.analyst)
    (letter,) = comments(office, bill, STRIKE)
    standin.script = lambda seen: {}
    read(office, bill)
    assert "1 unread, as the model gave no usable" in words_on(client.get(reverse("letters", args=[bill.pk])))
    assert "1 of the bill's 1 letters is unread" in words_on(
        client.get(reverse("section", args=[bill.ready_print().pk, "s3"]))
    )
    for address in (letter.get_absolute_url(), reverse("letter-list", args=[bill.pk])):
        page = words_on(client.get(address))
        assert ("unread" in page, "no position" in page) == (True, False)


def test_a_form_letters_page_lists_what_each_sender_added(office, bill, client):
    client.force_login(office.analyst)
    _, copy = comments(office, bill, FORM, f"{FORM} My van was towed.")
    page = words_on(client.get(copy.form.get_absolute_url()))
    assert ("It has 2 senders" in page, "Writer 2 added: My van was towed." in page) == (True, True)
    assert "you will too. </span>My van was towed." in client.get(copy.get_absolute_url()).text


def test_saving_a_page_that_was_drawn_before_the_reading_undoes_nothing(office, bill, client):
    client.force_login(office.analyst)
    letter = writing.letter(office, bill)
    form = html.fromstring(client.get(letter.get_absolute_url()).text).xpath("//form[.//*[@name='seat']]")[0]
    read(office, bill)
    client.post(letter.get_absolute_url(), dict(form.form_values()) | {"senders": 40})
    letter.refresh_from_db()
    assert (letter.senders, letter.writer, letter.state) == (40, "Imke Varga", "read")


@pytest.mark.slow
def test_the_api_does_all_that_the_pages_do(office, bill, monkeypatch):
    monkeypatch.setattr("apps.bills.file_reading.read_in_sandbox", writing.read_here)
    api, at = Script(office), f"bills/{bill.pk}"
    (guild,) = api.post_files(f"{at}/letters/", 201, documents=[upload("guild.txt", GUILD)])["added"]
    read_letter(guild)
    api.post_files(f"{at}/letters/comments/", 201, spreadsheet=sheet([("Al", FORM), ("Bo", f"{FORM} Fie.")]))
    assert api.get(f"{at}/letters/{guild}/file/") == GUILD.encode()
    assert api.post(f"{at}/letter-readings/estimate/", model="openai:test")["calls"]["fewest"] == 3
    reading = api.twice(f"{at}/letter-readings/", model="openai:test", max_calls=10)["id"]
    assert api.post(f"{at}/letter-readings/{reading}/pause/")["status"] == "paused"
    api.post(f"{at}/letter-readings/{reading}/resume/")
    office.work(LetterJob.objects.get())
    assert api.get(f"{at}/letter-readings/{reading}/")["done"] == 3
    assert len(api.rows(f"jobs/{reading}/calls/")) == 3

    (copy,) = api.rows(f"{at}/letters/", q="fie.", state="read")
    assert api.get(f"{at}/letters/{copy['id']}/")["own_words"] == ["Fie."]
    assert api.patch(f"{at}/letters/{copy['id']}/", stands_alone=True)["state"] == "waiting"
    assert api.patch(f"{at}/letters/{guild}/", seat="Workshops")["organisation"] == "Harbour Makers Guild"

    first, second = api.rows(f"{at}/positions/", letter=guild)
    checked = api.patch(f"{at}/positions/{first['id']}/", section="bill")
    assert (checked["section"], checked["quotation"], checked["checked_by"]) == ("bill", STRIKE, "analyst")
    new = {"letter": guild, "section": "s1", "stance": "for", "quotation": "We speak for forty"}
    assert (
        "quotation"
        in api.post(f"{at}/positions/", 400, **new | {"quotation": "We speak for fifty"})["errors"]
    )
    assert "section" in api.post(f"{at}/positions/", 400, **new | {"section": "s9"})["errors"]
    api.post(f"{at}/positions/", 201, **new)
    api.delete(f"{at}/positions/{second['id']}/")
    tally = api.get(f"{at}/letters/tally/")
    assert [(each["key"], each["counts"]["against"]["letters"]) for each in tally["sections"]] == [
        ("", 2),
        ("s1", 1),
    ]

    beside = api.get(f"runs/{office.run(bill).pk}/letters/")
    assert ([each["panel"] for each in beside["compared"]], beside["given"]["unread"]) == (
        [None, "against"],
        1,
    )
    api.post(f"{at}/letters/delete-spreadsheet/", 204, file_name="comments.csv")
    api.delete(f"{at}/letters/{guild}/")
    assert not Letter.objects.exists()

    entries = AuditEntry.objects.all()
    assert f"analyst corrected position {first['id']}" in map(sentence, entries)
    assert not [each for each in entries if "orkshops" in each.detail + each.name]


def test_a_viewer_adds_nothing(office, bill):
    api = Script(office, office.member(Role.VIEWER))
    for path in ("letters/", "letters/comments/", "positions/", "letter-readings/"):
        api.post(f"bills/{bill.pk}/{path}", 403)


def test_a_viewer_changes_nothing_and_another_bills_letter_is_not_found(office, bill, client):
    letter = writing.letter(office, bill)
    client.force_login(office.member(Role.VIEWER))
    assert client.post(letter.get_absolute_url(), {"writer": "Me", "senders": 1}).status_code == 403
    other = office.bill(b"Buses are free.")
    assert client.get(reverse("letter", args=[other.pk, letter.pk])).status_code == 404
    given = {"letter": letter.pk, "section": "bill", "stance": "for", "quotation": STRIKE}
    Script(office).post(f"bills/{other.pk}/positions/", 404, **given)


def test_deleting_the_bill_deletes_its_letters_wherever_they_are_kept(office, bill):
    letter = writing.letter(office, bill)
    comments(office, bill, FORM, FORM)
    read(office, bill)
    office.start(bill)
    assert "3 letters" in delete_bill(office.analyst, bill)
    assert not any(each.objects.exists() for each in (Letter, Position, LetterJob, FrozenLetters, Call))
    assert not default_storage.exists(letter.file.name)
