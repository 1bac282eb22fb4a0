"""Law in a workspace, and how it reaches pages, prompts, the desk and exports."""

import datetime
import io
from random import Random

import docx
import pymupdf
import pytest
from django.core.files.base import ContentFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from apps.accounts.models import Role
from apps.deletion.actions import delete_bill
from apps.exports.models import Export
from apps.exports.tasks import make_export
from apps.law.actions import add_laws, remove_law
from apps.law.models import Law, LawSnapshot, StoredLawSection
from apps.law.tasks import read_law_file
from apps.runs.plan import RunRequest, choose, plan_run
from tests import panel
from tests.desk.desk import Desk
from tests.exports.exporting import exported, squeezed, text_of
from tests.law.statutes import FERRIES, SHARE, USLM, amending, bill
from tests.procedures import small_model
from tests.procedures.offline import filled

RULE = "A State shall post its fares at each landing, and shall send them to the Secretary every year."
BILL = bill(SHARE, amending(f"by adding at the end the following:\n“(d) FARES.—{RULE}”."))
MARKED = "The grant shall be [struck: 50 per centum] [new: 25 percent] of the cost."


def shelve(office, content=FERRIES, **about):
    (law,) = add_laws(office.analyst, office.workspace, [ContentFile(content.encode(), "law.txt")], **about)
    read_law_file(str(law.pk))
    return Law.objects.get(pk=law.pk)


@pytest.fixture
def desk(office):
    return Desk(office, BILL)


def page(desk, name, *arguments):
    response = desk.client.get(reverse(name, args=[desk.bill.latest_print().pk, *arguments]))
    return " ".join(response.text.split())


def test_a_bills_page_says_what_is_missing_until_it_is_added(desk):
    assert "https://uscode.house.gov/download" in desk.page(desk.bill)
    assert "cannot be known until" in page(desk, "section-changes", "s2")
    address = reverse("print-law", args=[desk.bill.latest_print().pk])
    for _ in range(2):  # sent twice, it is kept once
        assert desk.client.post(address, {"laws": ContentFile(USLM.encode(), "usc46.xml")}).status_code == 302
    assert "being read" in page(desk, "print-law")
    read_law_file(str(Law.objects.get().pk))
    assert "On hand, as of 4 Mar 2025" in desk.page(desk.bill)
    assert "The law as it would read" in page(desk, "section", "s2")
    assert "The law as it would read" not in page(desk, "section", "s1")
    assert "shall be 50 per centum of the cost" in page(desk, "section-law", "s2")
    section = reverse("section", args=[desk.bill.latest_print().pk, "s2"])
    link = f'<a href="{section}?at=s2.1#s2.1" title="Section 2">'
    assert f"{link}<del>50 per centum</del></a>{link}<ins>25 percent</ins></a>" in page(
        desk, "section-changes", "s2"
    )


def test_the_later_law_is_used_and_another_workspaces_never_is(office, desk):
    shelve(office, FERRIES.replace("a boat", "a barge"), as_of=datetime.date(2024, 1, 1))
    shelve(office, FERRIES.replace("a boat", "a raft"), as_of=datetime.date(2020, 1, 1))
    stranger = office.member(Role.OWNER, "stranger", "elsewhere")
    (theirs,) = add_laws(stranger, stranger.memberships.get().workspace, [ContentFile(FERRIES.encode(), "a")])
    read_law_file(str(theirs.pk))
    (section,) = office.api().get(f"/api/v1/prints/{desk.bill.latest_print().pk}/law/").json()["sections"]
    assert ("a barge" in section["after"], section["as_of"]) == (True, "2024-01-01")
    assert office.api().get(f"/api/v1/laws/{theirs.pk}/").status_code == 404


def test_a_file_that_fails_halfway_leaves_no_section_and_says_why(office, desk, monkeypatch):
    monkeypatch.setattr("apps.law.tasks.AT_ONCE", 1)
    law = shelve(office, USLM[:-20])
    assert (law.status, StoredLawSection.objects.count()) == ("failed", 0)
    assert "damaged or truncated" in page(desk, "print-law")


def test_the_api_adds_and_removes_law_and_a_viewer_cannot(office):
    def add(user):
        return office.api(user).post("/api/v1/laws/", {"laws": [ContentFile(FERRIES.encode(), "901.txt")]})

    assert add(office.member(Role.VIEWER)).status_code == 403
    (added,) = add(office.analyst).json()["added"]
    read_law_file(added["id"])
    assert office.api().get(f"/api/v1/laws/{added['id']}/").json()["holds"] == "46 U.S.C. 901"
    file = Law.objects.get().file
    assert office.api().delete(f"/api/v1/laws/{added['id']}/").status_code == 204
    assert not file.storage.exists(file.name)


def test_notes_and_personas_get_the_changed_law_as_it_was_when_the_run_started(office, desk, standin):
    law = shelve(office)
    run = office.start(desk.bill, settings={"max_rounds": 1})
    remove_law(office.analyst, law)
    assert office.work(run).job.status == "finished"
    on_the_share = [call for call in standin.calls if f"[P1] {SHARE}" in call.text]
    assert {"note", "rate", "propose"} <= {panel.kind(call) for call in on_the_share}
    assert all(MARKED in call.text for call in on_the_share)
    delete_bill(office.analyst, desk.bill)
    assert not LawSnapshot.objects.exists()


def test_without_its_law_a_provision_is_counted_and_its_note_does_not_guess(office, desk, standin):
    plan = plan_run(desk.bill, choose(office.workspace, RunRequest("quick", "general", "openai:test")))
    assert plan.law_coverage == (3, 2, 2)
    run = office.run(desk.bill, settings={"max_rounds": 1})
    notes = {each.data["key"]: each.data for each in run.job.events.filter(kind="note")}
    blind, readable = notes["note/s2"], notes["note/s3"]
    assert (blind["instead"], blind["effects"], blind["calls"]) == ("Its effect is unknown.", [], [])
    assert blind["now"] == "It amends 46 U.S.C. 901, which Plenum was not given."
    assert readable["effects"]
    assert any("Judged without the law that they amend" in each for each in run.outcome.reservations)


def test_a_small_model_explains_the_old_rule_and_the_new_and_never_the_instruction(office, desk, standin):
    shelve(office)
    small_model.profile()
    standin.script = small_model.answering()
    request = {"model": "small", "settings": {"max_rounds": 1, "provisions": 1}}
    plan = plan_run(desk.bill, choose(office.workspace, RunRequest("quick", "general", **request)))
    run = office.run(desk.bill, **request)
    rules = [small_model.rule(call) for call in standin.calls if "named" in call.schema["properties"]]
    old, new = "The grant shall be 50 per centum of the cost.", "The grant shall be 25 percent of the cost."
    assert any(f"Old rule: {old}\nNew rule: {new}" in rule for rule in rules)
    assert any(RULE in rule for rule in rules)
    assert not any(f"New rule: {SHARE}\n" in rule for rule in rules)
    assert run.job.calls.count() <= plan.estimate.most_calls


@pytest.mark.parametrize("procedure", ["committee", "plenary"])
def test_members_who_read_the_bill_get_the_changed_law(office, desk, standin, procedure):
    shelve(office)
    standin.script = lambda seen: filled(seen.schema, seen.schema, Random(1), lambda most: "Ferries.")
    office.run(desk.bill, procedure=procedure, pool="")
    spoken = [call for call in standin.calls if "<persona>" in call.text and SHARE in call.text]
    assert spoken
    assert all(MARKED in call.text for call in spoken)


def test_a_long_section_is_cut_down_to_its_changes_and_what_leads_into_them(office, standin):
    filler = "".join(
        f"({n}) A vessel of class {n} shall carry {'a lamp, ' * 30}and a bell.\n" for n in range(3, 90)
    )
    shelve(office, FERRIES + filler)
    text = bill(amending("by striking “a bicycle” and inserting “a cart”.", "901(b)(2)(B)"))
    office.run(office.bill(text.encode()), settings={"max_rounds": 1})
    shown = next(call.text for call in standin.calls if "[struck: a bicycle] [new: a cart]" in call.text)
    assert "A State that gets a grant shall—" in shown
    assert "* * *" in shown
    assert "class 50" not in shown


@pytest.mark.slow
def test_an_amendment_shows_its_effect_on_the_law_and_one_that_breaks_an_instruction_is_flagged(office, desk):
    unknown = desk.write("s2.1", change=("25 percent", "40 percent"))
    assert "Its effect on 46 U.S.C. 901 is unknown" in desk.page(unknown)
    shelve(office)
    assert "The grant shall be <del>25</del><ins>40</ins> percent of the cost." in desk.page(unknown)
    assert "would fail" not in desk.page(unknown)
    breaking = desk.write("s2.1", change=("50 per centum", "50 percent"))
    assert "An instruction would fail.</b> Section 2: “50 percent” is not in subsection (a)." in desk.page(
        breaking
    )
    memo = pymupdf.open(stream=exported(office, desk.package(breaking), "memo.pdf"))
    assert squeezed("Amendment 2 would make an instruction fail.") in text_of(memo[0])


def test_the_comparative_print_is_of_the_bill_as_printed_or_as_amended(office, desk):
    address = reverse("print-exports", args=[desk.bill.latest_print().pk])

    def as_printed():
        desk.client.post(address, {"kind": "comparative-print.pdf", "paper": "letter"})
        make_export(str(Export.objects.first().pk))
        return text_of(*pymupdf.open(stream=Export.objects.first().file.read()))

    assert squeezed("This print is not complete. 1 section was not on hand.") in as_printed()
    shelve(office)
    assert "The law on hand has changed since." in desk.client.get(address).text
    assert squeezed("shall be 50 per centum 25 percent of the cost.") in as_printed()
    as_printed()
    assert Export.objects.count() == 2

    package = desk.package(desk.write("s2.1", change=("25 percent", "40 percent")))
    word = docx.Document(io.BytesIO(exported(office, package, "comparative-print.docx")))
    runs = [run for paragraph in word.paragraphs for run in paragraph.runs]
    assert [run.text for run in runs if run.font.strike] == ["strike", "50 per centum"]
    assert "40 percent" in [run.text for run in runs if run.underline]


@pytest.mark.slow
def test_deliberate_takes_the_law_and_refuses_a_file_that_is_none(office, standin, tmp_path):
    for name, text in {"bill.txt": BILL, "law.txt": FERRIES, "letter.txt": "Dear Chair"}.items():
        (tmp_path / name).write_text(text)

    def deliberate(law):
        options = ["--procedure", "quick", "--model", "openai:test", "--law", str(tmp_path / law)]
        call_command(
            "deliberate", str(tmp_path / "bill.txt"), *options, stdout=io.StringIO(), stderr=io.StringIO()
        )

    with pytest.raises(CommandError, match=r"letter\.txt: The file "):
        deliberate("letter.txt")
    deliberate("law.txt")
    assert any(MARKED in call.text for call in standin.calls)
