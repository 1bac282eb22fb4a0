"""Fictional evidence on the sample bill."""
# ruff: noqa: E501

import datetime

from django.core.files.base import ContentFile

from apps.evidence.actions import add_collection, add_documents
from apps.evidence.tasks import read_document

FISCAL_NOTE = """Fiscal note on the transport bill

Section 1. Permits.
The overnight parking permit would raise $4.8 million a year from about 20,000 cars. Enforcement would cost $900,000 a year. One in five permit holders would be a household with an income under $35,000.

Section 2. Buses.
Hourly night buses would cost $6.1 million a year. At a fare of $4, fares would cover 18 percent of that cost. Five of the twelve main routes would carry fewer than 20 riders a night.

Section 3. The employer fee.
The employer fee would raise $7.2 million in its first year. Firms with 10 to 19 employees would pay a sixth of it.
"""
STUDY = """Night work and transport

Most night-shift workers in the city have no car, and a third walk home for want of a bus. Where the night fare was cut to $2, ridership doubled within a year.

We estimate that hourly night buses would cost $6.1 million a year, which the employer fee would more than cover.
"""
SECRET = "Zanzibar"
LETTER = f"""A letter from the shopkeepers

Our members would privately settle for an employer fee of $8 a month if the yearly rise is dropped. Our {SECRET} survey found that small shops would cut weekend hours to pay the fee.
"""


def shelve(office, name, documents):
    """`documents` has each one's text or bytes by its file name, with anything that is said about it."""
    collection = add_collection(office.analyst, office.workspace, name)
    for file_name, (content, about) in documents.items():
        file = ContentFile(content.encode() if isinstance(content, str) else content, file_name)
        for document in add_documents(office.analyst, collection, [file], about, queue=False):
            read_document(str(document.pk))
    return collection


def transport(office, reader="Market liberal"):
    recently = datetime.date.today() - datetime.timedelta(days=100)
    return shelve(
        office,
        "Transport",
        {
            "Fiscal note.txt": (
                FISCAL_NOTE,
                {"publisher": "Budget Office", "kind": "official", "published": recently},
            ),
            "Night work.txt": (STUDY, {"publisher": "Transport Institute", "kind": "research"}),
            "Shopkeepers.txt": (LETTER, {"publisher": "Shop Guild", "kind": "advocacy", "readers": [reader]}),
        },
    )
