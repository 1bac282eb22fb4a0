import asyncio
import json

import pytest
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from apps.evidence.actions import add_collection, add_record
from apps.evidence.models import Document, holdings_of
from apps.evidence.retrieval import StoredLibrary
from apps.evidence.voting_records import read_votes
from apps.tables.grids import NamedBytes
from apps.tables.problems import TableError
from tests.needs import real_data

OBJECTS = [
    {
        "subject": "Free buses",
        "date": "2025-01-02",
        "votes": {"Left": "Voor", "Café": "Tegen"},
        "seats": {"Left": 3},
    },
    {"subject": "More trees", "date": None, "votes": {"Left": "Niet deelgenomen"}},
]
FORMS = {
    "lines.jsonl": "\ufeff" + "\r\n\r\n".join(map(json.dumps, OBJECTS)),
    "list.json": json.dumps(OBJECTS, indent=2),
    "wide.csv": "Our votes\n\nSubject;Date;Left;Café;Note\n"
    "Free buses;2025-01-02;FOR;no;Close\nMore trees;;absent;-;\n",
    "long.csv": "title,date,party,vote\nFree buses,2025-01-02,Left,yes\n"
    "More trees,,Left,abstain\nFree buses,2025-01-02,Café,nay",
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_record_reads_alike(name):
    votes, _ = read_votes(NamedBytes(name, FORMS[name].encode()))
    assert [(each.subject, each.date, each.parties) for each in votes] == [
        ("Free buses", "2025-01-02", {"Left": "for", "Café": "against"}),
        ("More trees", "", {"Left": "absent"}),
    ]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("subject,Left\nA,for\nB,fro\n", "row 3: “fro” is no vote"),
        ("subject,Left\n,for\n", "row 2: it has no subject"),
        ("subject,note\nA,hello\n", "no column of votes"),
        ("subject,party,vote\nA,Left,for\nA,Left,against\n", "two different votes"),
        (
            '{"subject": "A", "votes": {"L": "for"}}\n{"subject": "B", "votes": {"L": "?"}}',
            "row 2: “\\?” is no vote",
        ),
        ('{"subject": "A"}\n{"subject": ', "not valid JSON.*line 2"),
        ('{"subject": "A"}\n7', "other than an object"),
    ],
)
def test_a_faulty_record_is_refused_with_the_place(text, problem):
    with pytest.raises(TableError, match=problem):
        read_votes(NamedBytes("votes", text.encode()))


def test_a_column_that_holds_no_votes_is_named():
    _, notes = read_votes(NamedBytes("v.csv", b"subject,passed,Left,Right\nA,yes,for,split\n"))
    assert notes == ["These columns were not read: Right."]


def test_a_party_retrieves_its_real_votes_on_related_matters(office):
    path, collection = (
        real_data("parliament/motions-2023-2025.jsonl"),
        add_collection(office.analyst, office.workspace, "Votes"),
    )
    record = add_record(office.analyst, collection, ContentFile(path.read_bytes(), path.name), {}, "nl")
    assert (record.excerpts.count(), len(record.voters)) == (151, 15)
    library = StoredLibrary(holdings_of(office.workspace, [collection]))
    first = json.loads(path.read_text().splitlines()[0])
    for party in ("PVV", "D66"):
        (found,) = asyncio.run(library.past_votes(first["subject"], [party], 1))
        assert found.text.startswith(
            f"You voted {'for' if first['votes'][party] == 'Voor' else 'against'}: {first['subject'][:40]}"
        )
    assert asyncio.run(library.past_votes("spreidingswet", ["50PLUS"], 3)) == []
    assert asyncio.run(library.search("spreidingswet", ["PVV"], 3)) == []


@pytest.mark.slow
def test_a_record_is_imported_whole_or_not_at_all_in_the_page(office, client):
    client.force_login(office.analyst)
    address = reverse("record-new", args=[add_collection(office.analyst, office.workspace, "Votes").pk])

    def upload(text):
        return client.post(
            address, {"record": SimpleUploadedFile("v.csv", text.encode()), "language": "en"}, follow=True
        ).text

    assert "is no vote" in upload("subject,Left\nA,for\nB,fro\n")
    assert not Document.objects.exists()
    assert "Left: for. Café: against." in upload(FORMS["wide.csv"])
    assert "in this collection already" in upload(FORMS["wide.csv"])
