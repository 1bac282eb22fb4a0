"""Search by meaning, with a stand-in for the encoder that knows a few Dutch words."""

import asyncio
import datetime

import pytest
from django.core.files.base import ContentFile
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone
from django_q.models import OrmQ

from apps.debate_quality.actions import import_transcript
from apps.debate_quality.tasks import measure_waiting
from apps.encoder import EncoderError, StillLoadingError
from apps.evidence.actions import add_collection, add_record
from apps.evidence.models import Document, EncoderFailure, Excerpt, holdings_of
from apps.evidence.retrieval import StoredLibrary
from apps.evidence.vectors import EMBEDDING, embed_waiting
from apps.procedures.shared.persona_evidence import BY_WORDS_ONLY
from tests.background_work.waiting import run_queued_tasks
from tests.debate_quality import words
from tests.evidence import papers
from tests.pages import words_on

MODEL = "somewhere/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH = {"wolven": "wolves", "afschieten": "culling", "meer": "more", "kerncentrales": "reactors"}
DUTCH = {"wolves.txt": ("Wolven afschieten", {}), "power.txt": ("Meer kerncentrales", {"readers": ["Left"]})}


class Translator:
    def __init__(self):
        self.calls, self.error = 0, None

    def __call__(self, model, texts, patience=None):
        self.calls += 1
        if self.error:
            raise self.error
        return words.embed([" ".join(ENGLISH.get(w, w) for w in text.lower().split()) for text in texts])


@pytest.fixture(autouse=True)
def encoder(monkeypatch, settings):
    settings.EMBEDDING_MODEL = MODEL
    monkeypatch.setattr("apps.evidence.queries._failures", {})
    monkeypatch.setattr("apps.encoder.process.encode", translator := Translator())
    return translator


def titles(office, collection, query, *names):
    library = StoredLibrary(holdings_of(office.workspace, [collection]))
    return [each.title for each in asyncio.run(library.search(query, names, 5))]


def tick():
    """As the supervisor and a worker would."""
    EMBEDDING.requeue_abandoned()
    run_queued_tasks()


@pytest.mark.slow
def test_a_document_is_found_by_words_at_once_and_by_meaning_once_a_worker_has_had_time(office, client):
    collection = papers.shelve(office, "Dutch", DUTCH)
    client.force_login(office.analyst)
    assert titles(office, collection, "wolven") == ["wolves"]
    assert titles(office, collection, "culling wolves") == []
    assert "2 documents are searched by words only for now" in client.get(collection.get_absolute_url()).text
    tick()
    assert titles(office, collection, "culling wolves") == ["wolves"]
    assert titles(office, collection, "tattoo parlours") == []
    page = client.get(collection.get_absolute_url(), {"q": "culling wolves"}).text
    assert "Wolven afschieten" in page
    assert "words only" not in page


def test_meaning_finds_a_restricted_document_only_for_its_readers(office):
    collection = papers.shelve(office, "Dutch", DUTCH)
    tick()
    assert titles(office, collection, "more reactors", "Left") == ["power"]
    assert titles(office, collection, "more reactors", "Right") == []
    assert titles(office, collection, "meer kerncentrales") == []


@pytest.mark.slow
def test_a_document_with_no_vectors_yet_is_not_pushed_out_by_those_that_have_them(office):
    others = {f"{n}.txt": (f"Wolven afschieten {n}", {}) for n in range(6)}
    collection = papers.shelve(office, "Dutch", others | {"new.txt": ("Wolves are protected", {})})
    tick()
    Document.objects.filter(title="new").update(embedded_by="")
    assert titles(office, collection, "culling wolves")[0] == "new"


@pytest.mark.slow
def test_a_passage_with_every_word_comes_before_one_that_is_closer_in_meaning(office):
    long = "The report on culling of wolves was sent to each province in the spring of last year"
    collection = papers.shelve(office, "Mixed", DUTCH | {"exact.txt": (long, {})})
    tick()
    assert titles(office, collection, "culling wolves") == ["exact", "wolves"]


def test_past_votes_are_found_by_meaning(office):
    collection = add_collection(office.analyst, office.workspace, "Votes")
    record = ContentFile(b"subject,Left\nWolven afschieten,against\nMeer kerncentrales,for\n", "votes.csv")
    add_record(office.analyst, collection, record, {}, "nl")
    tick()
    library = StoredLibrary(holdings_of(office.workspace, [collection]))
    found = asyncio.run(library.past_votes("culling wolves", ["Left"], 5))
    assert [each.text for each in found] == ["You voted against: Wolven afschieten"]


@pytest.mark.slow
def test_another_model_never_uses_the_old_vectors_and_adds_nothing_while_its_scale_is_unknown(
    office, settings, encoder
):
    collection = papers.shelve(office, "Dutch", DUTCH)
    tick()
    settings.EMBEDDING_MODEL, encoder.calls = "another/model", 0
    assert (titles(office, collection, "wolven"), encoder.calls) == (["wolves"], 0)
    tick()
    assert set(Excerpt.objects.values_list("embedded_by", flat=True)) == {"another/model"}
    assert titles(office, collection, "wolven") == ["wolves"]
    assert titles(office, collection, "culling wolves") == []


@pytest.mark.slow
def test_without_the_encoder_the_library_says_so_and_it_is_tried_again_only_later(office, client, encoder):
    collection = papers.shelve(office, "Dutch", DUTCH)
    encoder.error = EncoderError("It could not be downloaded.")
    for _ in range(3):
        tick()
    assert (titles(office, collection, "wolven"), encoder.calls) == (["wolves"], 1)
    client.force_login(office.analyst)
    for address in (reverse("library", args=["office"]), collection.get_absolute_url()):
        assert "by words only, not by meaning. It could not be downloaded." in words_on(client.get(address))
    encoder.error = None
    EncoderFailure.objects.update(happened=timezone.now() - datetime.timedelta(minutes=16))
    tick()
    assert titles(office, collection, "culling wolves") == ["wolves"]
    assert not EncoderFailure.objects.exists()


@pytest.mark.slow
def test_stored_vectors_on_a_machine_with_no_encoder_leave_search_by_words(office, client, encoder):
    collection = papers.shelve(office, "Dutch", DUTCH)
    tick()
    encoder.error, encoder.calls = EncoderError("It could not be downloaded."), 0
    client.force_login(office.analyst)
    for _ in range(2):
        page = client.get(collection.get_absolute_url(), {"q": "wolven"}).text
        assert "Wolven afschieten" in page
        assert "This search was by words only" in page
    assert encoder.calls == 1


@pytest.mark.slow
def test_a_download_under_way_is_no_failure_and_other_work_goes_first(office, encoder):
    papers.shelve(office, "Dutch", DUTCH)
    import_transcript(office.analyst, office.workspace, ContentFile(b"speaker,text\nA,Yes\nB,No\n", "a.csv"))
    OrmQ.objects.all().delete()
    EMBEDDING.requeue_abandoned()
    embed_waiting()
    assert (OrmQ.objects.count(), encoder.calls) == (0, 0)
    encoder.error = StillLoadingError()
    measure_waiting()
    assert EMBEDDING.must_give_way()
    encoder.error = None
    measure_waiting()
    encoder.error = StillLoadingError()
    tick()
    encoder.error = None
    tick()
    assert not Document.objects.exclude(embedded_by=MODEL).exists()


@pytest.mark.slow
def test_commands_make_the_vectors_themselves(office, standin, tmp_path):
    (tmp_path / "votes.csv").write_text("subject,Left\nWolven afschieten,against\n")
    (tmp_path / "bill.txt").write_text("SEC. 1. FEES.\nThe fee for a licence shall be $40 each year.")
    call_command("add_evidence", tmp_path / "votes.csv", collection="votes", votes="nl")
    assert Document.objects.get().embedded_by == MODEL
    Document.objects.update(embedded_by="")
    Excerpt.objects.update(embedded_by="", vector="")
    order = {"procedure": "quick", "pool": "general", "model": "openai:test", "set": ["collections=votes"]}
    call_command("deliberate", tmp_path / "bill.txt", **order)
    assert Document.objects.get().embedded_by == MODEL
    assert Excerpt.objects.get().vector


@pytest.mark.slow
def test_a_run_says_if_it_had_to_search_by_words(office, standin):
    collection = papers.shelve(office, "Dutch", DUTCH)
    settings = {"collections": collection.slug}
    assert BY_WORDS_ONLY in office.run(settings=settings).outcome.notices
    embed_waiting()
    assert BY_WORDS_ONLY not in office.run(settings=settings).outcome.notices
