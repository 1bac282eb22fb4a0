"""Made-up letters on the sample bill, and a scripted clerk who reads them by their key words."""

import csv
import io
import re
from dataclasses import replace
from random import Random
from unittest import mock

from django.core.files.base import ContentFile

from apps.bills.prints import add_reprint
from apps.bills.tasks import read_print
from apps.journal.actions import NO_CAPS
from apps.letters.adding import add_comments, add_files
from apps.letters.jobs import LetterPlan, start_reading
from apps.letters.tally import Tally
from apps.letters.tasks import read_letter
from apps.llm.catalogue import choose_model
from tests import panel
from tests.conftest import read_here
from tests.needs import SAMPLE

BILL = SAMPLE.with_suffix(".txt").read_text()
STRIKE = "Please strike section 3, since the fee would close our workshops."
GUILD = f"""Harbour Makers Guild
12 Quay Street

Dear Chair,

We speak for forty small workshops. {STRIKE}

We support section 2, which gets our staff home at night.

Sincerely,
Imke Varga
"""
FORM = (
    "I am writing as a resident who parks on the street every night of the year. "
    "Please strike section 1, because a permit is a tax on people with no driveway. "
    "Our streets were paid for long ago by the people who live on them. "
    "I oppose this bill and hope that you will too."
)
TOPICS = ["rent", "shifts", "school runs", "my van", "the clinic", "winter", "our street", "the depot"]


def clerk(seen):
    """None for any call that is not about a letter."""
    if "positions" not in seen.schema["properties"]:
        return None
    letter = seen.text.rpartition("<remarks>")[2]
    positions = []
    for tag, text in re.findall(r"^\[(L\d+)\] (.*)$", letter, re.MULTILINE):
        found = re.search(r"(strike|oppose|support|amend) (?:section (\d+)|this bill)", text)
        if found:
            stance = {"support": "for", "amend": "change"}.get(found[1], "against")
            position = {
                "sentence": tag,
                "with_previous": False,
                "whole_bill": not found[2],
                "sections": [f"S{found[2]}"] if found[2] else [],
                "stance": stance,
                "asks": f"{found[1].capitalize()} it" if found[1] in ("strike", "amend") else None,
            }
            positions.append(position)
    if "writer" not in seen.schema["properties"]:
        return {"positions": positions}
    return {"positions": positions, "organisation": "Harbour Makers Guild", "writer": "Imke Varga"}


def reading_and(other=panel.amending):
    return lambda seen: clerk(seen) or other(seen)


def sheet(rows, header=("Name", "Comment"), name="comments.csv"):
    written = io.StringIO()
    csv.writer(written).writerows([header, *rows])
    return ContentFile(written.getvalue().encode(), name)


def comments(office, bill, *texts):
    rows = [(f"Writer {n}", text) for n, text in enumerate(texts, 1)]
    return add_comments(office.analyst, bill, sheet(rows)).letters


def letter(office, bill, text=GUILD, name="guild.txt"):
    content = text.encode() if isinstance(text, str) else text
    (added,) = add_files(office.analyst, bill, [ContentFile(content, name)], queue=False).letters
    with mock.patch("apps.bills.file_reading.read_in_sandbox", read_here):
        read_letter(str(added.pk))
    added.refresh_from_db()
    return added


def plan(office, bill, model="openai:test", caps=NO_CAPS, **spec):
    return LetterPlan(bill.ready_print(), replace(choose_model(office.workspace, model), **spec), caps)


def read(office, bill, **options):
    return office.work(start_reading(office.analyst, plan(office, bill, **options)))


def counts(bill):
    return {each.label: each.count_in_words for each in Tally(bill.ready_print()).sections}


def docket(size, individuals):
    """Rows of which all but `individuals` are one form letter. Every tenth sender adds a sentence to it."""
    dice = Random(1)
    rows = []
    for n in range(size):
        if n < individuals:
            text = (
                f"After {n} years of {dice.choice(TOPICS)}, I {dice.choice(['support', 'oppose'])} section 2."
            )
        else:
            added = f" I have {n} reasons to worry about {dice.choice(TOPICS)}." if n % 10 == 0 else ""
            text = f"Dear Chair,\n{FORM}{added}\nSincerely,\nPat Number{n}\n{n} Mill Road"
        rows.append((f"Pat Number{n}", text))
    return rows


def reprint(office, bill, text):
    print_ = add_reprint(office.analyst, bill, ContentFile(text.encode(), "second.txt"), queue=False)
    with mock.patch("apps.bills.file_reading.read_in_sandbox", read_here):
        read_print(str(print_.pk))
