"""Carries the amendments on a desk over to the bill's current print, and back from one that is withdrawn."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F

from apps.amendments.alteration import Alteration
from apps.amendments.amendment import Amendment, amendment_of
from apps.amendments.reanchoring import BrokenError, reanchored
from apps.amendments.wording.style import WordingStyle
from apps.bills.models import Bill, Print
from apps.desk.models import Item
from apps.desk.reading_cache import fingerprint, reprint_of, text_of
from apps.runs.work import chamber_of

PLACE = ("print_id", "stored_alteration", "carried_to_id", "anchoring", "anchoring_note")
Changes = dict[str, Any]


def on_print_changed(bill_id: UUID, **_: object) -> None:
    carry_over(Bill.objects.get(pk=bill_id))


def carry_over(bill: Bill) -> None:
    """It does only what is still to do, so the desk also calls it in case a worker was stopped midway."""
    while astray := _astray(bill):
        for current, items in astray:
            chamber = chamber_of(current)
            for item in items:
                changes, action, note = _next_step(item, current, chamber)
                with transaction.atomic():
                    # One that someone edits meanwhile is left for the next pass.
                    same = Item.objects.filter(pk=item.pk, version=item.version)
                    if same.update(**changes, version=F("version") + 1):
                        item.steps.create(action=action, text=note.strip())


def _astray(bill: Bill) -> list[tuple[Print, list[Item]]]:
    """Amendments that were last checked against another print than the one they now belong to, by that."""
    found = []
    for print_ in bill.prints.filter(pk__in=bill.items.values("print")):
        current = print_.current()
        items = bill.items.filter(print=print_).exclude(carried_to=current)
        if astray := list(items.prefetch_related("print", "carried_to")):
            found.append((current, astray))
    return found


def _next_step(item: Item, current: Print, chamber: WordingStyle) -> tuple[Changes, str, str]:
    """What changes, with the action and the note for its history."""
    last = item.carried_to
    if not last.withdrawn and not last.translates(item.print):
        changes = _carried(item, current, chamber)
        note = f"{current.file_name}: {changes['anchoring']}. {changes['anchoring_note']}"
        place = {name: getattr(item, name) for name in PLACE}
        place |= {"print_id": str(item.print_id), "carried_to_id": str(last.pk)}
        changes |= {"carried_to": current, "earlier_places": [*item.earlier_places, place]}
        return changes, "checked it against a new print", note
    why = f"{last} was withdrawn." if last.withdrawn else f"The {last.language_name} text is no new print."
    unmarked = {"anchoring": "", "anchoring_note": ""}
    if item.earlier_places:
        *older, place = item.earlier_places
        return {**place, "earlier_places": older}, "put it back", why
    if last != item.print:  # it was broken there, so it never left its own print
        return {**unmarked, "carried_to": item.print}, "put it back", why
    changes = _carried(item, current, chamber) | {"carried_to": current}
    if changes["anchoring"] != Item.Anchoring.BROKEN:
        return changes | unmarked, "put it back", why
    changes["anchoring_note"] = f"Its print was withdrawn, and it has no place in {current}."
    return changes, "found no place for it in the current print", why


def _carried(item: Item, print_: Print, chamber: WordingStyle) -> Changes:
    try:
        alteration = reanchored(reprint_of(item.print_id, print_.pk), item.alteration)
    except BrokenError as error:
        return {"anchoring": Item.Anchoring.BROKEN, "anchoring_note": str(error)}
    was, now = _worded(item.print_id, item.alteration, chamber), _worded(print_.pk, alteration, chamber)
    moved = (_place(was), was.instructions) != (_place(now), now.instructions)
    notes = [f"It was at {_place(was)}."] * (_place(was) != _place(now))
    if fingerprint(text_of(item.print_id), [item.alteration]) != fingerprint(
        text_of(print_.pk), [alteration]
    ):
        notes.append("Other words in its section have changed.")
    return {
        "print": print_,
        "stored_alteration": alteration.model_dump(mode="json"),
        "anchoring": Item.Anchoring.MOVED if moved else Item.Anchoring.UNCHANGED,
        "anchoring_note": " ".join(notes),
    }


def _worded(print_id: UUID, alteration: Alteration, chamber: WordingStyle) -> Amendment:
    return amendment_of(text_of(print_id).locator(alteration.section), alteration, chamber)


def _place(amendment: Amendment) -> str:
    page = amendment.printed_page or amendment.page
    return (
        amendment.citation + f", page {page}" * bool(page) + f", line {amendment.line}" * bool(amendment.line)
    )
