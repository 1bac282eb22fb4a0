"""A letter's file goes through the bill reader, on its queue."""

from collections.abc import Iterator

from django.db import transaction
from django.db.models import QuerySet

from apps.bills.file_reading import ShowProgress, columns_once_read, reading_of, try_to_read
from apps.bills.provisions import whole_text
from apps.letters.grouping import Regrouping
from apps.letters.limits import LONGEST_LETTER
from apps.letters.models import Letter
from apps.letters.sentences import tidied
from apps.reader.document import Reading, UnreadableError

LETTER_READING = reading_of(Letter, task="apps.letters.tasks.read_letter")


def read_letter(letter_id: str, show: ShowProgress = lambda *_: None) -> None:
    try_to_read(LETTER_READING, letter_id, store, show)


def store(letter: Letter, held: QuerySet[Letter], reading: Reading) -> None:
    text = tidied("\n\n".join(_paragraphs(reading)))
    if not text:
        raise UnreadableError("There are no words in this file.")
    if len(text) > LONGEST_LETTER:
        raise UnreadableError(
            f"It has {len(text):,} characters, and the limit is {LONGEST_LETTER:,}. Split it."
        )
    letter.text, letter.status = text, Letter.Status.READY
    regrouping = Regrouping(letter.bill, [letter])
    with transaction.atomic():
        letter.bill.hold()
        if held.update(text=text, **columns_once_read(reading)):
            regrouping.save()


def _paragraphs(reading: Reading) -> Iterator[str]:
    """All of it, whatever the reader would make of it as a bill: letterhead, headings and footnotes too."""
    for section in reading.sections:
        yield from whole_text([section]).split("\n")
        yield from (note.text for note in section.notes)
