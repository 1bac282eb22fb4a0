import asyncio
import datetime

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from apps.accounts.models import Role
from apps.evidence.actions import add_collection, describe_document, remove_document
from apps.evidence.credibility import corroborated, credibility, kind_at
from apps.evidence.excerpts import excerpts_of, passages_in
from apps.evidence.interface import LONGEST_PASSAGE, DocumentOrigin, FoundPassage
from apps.evidence.models import Document, Standard, holdings_of
from apps.evidence.restrictions import LeakGuard
from apps.evidence.retrieval import StoredLibrary
from apps.evidence.tasks import read_document
from apps.llm.catalogue import usable_profiles
from apps.reader.reading import read_file
from apps.runs.models import Run
from rig.processes import plenum
from tests import panel
from tests.evidence import papers
from tests.evidence.papers import SECRET
from tests.needs import SAMPLE, real_bill, real_data
from tests.pages import press, words_on
from tests.procedures import chair

TODAY = datetime.date(2026, 6, 1)


def search(office, collection, query, *names):
    return asyncio.run(StoredLibrary(holdings_of(office.workspace, [collection])).search(query, names, 5))


@pytest.mark.slow
def test_english_and_dutch_are_found_by_their_stems_in_one_collection(office):
    dutch = (
        "De gemeente bouwt nieuwe woningen voor ouderen, en de huren van die woningen worden niet verhoogd."
    )
    collection = papers.shelve(office, "Mixed", {"en.txt": (papers.STUDY, {}), "nl.txt": (dutch * 3, {})})
    assert [each.title for each in search(office, collection, "a worker walking")] == ["en"]
    assert [each.title for each in search(office, collection, "de woning")] == ["nl"]
    assert search(office, collection, "the of and de het") == []


@pytest.mark.slow
def test_a_restriction_is_enforced_in_retrieval_whatever_the_case_of_the_name(office):
    collection = papers.transport(office, reader="GroenLinks-PvdA")
    assert search(office, collection, SECRET) == search(office, collection, SECRET, "PvdA") == []
    (found,) = search(office, collection, SECRET, "A member", " groenlinks-pvda")
    assert found.restricted


@pytest.mark.parametrize("name", ["us-hr8282-icc-sanctions-ih.pdf", "ni-climate-change-bill.docx"])
def test_cutting_keeps_every_word_on_its_own_page(name):
    sections = read_file(real_bill(name)).sections
    cuts = list(excerpts_of(sections))
    words = [word for s in sections for p in (*s.head, *s.passages) for word in p.text.split()]
    kept = iter(word for cut in cuts for word in cut.text.split())
    assert all(word in kept for word in words)
    assert max(len(cut.text) for cut in cuts) <= LONGEST_PASSAGE


@given(st.lists(st.sampled_from(["a", "word.", "x" * 900, "\n", "é; "]), max_size=400).map(" ".join))
def test_any_text_is_cut_small_and_whole(text):
    passages = passages_in(text)
    assert "".join("".join(passages).split()) == "".join(text.split())
    assert all(0 < len(each) <= LONGEST_PASSAGE for each in passages)


@pytest.mark.slow
def test_real_party_programmes_are_searched_by_party(office):
    names = ("D66", "SP")
    files = {
        f"{n}.txt": (real_data(f"parliament/programmes-2023/{n}.txt").read_bytes(), {"readers": [n]})
        for n in names
    }
    collection = papers.shelve(office, "Programmes", files)
    for name in names:
        found = search(office, collection, "verhoging minimumloon", name)
        assert {each.title for each in found} == {name}
        assert "minimumloon" in found[0].text.lower()


def test_credibility_follows_the_workspaces_own_rules_with_reasons(office):
    rules = Standard.rules_in(office.workspace)
    note = DocumentOrigin(title="Note", kind="official", published=datetime.date(2025, 1, 1))
    assert credibility(note, rules, TODAY).score == 80
    assert (
        credibility(note.model_copy(update={"published": datetime.date(2001, 1, 1)}), rules, TODAY).score
        == 55
    )
    assert [
        tuple(each) for each in credibility(DocumentOrigin(title="?"), rules, TODAY, ["A", "B", "C"]).reasons
    ] == [
        (20, "Unknown kind of publisher"),
        (-5, "Undated"),
        (20, "A figure in it is also given by A, B, C"),
    ]
    hosts = ("https://www.cbo.gov/x", "https://cbo.gov.evil.com/", "https://notgov/", "http://lse.ac.uk")
    assert [kind_at(each, rules) for each in hosts] == ["official", "unknown", "unknown", "research"]
    own = Standard.objects.get().copy_to(office.workspace)
    own.official, own.news_domains = 99, "https://a.org/"
    with pytest.raises(ValidationError, match="is not a domain"):
        own.full_clean()
    Standard.objects.filter(pk=own.pk).update(official=99)
    assert credibility(note, Standard.rules_in(office.workspace), TODAY).score == 100


def test_only_another_publisher_on_the_same_subject_corroborates():
    texts = [
        ("A", "Hourly night buses would cost $6.1 million."),
        ("B", "The cost of night buses is put at $6,100,000."),
        ("a", "Night buses cost $6.1 million, as we said."),
        ("C", "The stadium roof needs $6.1 million."),
        ("D", "Hourly night buses would cost $6.1 million."),
    ]
    sources = [FoundPassage(title="", publisher=name, text=text, address="") for name, text in texts]
    found = list(corroborated(sources, "en"))
    assert (found[0], found[3]) == (["B"], [])


def test_the_shield_withholds_copied_runs_but_not_public_words():
    guard = LeakGuard(
        ["We would settle for eight dollars a month. The fee shall rise by 5 percent."],
        ["the fee shall rise by 5 percent"],
    )
    assert guard.redacted("They WOULD settle, for eight dollars a month!") == "They [withheld]!"
    assert guard.redacted("The fee shall rise by 5 percent.") == "The fee shall rise by 5 percent."


@pytest.mark.slow
@pytest.mark.parametrize("procedure", ["consensus", "committee"])
def test_any_procedure_draws_on_collections_and_keeps_a_restricted_one_to_its_reader(
    office, standin, procedure
):
    reader = "Urban economist"
    papers.transport(office, reader).documents.get(title="Night work").delete()

    def script(seen):
        reply, copied = (
            chair.deliberating(seen),
            f"Our {SECRET} survey found that small shops would cut hours.",
        )
        if SECRET in seen.text and "could not be used" not in seen.text:
            reply |= {field: copied for field in ("reason", "argument") if field in reply}
        return reply

    standin.script = script
    settings = (
        {"agents": 7, "readers": 7, "confirmers": 0, "max_rounds": 1, "critique": True}
        if procedure == "consensus"
        else {"residents": 0, "jury": "policy-experts"}
    )
    run = office.run(
        procedure=procedure, pool="policy-experts", settings={"collections": "transport", **settings}
    )
    assert (run.job.status, run.job.failed) == ("finished", 0)
    personas = [seen for seen in standin.calls if "<persona>\n" in seen.text]
    assert all("Budget Office; credibility 80" in seen.text for seen in personas)
    assert {panel.persona(seen.text) for seen in standin.calls if SECRET in seen.text} == {reader}
    assert run.job.calls.filter(problem__contains="for your eyes only").exists()
    assert SECRET not in run.outcome.model_dump_json()
    assert "Fiscal note" in " ".join(run.outcome.notices)


@pytest.mark.slow
def test_a_run_keeps_what_it_was_given(office, standin, client):
    collection = papers.transport(office)
    run = office.start(settings={"collections": "transport"})
    note, _, letter = collection.documents.all()
    describe_document(office.analyst, letter, {"readers": []})
    assert not remove_document(office.analyst, note)
    office.work(run)
    assert any("Enforcement would cost" in seen.text for seen in standin.calls)
    assert not any(SECRET in seen.text for seen in standin.calls)
    assert search(office, collection, "enforcement") == []
    client.force_login(office.analyst)
    assert "It is withdrawn" in client.get(note.get_absolute_url()).text


@pytest.mark.slow
def test_a_document_that_no_run_was_given_is_deleted_with_its_file(office):
    document = papers.transport(office).documents.first()
    storage, name = document.file.storage, document.file.name
    assert remove_document(office.analyst, document)
    assert (storage.exists(name), Document.objects.count()) == (False, 2)


@pytest.mark.slow
def test_uploading_searching_and_choosing_a_collection_in_the_pages(office, client, standin):
    client.force_login(office.analyst)
    address = client.post(reverse("library", args=["office"]), {"name": "Fiscal <notes>"}).url
    assert (
        "already a collection"
        in client.post(reverse("library", args=["office"]), {"name": "fiscal <NOTES>"}).text
    )

    def upload(*files, **about):
        given = {"documents": [SimpleUploadedFile(*each) for each in files], "kind": "official", **about}
        return client.post(address, given, follow=True).text

    good, picture = ("bill.pdf", SAMPLE.read_bytes()), ("photo.png", b"\x89PNG....")
    assert "empty.txt: This file is empty" in upload(good, ("empty.txt", b""))
    assert "Write the date like" in upload(good, published="3/4/25")
    assert not Document.objects.exists()
    upload(good, picture, published="March 2025", readers="Nobdy\r\n\r\n")
    assert "with other readers" in upload(good)
    assert "here already" in upload(good, readers="nobdy")

    order = {
        "procedure": "quick",
        "pool": "",
        "model": next(iter(usable_profiles(office.workspace))).slug,
        "seed": "",
        "collections": ["fiscal-notes"],
    }
    review = reverse("review", args=[office.bill().pk])
    assert "still being read" in client.post(review, order).text
    for document in Document.objects.all():
        read_document(str(document.pk))
    assert "The file is an image" in client.get(address).text
    assert "could not be read" in client.post(review, order).text
    client.post(reverse("document-remove", args=[Document.objects.get(status="failed").pk]))

    (link,) = html.fromstring(client.get(address, {"q": "fares"}).text).xpath("//div[@class='speech']//a")
    assert "page" in link.text
    assert (
        "The fare for a late-night bus"
        in html.fromstring(client.get(link.get("href")).text).xpath("//mark")[0].text
    )
    page = client.post(review, order)
    assert "Restricted to nobody in this run: bill (for Nobdy)" in words_on(page)
    press(client, page, "Start the run")
    assert Run.objects.get().holdings.collections == ["Fiscal <notes>"]


@pytest.mark.slow
def test_a_viewer_changes_nothing_and_a_collection_stays_in_its_workspace(office, client, standin):
    collection = papers.transport(office)
    client.force_login(office.member(Role.VIEWER))
    for address in (
        reverse("library", args=["office"]),
        collection.get_absolute_url(),
        collection.documents.first().get_absolute_url(),
    ):
        assert client.post(address, {"name": "x", "title": "x", "kind": "news"}).status_code == 403
    outsider = office.member(Role.OWNER, "outsider", "elsewhere")
    add_collection(outsider, outsider.memberships.get().workspace, "Theirs")
    with pytest.raises(ValidationError, match="no collection called “theirs”"):
        office.start(settings={"collections": "theirs"})


@pytest.mark.slow
def test_the_command_adds_what_it_can_read_and_names_what_it_cannot(tmp_path):
    (tmp_path / "note.txt").write_text(papers.FISCAL_NOTE)
    (tmp_path / "photo.png").write_bytes(b"\x89PNG....")
    done = plenum(
        tmp_path / "home",
        "add_evidence",
        tmp_path / "note.txt",
        tmp_path / "photo.png",
        "--collection",
        "notes",
        PLENUM_EMBEDDING_MODEL=str(tmp_path),
    )
    assert (done.returncode, done.stdout) == (1, "note: 4 passages.\n")
    assert "Search is by words only. The embedding model's folder has no" in done.stderr
    assert "photo.png was not added. The file is an image." in done.stderr
