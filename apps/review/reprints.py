"""Carries the amendments on a desk over to the bill's latest print."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F

from apps.amendments.alteration import Alteration
from apps.amendments.amendment import Amendment, amendment_of
from apps.amendments.reanchoring import BrokenError, reanchored
from apps.amendments.wording.chamber import Chamber
from apps.bills.models import Bill, Print
from apps.review.models import Item
from apps.review.texts import fingerprint, reprint_of, text_of
from apps.runs.work import chamber_of


def on_print_read(print_id: UUID, **_: object) -> None:
    carry_over(Bill.objects.get(prints=print_id))


def carry_over(bill: Bill) -> None:
    """It does only what is still to do, so the desk also calls it in case a worker was stopped midway."""
    print_ = bill.ready_print()
    while print_ and (
        behind := list(bill.items.filter(carried_to__created__lt=print_.created).order_by("print"))
    ):
        chamber = chamber_of(print_)
        for item in behind:
            changes = _carried(item, print_, chamber)
            with transaction.atomic():
                # One that someone edits meanwhile is left for the next pass.
                same = Item.objects.filter(pk=item.pk, version=item.version)
                if same.update(**changes, carried_to=print_, version=F("version") + 1):
                    note = f"{print_.file_name}: {changes['anchoring']}. {changes['anchoring_note']}"
                    item.steps.create(action="checked it against a new print", text=note.strip())


def _carried(item: Item, print_: Print, chamber: Chamber) -> dict[str, Any]:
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


def _worded(print_id: UUID, alteration: Alteration, chamber: Chamber) -> Amendment:
    return amendment_of(text_of(print_id).locator(alteration.section), alteration, chamber)


def _place(amendment: Amendment) -> str:
    page = amendment.printed_page or amendment.page
    return (
        amendment.citation + f", page {page}" * bool(page) + f", line {amendment.line}" * bool(amendment.line)
    )
