"""Each change to a whip sheet. The audit log gets no member's name or position, since site admins read it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from django.core.exceptions import ValidationError
from django.db import transaction
from django.template.defaultfilters import pluralize
from django.utils.text import capfirst

from apps.accounts import access, audit
from apps.accounts.access import Ability
from apps.accounts.models import User
from apps.bills.models import Bill
from apps.chambers.models import Chamber
from apps.chambers.names import Named, name_words
from apps.desk.actions import StaleVersionError, save_package
from apps.desk.models import Package
from apps.text.shortening import shortened
from apps.whip.amendments import SheetAmendment, SheetAmendments
from apps.whip.models import MOST_MEMBERS, SheetChange, VotesNeeded, WhippedMember
from apps.whip.naming import in_full, package_in_words, unmistakable
from apps.whip.positions import Entry
from apps.whip.rows import MemberRow


@dataclass
class MemberEdit:
    """New entries for one member. With `seen` or `version`, a colleague's change is never overwritten."""

    member_id: int | None  # None for a new member
    entries: Mapping[Entry, str]
    seen: Mapping[Entry, str] = field(default_factory=dict)
    version: int | None = None
    asked_again: bool = False  # their terms hold for the amendments as now worded
    reaffirmed: Sequence[str] = ()  # amendments on whose new words their position is the same


class SheetEditor:
    """A bill's whip sheet, locked for one transaction. Nothing is stored until `save`."""

    def __init__(self, actor: User, bill: Bill) -> None:
        _hold(actor, bill)
        self._actor = actor
        self._bill = bill
        self.amendments = SheetAmendments(bill)
        self.rows = [MemberRow(member, self.amendments) for member in bill.whipped_members.all()]
        self.added: list[MemberRow] = []
        self.changes: dict[MemberRow, list[str]] = {}

    def row_of(self, member_id: int) -> MemberRow:
        for row in self.rows:
            if row.member.pk == member_id:
                return row
        raise StaleVersionError("A member was taken off the sheet after you opened it, so nothing was saved.")

    def add(self) -> MemberRow:
        if len(self.rows) >= MOST_MEMBERS:
            raise ValidationError(f"A whip sheet has at most {MOST_MEMBERS:,} members.")
        row = MemberRow(WhippedMember(bill=self._bill), self.amendments)
        self.rows.append(row)
        self.added.append(row)
        self.changes[row] = ["Added to the sheet."]
        return row

    def write(self, row: MemberRow, entries: Mapping[Entry, str], seen: Mapping[Entry, str]) -> None:
        """Raises ValueError with the cause of a bad entry."""
        for given, text in entries.items():
            entry, new = row.resolved(given, text)
            old = row.read(entry)
            if old == new:
                continue
            if seen.get(given, old) != old:
                raise StaleVersionError(overtaken(row, entry, old))
            row.write(entry, new)
            if row not in self.added or entry.field not in ("name", "party", "district"):
                label = capfirst(str(entry))
                self._note(row, f"{label}: from {entry.shown(old)} to {entry.shown(new)}.")
        row.check()

    def apply(self, edit: MemberEdit) -> MemberRow:
        row = self.add() if edit.member_id is None else self.row_of(edit.member_id)
        if edit.version not in (None, row.member.version):
            raise StaleVersionError(f"Someone changed {row.member} after you read it, so nothing was saved.")
        try:
            self.write(row, edit.entries, edit.seen)
            for name in filter(row.reworded_since_asked, edit.reaffirmed):
                row.write(Entry("stance", name), row.read(Entry("stance", name)))
                self._note(row, f"Their position holds for {in_full(name)} as now worded.")
        except ValueError as error:
            raise ValidationError(f"{row.member.name or 'A new member'}: {error}.") from error
        if edit.asked_again and row.renew_promises():
            self._note(row, "Their terms hold for the amendments as now worded.")
        return row

    def save(self, how: str = "") -> None:
        listed = set()
        for row in self.rows:
            if identity(row.member.named) in listed:
                raise ValidationError(
                    f"{row.member} is on the sheet already. Give namesakes their districts."
                )
            listed.add(identity(row.member.named))
        for row in self.changes:
            if row.member.pk:
                row.member.version += 1
            row.member.save()
        SheetChange.objects.bulk_create(
            SheetChange(member=row.member, actor=self._actor, text=" ".join([*lines, how]).strip())
            for row, lines in self.changes.items()
        )
        if count := len(self.changes):
            _log(self._actor, self._bill, "change whip sheet", f"{count} member{pluralize(count)}")

    def _note(self, row: MemberRow, line: str) -> None:
        self.changes.setdefault(row, []).append(line)


def overtaken(row: MemberRow, entry: Entry, now: str) -> str:
    return (
        f"After you opened this page, someone changed {row.member}: {entry} is now {entry.shown(now)}. "
        "Save again to replace it with yours."
    )


def identity(person: Named) -> tuple[str, ...]:
    """What two members of one sheet cannot share."""
    return *(name_words(person.name) or [person.name]), person.district.casefold()


@transaction.atomic
def edit_members(actor: User, bill: Bill, edits: Sequence[MemberEdit]) -> list[WhippedMember]:
    """Makes all the edits or none."""
    editor = SheetEditor(actor, bill)
    rows = [editor.apply(edit) for edit in edits]
    editor.save()
    return [row.member for row in rows]


@transaction.atomic
def start_from_chamber(actor: User, bill: Bill, chamber: Chamber) -> None:
    """Copies the roster, so that no later change to the chamber reaches the sheet."""
    editor = SheetEditor(actor, bill)
    roster = list(chamber.legislators.all())
    if not roster:
        raise ValidationError({"chamber": f"{chamber} has no roster, as it was not made from roll calls."})
    if {row.member.named for row in editor.rows} == {Named(each.name, each.district) for each in roster}:
        return  # the same button, pressed twice
    if editor.rows:
        raise ValidationError({"chamber": "This sheet has members already. Add more by name, or delete it."})
    for each in roster:
        entries = {Entry("name"): each.name, Entry("party"): each.party, Entry("district"): each.district}
        editor.apply(MemberEdit(None, entries))
    editor.save(f"From the roster of {chamber}.")


@transaction.atomic
def remove_member(actor: User, member: WhippedMember) -> None:
    _hold(actor, member.bill)
    if WhippedMember.objects.filter(pk=member.pk).delete()[0]:
        _log(actor, member.bill, "change whip sheet", "1 member removed")


@transaction.atomic
def delete_sheet(actor: User, bill: Bill) -> None:
    _hold(actor, bill)
    VotesNeeded.objects.filter(bill=bill).delete()
    if bill.whipped_members.all().delete()[0]:
        _log(actor, bill, "delete whip sheet")


@transaction.atomic
def set_votes_needed(actor: User, bill: Bill, votes: int | None) -> None:
    """None is a majority of those on the sheet."""
    _hold(actor, bill)
    VotesNeeded.objects.filter(bill=bill).delete()
    if votes:
        VotesNeeded.objects.create(bill=bill, votes=votes)
    _log(actor, bill, "change whip sheet", "the votes needed")


@transaction.atomic
def keep_as_package(actor: User, bill: Bill, chosen: Sequence[SheetAmendment]) -> Package:
    """Puts these amendments in a package on the desk, unless one has just them. Its name tells no count."""
    _hold(actor, bill)
    items = set(bill.items.filter(pk__in=[each.item.pk for each in chosen if each.item]))
    if not items or len(items) != len(chosen):
        raise ValidationError("These amendments are no longer all on the desk. Look at the count again.")
    for package in bill.packages.prefetch_related("items"):
        if set(package.items.all()) == items:
            return package
    name = capfirst(package_in_words([unmistakable(each.name) for each in chosen]))
    return save_package(actor, Package(bill=bill), 1, shortened(name, 100), items)


def _hold(actor: User, bill: Bill) -> None:
    access.require(actor, Ability.WORK, bill.workspace_id)
    bill.hold()


def _log(actor: User, bill: Bill, action: str, detail: str = "") -> None:
    audit.record(actor, action, bill, bill.workspace_id, detail)
