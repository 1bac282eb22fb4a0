"""Carries the amendments on a desk over to the bill's current print, and back from one that is withdrawn."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F

from apps.amendments.alteration import Alteration
from apps.amendments.amendment import Amendment
from apps.amendments.reanchoring import BrokenError, reanchored
from apps.amendments.wording.style import WordingStyle
from apps.bills.models import Bill, Print
from apps.desk.entries import worded
from apps.desk.models import Item
from apps.desk.reading_cache import fingerprint, reprint_of, rereading_of, text_of
from apps.runs.work import style_of

PLACE_FIELDS = (
    "print_id",
    "stored_alteration",
    "stored_conforming",
    "carried_to_id",
    "anchoring",
    "anchoring_note",
)
Changes = dict[str, Any]


def on_print_changed(bill_id: UUID, **_: object) -> None:
    carry_over(Bill.objects.get(pk=bill_id))


def carry_over(bill: Bill) -> None:
    """Does only what is still to do, so the desk also calls it in case a worker was stopped midway."""
    while behind := _out_of_date(bill):
        for current, items in behind:
            style = style_of(current)
            for item in items:
                changes, action, note = _next_step(item, current, style)
                with transaction.atomic():
                    # One that someone edits meanwhile is left for the next pass.
                    same = Item.objects.filter(pk=item.pk, version=item.version)
                    if same.update(**changes, version=F("version") + 1):
                        item.steps.create(action=action, text=note.strip())


def _out_of_date(bill: Bill) -> list[tuple[Print, list[Item]]]:
    """Each current print, with the amendments that have yet to be checked against it."""
    found = []
    for print_ in bill.prints.filter(pk__in=bill.items.values("print")):
        current = print_.current()
        items = bill.items.filter(print=print_).exclude(carried_to=current)
        if behind := list(items.prefetch_related("print", "carried_to")):
            found.append((current, behind))
    return found


def _next_step(item: Item, current: Print, style: WordingStyle) -> tuple[Changes, str, str]:
    """What changes, with the action and the note for its history."""
    last = item.carried_to
    if not last.withdrawn and not last.translates(item.print):
        changes = _carried(item, current, style)
        note = f"{current.file_name}: {changes['anchoring']}. {changes['anchoring_note']}"
        place = {name: getattr(item, name) for name in PLACE_FIELDS}
        place |= {"print_id": str(item.print_id), "carried_to_id": str(last.pk)}
        changes |= {"carried_to": current, "earlier_places": [*item.earlier_places, place]}
        against = "a corrected reading" if current.based_on_id else "a new print"
        return changes, f"checked it against {against}", note
    why = f"{last} was withdrawn." if last.withdrawn else f"The {last.language_name} text is no new print."
    if last.undone:
        why = "A correction to the reading was undone."
    unmarked = {"anchoring": "", "anchoring_note": ""}
    if item.earlier_places:
        *older, place = item.earlier_places
        return {**place, "earlier_places": older}, "put it back", why
    if last != item.print:  # it was broken there, so it never left its own print
        return {**unmarked, "carried_to": item.print}, "put it back", why
    changes = _carried(item, current, style) | {"carried_to": current}
    if changes["anchoring"] != Item.Anchoring.BROKEN:
        return changes | unmarked, "put it back", why
    changes["anchoring_note"] = f"Its print was withdrawn, and it has no place in {current}."
    return changes, "found no place for it in the current print", why


def _carried(item: Item, print_: Print, style: WordingStyle) -> Changes:
    try:
        alterations = [_placed(each, item.print, print_) for each in item.alterations]
    except BrokenError as error:
        return {"anchoring": Item.Anchoring.BROKEN, "anchoring_note": str(error)}
    old_text = text_of(item.print_id)
    new_text = text_of(print_.pk)
    was = worded(old_text, item.alterations, style)
    now = worded(new_text, alterations, style)
    moved = (_location(was), was.instructions) != (_location(now), now.instructions)
    notes = []
    if _location(was) != _location(now):
        notes.append(f"It was at {_location(was)}.")
    if fingerprint(old_text, item.alterations) != fingerprint(new_text, alterations):
        notes.append("Other words in its section have changed.")
    return {
        "print": print_,
        "stored_alteration": alterations[0].model_dump(mode="json"),
        "stored_conforming": [each.model_dump(mode="json") for each in alterations[1:]],
        "anchoring": Item.Anchoring.MOVED if moved else Item.Anchoring.UNCHANGED,
        "anchoring_note": " ".join(notes),
    }


def _placed(alteration: Alteration, old: Print, new: Print) -> Alteration:
    """Two readings of one file have the same words in the same order, which is surer than their likeness."""
    found = rereading_of(old.pk, new.pk).carried(alteration) if old.sha256 == new.sha256 else None
    found = found or reanchored(reprint_of(old.pk, new.pk), alteration)
    section = text_of(new.pk).sections[found.section]
    if not section.is_law:
        raise BrokenError(f"Its words are now in “{section.label}”, which is not part of the law.")
    return found


def _location(amendment: Amendment) -> str:
    location = amendment.citation
    if page := amendment.printed_page or amendment.page:
        location += f", page {page}"
    if amendment.line:
        location += f", line {amendment.line}"
    return location
