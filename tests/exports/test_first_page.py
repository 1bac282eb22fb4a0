"""What the chair reads, and what staff can make their own."""

import io
import re

import docx
import pymupdf
import pytest
from django.urls import reverse
from lxml import html

from apps.accounts.models import Role
from apps.desk.actions import bring_to_desk, set_style
from tests import clerks
from tests.desk.desk import Desk
from tests.exports.exporting import exported, squeezed, text_of
from tests.pages import words_on
from tests.procedures import libel

FINDINGS = (
    clerks.GIST,
    "Gaining most: People who are defamed. Losing most: Journalists.",
    "Keep the rule. Locked sections: 1. Support needed: Journalists.",
    "Take forward amendment 1, which a fresh panel confirmed.",
    "Won over: Journalists. Less pleased: People who are defamed.",
    clerks.EFFECT,
    "Views of Section 2 and Section 3 alone, against current law",
    "12 simulated stakeholders As printed 6 6 0 As amended 12 0 0",
    "12 of the simulated public As printed 0 0 12",
    "12 of 12 rejected a plainly harmful change",
)


@pytest.fixture
def desk(office):
    return Desk(office, libel.BILL.decode(), name="secret-name.txt")


@pytest.fixture
def run(office, standin, desk):
    return libel.run(office, standin, desk.bill, purpose="Keep the rule", support="Journalists")


def pages_of(office, subject):
    return pymupdf.open(stream=exported(office, subject, "memo.pdf"))


def saved(client, path, **typed):
    (form,) = html.fromstring(client.get(path).text).xpath("//aside/form")
    fields = dict(form.form_values())
    effect = next(name for name in fields if name.startswith("effect_"))
    return client.post(path, fields | {effect: typed.pop("effect", fields[effect])} | typed)


@pytest.mark.slow
def test_page_one_has_the_findings_in_plain_words_and_nothing_that_only_a_machine_needs(office, desk, run):
    pdf = pages_of(office, run)
    first = text_of(pdf[0])
    for words in ("HB 77", *FINDINGS, "Not reviewed by staff."):
        assert squeezed(words) in first
    assert not re.search(r"…|[0-9a-f]{8}|secret-name|openai|interval", pdf[0].get_text())
    assert squeezed(f"The best argument against it. {clerks.AGAINST}") in text_of(*pdf)
    page = squeezed(words_on(desk.client.get(run.get_absolute_url())))
    assert max(page.index(squeezed(words)) for words in FINDINGS) < page.index("tokensread")


@pytest.mark.slow
def test_a_full_first_page_is_set_smaller_so_that_the_trust_in_it_is_not_left_for_the_second(
    office, standin, desk
):
    limits = "\n".join(f"Limit {n}: {'the rule must stay as it is now, ' * 5}" for n in range(10))
    run = libel.run(office, standin, desk.bill, constraints=limits, purpose="Keep the whole rule. " * 20)
    assert squeezed("Not reviewed by staff.") in text_of(pages_of(office, run)[0])


@pytest.mark.slow
def test_the_word_memo_has_the_same_findings_with_real_tables_and_struck_words(office, run):
    document = docx.Document(io.BytesIO(exported(office, run, "memo.docx")))
    text = squeezed("".join(each.text or "" for each in document.element.iterfind(".//{*}t")))
    assert all(squeezed(words) in text for words in FINDINGS)
    assert document.tables[0].rows[1].cells[1].text.startswith(clerks.EFFECT)
    assert "plaintiff" in [each.text for p in document.paragraphs for each in p.runs if each.font.strike]


@pytest.mark.slow
def test_staffs_words_replace_the_models_and_are_said_to_be_theirs(office, desk, run):
    pages_of(office, run)
    words = {
        "to": "Chair <b>Ng</b>",
        "summary": "It tilts libel suits.",
        "effect": "Lets either side recover.",
    }
    saved(desk.client, reverse("run-cover", args=[run.pk]), **words, reviewed="on")
    first = text_of(pages_of(office, run)[0])
    for each in (
        *words.values(),
        "analyst wrote the summary",
        "stated the effect of amendment 1",
        "Reviewed by analyst",
    ):
        assert squeezed(each) in first
    assert squeezed(clerks.EFFECT) not in first
    assert squeezed(words["effect"]) in text_of(
        *pymupdf.open(stream=exported(office, run, "amendment-sheet.pdf"))
    )
    assert words_on(desk.client.get(reverse("run-exports", args=[run.pk]))).count("out of date") == 1


@pytest.mark.slow
def test_a_review_lapses_when_the_memo_changes_and_cannot_be_given_unseen(office, desk, run):
    bring_to_desk(office.analyst, run)
    item = desk.bill.items.get()
    package = desk.package(item)
    path = reverse("package-cover", args=[package.pk])
    saved(desk.client, path, effect="Lets either side recover.", reviewed="on")
    saved(desk.client_of(office.member(Role.OWNER)), path, to="The chair")
    assert squeezed("Reviewed by analyst") in text_of(pages_of(office, package)[0])
    (form,) = html.fromstring(desk.client.get(path).text).xpath("//aside/form")
    desk.client.post(reverse("item-edit", args=[item.pk]), {"text": "No fees are awarded.", "version": 1})
    first = text_of(pages_of(office, package)[0])
    assert ("Notreviewed" in first, "eitherside" in first) == (True, False)
    assert "changed after you opened" in desk.client.post(path, dict(form.form_values())).text


@pytest.mark.slow
def test_an_old_export_says_what_it_was_for_and_when_that_no_longer_holds(office, desk, run):
    exported(office, run, "amendments.csv")
    path = reverse("run-exports", args=[run.pk])
    listed = words_on(desk.client.get(path))
    assert re.search("For secret-name.txt, added .* worded for the Florida House", listed)
    assert "out of date" not in listed
    set_style(office.analyst, desk.bill, "us_state")
    assert "out of date Amendments are now worded for" in words_on(desk.client.get(path))
    desk.reprint(libel.BILL + b"Section 4. More.\nIt ends.")
    assert "out of date The bill has a later print." in words_on(desk.client.get(path))


@pytest.mark.slow
def test_a_script_can_address_and_review_a_memo(office, run):
    given = {"run": str(run.pk), "to": "The chair", "effects": {"1": "Evens it."}, "reviewed": True}
    reply = office.api().post("/api/v1/exports/cover/", given, format="json").json()
    assert (reply["reviewed_by"], reply["words"]["to"]) == ("analyst", {"text": "The chair", "by": "analyst"})
    viewer = office.api(office.member(Role.VIEWER))
    assert viewer.post("/api/v1/exports/cover/", given, format="json").status_code == 403
