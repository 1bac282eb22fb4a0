"""A print's reading never changes, so a process keeps the few it has last used."""

import functools
import hashlib
import json
from collections.abc import Iterable
from uuid import UUID

from apps.amendments.alteration import Alteration
from apps.amendments.anchors import PrintText
from apps.amendments.conforming_changes import Dependants
from apps.amendments.draft import bare_words
from apps.amendments.marking import marked
from apps.amendments.reprint import Reprint
from apps.amendments.rereading import Rereading
from apps.bills.models import Print


@functools.lru_cache(maxsize=4)
def text_of(print_id: UUID) -> PrintText:
    return PrintText(Print.objects.get(pk=print_id, status=Print.Status.READY).read_sections())


@functools.lru_cache(maxsize=4)
def dependants_in(text: PrintText) -> Dependants:
    return Dependants(text)


@functools.lru_cache(maxsize=2)
def reprint_of(old_id: UUID, new_id: UUID) -> Reprint:
    return Reprint(text_of(old_id), text_of(new_id))


@functools.lru_cache(maxsize=2)
def rereading_of(old_id: UUID, new_id: UUID) -> Rereading:
    return Rereading(text_of(old_id), text_of(new_id))


def fingerprint(text: PrintText, alterations: Iterable[Alteration]) -> str:
    """A hash of the amended sections before and after. A test stands while it is the same, on any print."""
    alterations = list(alterations)
    changes = []
    for key in {each.section for each in alterations}:
        section = text.sections[key]
        rows = [row for row in marked(section, alterations) if not (row.heading and row.before)]
        words = [(bare_words(row.before), bare_words(row.after)) for row in rows]
        changes.append(json.dumps([section.heading, words]))
    return hashlib.sha256(json.dumps(sorted(changes)).encode()).hexdigest()
