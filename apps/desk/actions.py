"""Each change that staff make on the desk. One made from an out-of-date page is refused, never merged."""

from collections.abc import Collection, Sequence
from dataclasses import asdict
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, F, Max

from apps.accounts import access, audit
from apps.accounts.access import Ability
from apps.accounts.models import User
from apps.amendments.alteration import Alteration
from apps.amendments.clashes import clashes_in
from apps.amendments.wording import WORDING_STYLES
from apps.bills.models import Bill, Print
from apps.desk.models import Item, Package
from apps.desk.reading_cache import text_of
from apps.desk.reprints import carry_over
from apps.reader.document import Section
from apps.runs.models import Run

MOST_ITEMS = 2_000


class StaleVersionError(ValidationError):
    """A change was made from an out-of-date version, because someone else changed it first."""

    status_code = 409  # in the API


class AlreadyWrittenError(ValidationError):
    """The same person has put this very change on the desk before."""

    def __init__(self, item: Item) -> None:
        super().__init__(f"You have already written this change, as amendment {item.number}.")
        self.item = item


def bring_to_desk(actor: User, run: Run) -> int:
    """Copies a run's amendments to its bill's desk, and returns how many were not there already."""
    bill = run.print.bill
    access.require(actor, Ability.WORK, bill.workspace_id)
    if run.outcome is None or run.outcome.starting_text:
        raise ValidationError("Only a finished run on a bill or a policy has amendments to review.")
    text_of(run.print_id)  # read now, and not while other writers wait
    with transaction.atomic():
        bill.hold()
        on_desk = set(run.items.values_list("number_in_run", flat=True))
        new = [(n, each) for n, each in enumerate(run.outcome.amendments, 1) if n not in on_desk]
        for number, each in new:
            item = Item(bill=bill, print=run.print, run=run, number_in_run=number)
            item.stored_conforming = _stored(each.alterations[1:])
            _add(actor, item, each.alteration, f"brought it from run {run.reference}", each.set_aside)
    carry_over(bill)
    return len(new)


def require_law(section: Section) -> None:
    if not section.is_law:
        raise ValidationError(
            f"“{section.label}” is printed with the bill but is not part of the law, so it cannot be "
            "amended. If it is law, correct the reading first."
        )


def write_amendment(
    actor: User, print_: Print, alteration: Alteration, statement: str = "", *, once: bool = False
) -> Item:
    """With `once`, it refuses a copy of one of the actor's own, which a form sent twice would make."""
    access.require(actor, Ability.WORK, print_.bill.workspace_id)
    if not print_.accepted:
        raise ValidationError(f"This print is {print_.standing}. Amend the bill's current print instead.")
    require_law(text_of(print_.pk).sections[alteration.section])  # read now, not while other writers wait
    with transaction.atomic():
        print_.bill.hold()
        own = print_.bill.items.filter(print=print_, added_by=actor, run=None).exclude(
            status=Item.Status.REJECTED
        )
        if once and (same := next((each for each in own if each.alteration == alteration), None)):
            raise AlreadyWrittenError(same)
        item = Item(bill=print_.bill, print=print_, statement=statement)
        _add(actor, item, alteration, "wrote it", statement)
    carry_over(item.bill)
    return Item.objects.get(pk=item.pk)


def add_filed(actor: User, item: Item, alterations: Sequence[Alteration], action: str) -> None:
    """Saves a member's amendment, under the number that it has been given if that is free.

    The caller has checked access, and holds the bill.
    """
    item.stored_conforming = _stored(alterations[1:])
    _add(actor, item, alterations[0], action)


def place_again(
    actor: User, item: Item, print_: Print, alterations: Sequence[Alteration], action: str
) -> None:
    """Gives a place in the current print to one that lost its own, and keeps its history."""
    changes = {
        "print": print_,
        "carried_to": print_,
        "stored_alteration": alterations[0].model_dump(mode="json"),
        "stored_conforming": _stored(alterations[1:]),
        "anchoring": "",
        "anchoring_note": "",
        "earlier_places": [],
    }
    _change(actor, item, item.version, "edit", changes)
    item.refresh_from_db()
    item.steps.create(actor=actor, action=action, redline=_redline(item, alterations[0]))


@transaction.atomic
def edit_amendment(actor: User, item: Item, version: int, alteration: Alteration, statement: str) -> None:
    """New words are not the ones that were accepted, so they are open again."""
    reworded = alteration != item.alteration
    if item.broken and reworded:
        raise ValidationError("It has no place in the current print. Write it afresh there.")
    if reworded:
        require_law(text_of(item.print_id).sections[alteration.section])
    _refuse_clashes(item, [alteration, *item.conforming])
    if reworded and statement == item.statement:
        statement = ""  # it described the earlier words, and stays in the history
    status = Item.Status.OPEN if reworded else item.status
    changes = {
        "stored_alteration": alteration.model_dump(mode="json"),
        "statement": statement,
        "status": status,
        "earlier_places": [] if reworded else item.earlier_places,
        "conforming_in_doubt": item.conforming_in_doubt or (reworded and bool(item.conforming)),
    }
    _change(actor, item, version, "edit", changes)
    if reworded:
        action = "edited it" if status == item.status else "edited it, which reopened it"
        item.steps.create(actor=actor, action=action, redline=_redline(item, alteration))
    if statement != item.statement:
        action = "wrote its statement" if statement else "removed its statement"
        item.steps.create(actor=actor, action=action, text=statement)


@transaction.atomic
def join_amendment(actor: User, item: Item, version: int, other: Item) -> None:
    """The other's changes become part of this amendment, and the other is rejected."""
    if other == item or other.print_id != item.print_id or item.broken or other.broken:
        raise ValidationError("Choose another amendment to the same print, which has its place there.")
    _refuse_clashes(item, [*item.alterations, *other.alterations])
    _set_conforming(actor, item, version, [*item.conforming, *other.alterations], {})
    item.steps.create(actor=actor, action=f"joined amendment {other.number} to it")
    decide(actor, other, other.version, Item.Status.REJECTED, f"It is now part of amendment {item.number}.")


def drop_change(actor: User, item: Item, version: int, number: int) -> None:
    """Takes out one of its further changes, counted from 1. A broken amendment is then placed again."""
    conforming = item.conforming
    if item.version == version and not 1 <= number <= len(conforming):
        raise ValidationError(f"It has no further change {number}.")
    dropped = conforming[number - 1 : number]
    del conforming[number - 1 : number]
    with transaction.atomic():
        afresh = {"carried_to": item.print, "anchoring": "", "anchoring_note": ""} if item.broken else {}
        _set_conforming(actor, item, version, conforming, afresh)
        item.steps.create(actor=actor, action="took a change out of it", redline=_redline(item, dropped[0]))
    carry_over(item.bill)


@transaction.atomic
def decide(actor: User, item: Item, version: int, status: Item.Status, reason: str = "") -> None:
    in_doubt = item.conforming_in_doubt and status != Item.Status.ACCEPTED
    _change(actor, item, version, status, {"status": status, "conforming_in_doubt": in_doubt})
    verb = "reopened" if status == Item.Status.OPEN else status
    item.steps.create(actor=actor, action=f"{verb} it", text=reason)


@transaction.atomic
def comment(actor: User, item: Item, text: str) -> None:
    access.require(actor, Ability.WORK, item.bill.workspace_id)
    if not text.strip():
        raise ValidationError({"text": "Write a comment first."})
    item.steps.create(actor=actor, action="commented", text=text)
    audit.record(actor, "comment", item, item.bill.workspace_id)


@transaction.atomic
def save_package(actor: User, package: Package, version: int, name: str, items: Collection[Item]) -> Package:
    access.require(actor, Ability.WORK, package.bill.workspace_id)
    if not items or any(item.bill_id != package.bill_id for item in items):
        raise ValidationError({"items": "Choose at least one amendment from this bill's desk."})
    package.bill.hold()
    amended = package.bill.prints.filter(pk__in={item.print_id for item in items})
    if len({each.current() for each in amended}) > 1:
        raise ValidationError({"items": "These amend the bill in different languages. Choose those of one."})
    if package._state.adding:
        for earlier in package.bill.packages.filter(name=name):
            if set(earlier.items.all()) == set(items):
                return earlier  # the same form, sent twice
        package.name = name
        package.save()
    elif not Package.objects.filter(pk=package.pk, version=version).update(name=name, version=version + 1):
        raise StaleVersionError(
            "Someone changed this package after you opened it, so your change was not saved."
        )
    package.items.set(items)
    audit.record(actor, "save", package, package.bill.workspace_id)
    return package


@transaction.atomic
def set_style(actor: User, bill: Bill, style: str) -> None:
    """Sets the style in which the bill's amendments are worded. The stored field is `chamber`."""
    access.require(actor, Ability.WORK, bill.workspace_id)
    if style not in WORDING_STYLES:
        raise ValidationError(
            {"chamber": f"There is no chamber “{style[:40]}”. There are: {', '.join(WORDING_STYLES)}."}
        )
    detail = f"from {bill.chamber or 'none'} to {style}"
    bill.chamber = style
    bill.save(update_fields=["chamber"])
    audit.record(actor, "set chamber", bill, bill.workspace_id, detail)


def _add(actor: User, item: Item, alteration: Alteration, action: str, note: str = "") -> None:
    desk = item.bill.items.aggregate(last=Max("number"), count=Count("pk"))
    if desk["count"] >= MOST_ITEMS:
        raise ValidationError(f"A bill's desk holds at most {MOST_ITEMS:,} amendments.")
    if not item.number or item.bill.items.filter(number=item.number).exists():
        item.number = (desk["last"] or 0) + 1
    item.added_by = actor
    item.carried_to = item.print
    item.stored_alteration = alteration.model_dump(mode="json")
    item.save()
    item.steps.create(actor=actor, action=action, text=note, redline=_redline(item, alteration))
    audit.record(actor, "add", item, item.bill.workspace_id)


def _set_conforming(
    actor: User, item: Item, version: int, conforming: Sequence[Alteration], more: dict[str, Any]
) -> None:
    changes: dict[str, Any] = {
        "stored_conforming": _stored(conforming),
        "status": Item.Status.OPEN,
        "earlier_places": [],
    }
    changes["statement"] = ""  # it described other words, and stays in the history
    _change(actor, item, version, "edit", changes | more)


def _refuse_clashes(item: Item, alterations: Sequence[Alteration]) -> None:
    if clashes := clashes_in(text_of(item.print_id), alterations):
        raise ValidationError(f"That is not possible, as two of its changes {clashes[0].problem}.")


def _stored(alterations: Sequence[Alteration]) -> list[dict[str, Any]]:
    return [each.model_dump(mode="json") for each in alterations]


def _change(actor: User, item: Item, version: int, verb: str, changes: dict[str, Any]) -> None:
    """Saves the changes only if the item is still at the version that the actor saw."""
    access.require(actor, Ability.WORK, item.bill.workspace_id)
    current = Item.objects.filter(pk=item.pk, version=version)
    if item.version != version or not current.update(**changes, version=F("version") + 1):
        last = item.steps.exclude(action="commented").last()
        raise StaleVersionError(f"{last} after you opened this page, so your change was not saved.")
    status = changes.get("status", item.status)
    detail = f"from {item.status} to {status}" if status != item.status else ""
    audit.record(actor, verb, item, item.bill.workspace_id, detail)


def _redline(item: Item, alteration: Alteration) -> list[dict[str, str]]:
    section = text_of(item.print_id).sections[alteration.section]
    return [asdict(piece) for piece in alteration.redline(section)]
