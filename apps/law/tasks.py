"""Reads a law's file on the reader's queue, and stores its sections a few at a time."""

import logging
import time
from collections.abc import Iterable
from itertools import islice

from django.db import transaction

from apps.accounts.outages import outage_behind
from apps.background_work.attempts import Attempt
from apps.bills import overtaking
from apps.bills.file_reading import RENEW_EVERY, reading_of
from apps.bills.files import StorageError, on_disk
from apps.law.citations import Citation
from apps.law.files.reading import read_law
from apps.law.models import Law, StoredLawSection
from apps.law.text import LawSection
from apps.reader.document import UnreadableError
from apps.text.tracebacks import own_fault

log = logging.getLogger(__name__)

LAW_READING = reading_of(Law, task="apps.law.tasks.read_law_file")
AT_ONCE = 100  # sections in a transaction, so that other writers never wait for long
LONGEST_CITATION = 200
MOST_NAMED = 6  # laws in what one file holds


class _NotHeldError(Exception):
    """The law has been removed, or another attempt has taken it over."""


def read_law_file(law_id: str) -> None:
    """Makes one attempt."""
    attempt = LAW_READING.claim(law_id)
    if attempt is None:
        return
    try:
        with overtaking.taking_turn(law_id):
            _LawReading(attempt).read()
    except _NotHeldError:
        return
    except (UnreadableError, StorageError) as error:
        _fail(attempt, str(error))
    except Exception as error:
        if outage_behind(error):
            raise  # it is read again once its lease runs out
        log.exception("Law %s hit a fault in the reader.", law_id)
        _fail(attempt, own_fault(error))


def await_law(law: Law) -> None:
    """Reads it here, or waits for another process that is reading it."""
    while law.status == Law.Status.READING:
        read_law_file(str(law.pk))
        time.sleep(0.05)
        law.refresh_from_db()


@transaction.atomic
def _fail(attempt: Attempt[Law], error: str) -> None:
    if attempt.renew(size=0):
        attempt.row.sections.all().delete()
        attempt.fail(error)


class _LawReading:
    """Its sections are on no shelf until the law is marked as ready."""

    def __init__(self, attempt: Attempt[Law]) -> None:
        self._attempt, self._law = attempt, attempt.row
        self._citations: list[Citation] = []
        self._renewed = 0.0

    def read(self) -> None:
        law, warnings = self._law, list[str]()
        law.sections.all().delete()  # those of an attempt that was cut short
        with on_disk(law.file) as path:
            sections = read_law(path, law.name, self._on_pages, warnings.append)
            while some := list(islice(sections, AT_ONCE)):
                law.as_of = law.as_of or some[0].as_of
                self._store(some)
        holds = _described(self._citations)
        self._attempt.held.update(status=Law.Status.READY, holds=holds, as_of=law.as_of, warnings=warnings)

    def _store(self, sections: Iterable[LawSection]) -> None:
        rows = [StoredLawSection.of(self._law, each) for each in sections]
        self._citations += [each.citation for each in sections]
        if any(len(row.key) > LONGEST_CITATION for row in rows):
            raise UnreadableError(
                "The file's title is too long for a law's name. Give its name as bills cite it."
            )
        with transaction.atomic():
            self._renew(size=len(self._citations))
            StoredLawSection.objects.bulk_create(rows)

    def _on_pages(self, done: int, pages: int) -> None:
        if time.monotonic() - self._renewed > RENEW_EVERY:
            self._renew(pages_read=done, pages=pages or None)

    def _renew(self, **progress: int | None) -> None:
        self._renewed = time.monotonic()
        if not self._attempt.renew(**progress):
            raise _NotHeldError
        overtaking.start_a_waiting_file()


def _described(citations: list[Citation]) -> str:
    if len(citations) == 1:
        return str(citations[0])
    laws = list(dict.fromkeys(each.law for each in citations))
    return "; ".join(laws) if len(laws) <= MOST_NAMED else f"{laws[0]} and {len(laws) - 1} more"
