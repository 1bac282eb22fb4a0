"""Each change that staff make to one filed amendment. One made from an out-of-date page is refused."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F

from apps.accounts import access, audit
from apps.accounts.access import Ability
from apps.accounts.models import User
from apps.amendments.alteration import Alteration
from apps.amendments.clashes import PROBLEMS, clashes_in
from apps.amendments.filed.judging import place_papers
from apps.amendments.filed.paper import FiledAmendment, Paper
from apps.amendments.filed.paragraphs import paragraphs_of, tidied
from apps.amendments.words import spaced
from apps.bills.models import Print
from apps.desk.actions import StaleVersionError, decide, require_law
from apps.desk.bundle import rivals_of
from apps.desk.models import Item
from apps.desk.reading_cache import text_of
from apps.markup.intake import TO_CONFIRM, current_print, next_serial, put_on_the_desk
from apps.markup.models import Filing
from apps.markup.voting import can_both_be_adopted


@transaction.atomic
def rename(actor: User, filing: Filing, version: int, number: str, sponsor: str) -> None:
    _begin(actor, filing, version, "edit")
    filing.number, filing.sponsor = number, sponsor
    filing.save()


@transaction.atomic
def set_position(actor: User, filing: Filing, version: int, position: Item.Status) -> None:
    _begin(actor, filing, version, "edit")
    if filing.item:
        decide(actor, filing.item, filing.item.version, position)
        filing.item.refresh_from_db()
    filing.unplaced_position = position
    filing.save()


@transaction.atomic
def record_outcome(actor: User, filing: Filing, version: int, outcome: Filing.Outcome) -> None:
    _begin(actor, filing, version, "record outcome", f"from {filing.outcome} to {outcome}")
    if outcome == Filing.Outcome.ADOPTED and filing.item:
        _refuse_clash_with_adopted(filing, filing.item)
    filing.outcome, filing.decided_on = outcome, filing.bill.ready_print()
    filing.save()
    if filing.item:
        filing.item.steps.create(actor=actor, action=f"recorded it as {outcome}")


@transaction.atomic
def correct_wording(actor: User, filing: Filing, version: int, wording: str) -> None:
    """Places it by instructions that staff have put right for the current print. Its filed text is kept."""
    print_ = _begin_placing(actor, filing, version)
    text = "\n".join(paragraphs_of(tidied(wording.splitlines())))
    if spaced(text) == spaced(filing.text):
        # On its own it might fit by chance, where its paper as a whole did not.
        raise ValidationError({"wording": "These are its words as filed. Correct them, or select its place."})
    paper = Paper("", amendments=[FiledAmendment(text=text)])
    (placement,) = place_papers([paper], text_of(print_.pk)).placements
    if not placement.alterations:
        raise ValidationError({"wording": placement.reason})
    _finish_placing(actor, filing, print_, placement.alterations, "placed it, having corrected its wording")


@transaction.atomic
def place_change(actor: User, filing: Filing, version: int, alteration: Alteration, *, is_last: bool) -> None:
    """Adds one change that staff have selected. With the last, the amendment goes on the desk."""
    print_ = _begin_placing(actor, filing, version)
    text = text_of(print_.pk)
    require_law(text.sections[alteration.section])
    alterations = [*changes_so_far(filing, print_), alteration]
    if clashes := clashes_in(text, alterations):
        raise ValidationError(f"This change and one that is already placed {clashes[0].problem}.")
    if is_last:
        in_order = sorted(alterations, key=lambda each: text.order[each.passage])
        _finish_placing(actor, filing, print_, in_order, "placed it by selecting its words")
    else:
        filing.part_placed = [each.model_dump(mode="json") for each in alterations]
        filing.part_placed_in = print_
        filing.save()


@transaction.atomic
def confirm_place(actor: User, filing: Filing, version: int) -> None:
    """Puts it on the desk with the changes that have been placed so far."""
    print_ = _begin_placing(actor, filing, version)
    if not (alterations := changes_so_far(filing, print_)):
        raise ValidationError("None of its changes has been placed yet.")
    _finish_placing(actor, filing, print_, alterations, "confirmed its place")


@transaction.atomic
def start_placing_again(actor: User, filing: Filing, version: int) -> None:
    _begin_placing(actor, filing, version)
    filing.part_placed = []
    if filing.reason == TO_CONFIRM:
        filing.reason = "Staff found that its lines fit this print only by chance."
    filing.save()


def changes_so_far(filing: Filing, print_: Print) -> list[Alteration]:
    """Those that were selected in an earlier print do not count."""
    if filing.part_placed_in_id != print_.pk:
        return []
    return [Alteration.model_validate(each) for each in filing.part_placed]


@transaction.atomic
def file_our_own(actor: User, item: Item, number: str = "", sponsor: str = "") -> Filing:
    """Puts an amendment from the desk among those that are to be voted on."""
    bill = item.bill
    access.require(actor, Ability.WORK, bill.workspace_id)
    bill.hold()
    if Filing.objects.filter(item=item).exists():
        raise ValidationError("It is in the markup already.")
    sponsor = sponsor or "Our own"
    filing = bill.filings.create(item=item, serial=next_serial(bill), number=number, sponsor=sponsor)
    item.steps.create(actor=actor, action="added it to the markup")
    audit.record(actor, "add", filing, bill.workspace_id)
    return filing


def _begin(actor: User, filing: Filing, version: int, verb: str, detail: str = "") -> None:
    access.require(actor, Ability.WORK, filing.bill.workspace_id)
    filing.bill.hold()
    current = Filing.objects.filter(pk=filing.pk, version=version)
    if filing.version != version or not current.update(version=F("version") + 1):
        raise StaleVersionError(
            f"Someone changed {filing} after you opened this page, so your change was not saved."
        )
    filing.version += 1
    audit.record(actor, verb, filing, filing.bill.workspace_id, detail)


def _begin_placing(actor: User, filing: Filing, version: int) -> Print:
    _begin(actor, filing, version, "place")
    print_ = current_print(filing.bill)
    if filing.is_placed_in(print_):
        raise ValidationError("It has its place already. Edit it on the desk.")
    return print_


def _finish_placing(
    actor: User, filing: Filing, print_: Print, alterations: Sequence[Alteration], action: str
) -> None:
    put_on_the_desk(actor, filing, print_, alterations, action)
    filing.placed_by = actor
    filing.save()


def _refuse_clash_with_adopted(filing: Filing, item: Item) -> None:
    adopted = Item.objects.filter(filing__outcome=Filing.Outcome.ADOPTED, print=item.print_id).exclude(
        pk=item.pk
    )
    text = text_of(item.print_id)
    for other, kind in rivals_of([item], list(adopted), in_turn=True)[item.pk].items():
        if not can_both_be_adopted(text, item.alterations, other.alterations):
            raise ValidationError(
                f"{filing} cannot be adopted as well as {other.filing}: they {PROBLEMS[kind]}. "
                "If the chamber took both, edit one on the desk to say what it then did."
            )
