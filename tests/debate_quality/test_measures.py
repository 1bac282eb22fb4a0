import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from apps.debate_quality.measures import count_measures, similarity_measures, turns_of
from apps.debate_quality.models import QualityMeasurement, Transcript
from apps.debate_quality.tasks import measure_waiting
from apps.debate_quality.transcripts import read_transcript
from apps.procedures.interface import Utterance
from apps.tables.grids import NamedBytes
from apps.tables.problems import TableError
from tests.debate_quality import words
from tests.procedures import chair, debaters, members

SAID = [
    Utterance("Mr. Left", "The night buses cost far too much money."),
    Utterance("Chair", "Buses at night are cheap: the fare covers their cost."),
    Utterance("Mr. Left", "Then let us turn to the schools and their teachers."),
    Utterance("Chair", "Teachers in our schools deserve better pay."),
]
FORMS = {
    "a.csv": "Date,Speaker,Text\n" + "".join(f'1,{who},"{text}"\n' for who, text in SAID),
    "a.jsonl": "\n".join(json.dumps(each._asdict()) for each in SAID),
    "a.txt": "Sitting of Monday\n\n" + "".join(f"{who}: {text}\r\n\r\n" for who, text in SAID),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_transcript_reads_alike(name):
    assert read_transcript(NamedBytes(name, FORMS[name].encode("utf-16")))[0] == SAID


@pytest.mark.parametrize(
    ("name", "text", "problem"),
    [
        ("a.csv", "speaker,text\nA,Hello\n,Who?\nB,Me", "row 3: it has no speaker"),
        ("a.csv", "who,what\nA,Hello", "should have a header"),
        ("a.txt", "Just some prose.", "starts with a speaker"),
        ("a.txt", "A: I talk.\nA: And talk.", "fewer than two speakers"),
    ],
)
def test_a_faulty_transcript_is_refused_with_the_cause(name, text, problem):
    with pytest.raises(TableError, match=problem):
        read_transcript(NamedBytes(name, text.encode()))


def test_speakers_are_found_as_records_name_them():
    names = ["Mr Jones (Leeds, Lab)", "Smith, J.", "de heer Klaver", "Chair"]
    text = "".join(f"{name}: Words.\nand then: more\n" for name in names).replace("Chair:", "**Chair:**")
    assert read_transcript(NamedBytes("a.md", text.encode()))[0] == [
        (name, "Words. and then: more") for name in names
    ]


def test_the_measures_of_a_small_case_by_hand():
    said = [Utterance(*each) for each in (("A", "x"), ("A", "x"), ("B", "x"), ("C", " "), ("A", "y"))]
    turns = turns_of(said)
    assert count_measures(turns) == {"turns": 3, "words": 4, "throughput": 750}
    assert similarity_measures(turns, words.embed) == {"responsiveness": 0.5, "unrelated": 0}
    assert (count_measures([]), similarity_measures(turns[:1], words.embed)) == ({}, {})


def test_figures_from_two_embedding_models_never_stand_side_by_side(office, client, settings, by_words):
    client.force_login(office.analyst)
    for model in ("old", "new"):
        settings.EMBEDDING_MODEL = model
        upload = SimpleUploadedFile("a.csv", FORMS["a.csv"].encode())
        client.post(reverse("transcript-new", args=["office"]), {"file": upload})
        measure_waiting()
    new, old = Transcript.objects.all()
    assert "Responsiveness" in client.get(old.get_absolute_url()).text
    both = client.get(f"{old.get_absolute_url()}&other={new.pk}").text
    assert "different embedding models" in both
    assert ("Throughput" in both, "Responsiveness" in both) == (True, False)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("procedure", "script", "expected"),
    [
        ("council", members.debating, {"responsiveness", "motions", "amendments", "bill"}),
        ("debate", debaters.debating, {"responsiveness", "bill"}),
        ("jury", chair.deliberating, {"responsiveness", "bill"}),
        ("quick", chair.deliberating, set()),
    ],
)
def test_a_real_debate_stands_beside_any_run(office, client, standin, by_words, procedure, script, expected):
    standin.script = script
    run = office.run(procedure=procedure, pool="" if procedure == "debate" else "general")
    client.force_login(office.analyst)
    upload = SimpleUploadedFile("<b>Monday.csv", FORMS["a.csv"].encode())
    address = (
        client.post(reverse("transcript-new", args=["office"]), {"file": upload}).url + f"&other={run.pk}"
    )
    assert "Measuring" in client.get(address).text
    measure_waiting()
    page = client.get(address).text
    assert all(words in page for words in ("Responsiveness", "better pay", "&lt;b&gt;Monday"))
    assert (
        set(run.measurement.values) - {"turns", "words", "throughput", "unrelated", "undecided"} == expected
    )
    assert run.measurement.decision
    assert client.get(address + "x").status_code == 404


def test_without_the_embedding_model_the_rest_is_measured_and_can_be_measured_again(
    office, client, settings, tmp_path, request
):
    settings.EMBEDDING_MODEL = str(tmp_path)
    client.force_login(office.analyst)
    address = client.post(
        reverse("transcript-new", args=["office"]),
        {"file": SimpleUploadedFile("a.csv", FORMS["a.csv"].encode())},
    ).url
    measure_waiting()
    assert set(QualityMeasurement.objects.get().values) == {"turns", "words", "throughput"}
    assert "has no tokenizer.json" in client.get(address).text
    request.getfixturevalue("by_words")
    assert (
        client.post(reverse("measure-again", args=["office"]), {"next": "//example.com"}).url == "/w/office/"
    )
    measure_waiting()
    assert (
        QualityMeasurement.objects.get().problem,
        "responsiveness" in QualityMeasurement.objects.get().values,
    ) == (
        "",
        True,
    )
    client.post(reverse("transcript-delete", args=[Transcript.objects.get().pk]))
    assert not QualityMeasurement.objects.exists()
