from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from apps.bills.models import Bill
from apps.chambers.models import Chamber
from apps.whip.actions import MemberEdit
from apps.whip.models import LONGEST_NOTE, MOST_MEMBERS
from apps.whip.positions import STANCES, Entry
from apps.whip.rows import MemberRow, tidied

FIELDS = [
    Entry("stance"),
    Entry("won_by"),
    Entry("lost_by"),
    Entry("note"),
    Entry("name"),
    Entry("party"),
    Entry("district"),
]


class NeededForm(forms.Form):
    """The votes that a bill needs."""

    needed = forms.IntegerField(
        label="Votes needed",
        required=False,
        min_value=1,
        max_value=MOST_MEMBERS,
        help_text="Such as 60 for cloture. Empty for a majority of all the members.",
    )


class RosterForm(forms.Form):
    """The chamber whose members a sheet starts with."""

    chamber = forms.ChoiceField(label="Chamber or committee")

    def __init__(self, bill: Bill, data: Mapping[str, Any] | None = None) -> None:
        offered = Chamber.offered_in(bill.workspace)
        self.chambers = {slug: each for slug, each in offered.items() if each.legislators.exists()}
        super().__init__(data)
        choices = [(slug, f"{each}: {each.description}") for slug, each in self.chambers.items()]
        self.fields["chamber"].choices = choices  # type: ignore[attr-defined]


class SheetFileForm(forms.Form):
    """A spreadsheet of positions."""

    file = forms.FileField(label="The spreadsheet", help_text="CSV or Excel.", allow_empty_file=True)
    add_members = forms.BooleanField(
        label="Add any names that are not on the sheet",
        required=False,
        help_text="Otherwise they are refused, so that a misspelt name cannot become another vote.",
    )
    bare_names = forms.BooleanField(
        label="Rows with only a name are members",
        required=False,
        help_text="Otherwise they are refused among filled rows, so that a heading cannot become a member.",
    )


class EntriesForm(forms.Form):
    """A form of one member's entries. It sends only those that were changed, with what the page showed."""

    entries: dict[str, Entry]  # by field

    def __init__(self, row: MemberRow | None, data: Mapping[str, Any] | None, **options: Any) -> None:
        self.row = row
        initial = {name: row.read(entry) for name, entry in self.entries.items()} if row else {}
        super().__init__(data, initial=initial, use_required_attribute=False, **options)
        for name in self.entries:
            self.fields[f"seen_{name}"] = forms.CharField(
                required=False, widget=forms.HiddenInput, initial=initial.get(name, "")
            )

    def clean(self) -> None:
        for name, entry in self.entries.items():
            if name in self.cleaned_data:
                try:
                    self.cleaned_data[name] = tidied(entry, self.cleaned_data[name])
                except ValueError as error:
                    self.add_error(name, ValidationError(f"{error}."))

    def edit(self) -> MemberEdit:
        given = self.cleaned_data
        if self.row is None:
            return MemberEdit(None, {entry: given[name] for name, entry in self.entries.items()})
        changed = {
            name: entry for name, entry in self.entries.items() if given[name] != given[f"seen_{name}"]
        }
        return MemberEdit(
            self.row.member.pk,
            {entry: given[name] for name, entry in changed.items()},
            {entry: given[f"seen_{name}"] for name, entry in changed.items()},
        )

    def catch_up(self) -> None:
        """After a clash with a colleague is shown, keeps what was typed and lets it be sent again."""
        assert self.row
        typed = self.edit().entries
        for name, entry in self.entries.items():
            self.data[self.add_prefix(f"seen_{name}")] = self.row.read(entry)  # type: ignore[index]
            if entry not in typed:
                self.data[self.add_prefix(name)] = self.row.read(entry)  # type: ignore[index]


class MemberForm(EntriesForm):
    """A member, their position on the bill and their terms."""

    name = forms.CharField(max_length=100)
    party = forms.CharField(label="Party (optional)", max_length=40, required=False)
    district = forms.CharField(label="State or district (optional)", max_length=60, required=False)
    stance = forms.ChoiceField(label="On the bill as it stands", choices=STANCES, initial="not_asked")
    won_by = forms.CharField(
        label="Would vote for the bill with amendments (optional)",
        required=False,
        max_length=2_000,
        help_text="By their filed numbers: “3”, or “3 and NC1, or 7”. One that is not filed is “desk 2”.",
    )
    lost_by = forms.CharField(
        label="Would not vote for the bill with any of these (optional)",
        required=False,
        max_length=2_000,
        help_text="Such as “4 or 9”.",
    )
    note = forms.CharField(
        label="What would move them, in their words (optional)",
        required=False,
        max_length=LONGEST_NOTE,
        widget=forms.Textarea({"rows": 3}),
        help_text="A note is never counted. Once an amendment meets it, give that number above.",
    )
    asked_again = forms.BooleanField(
        label="We asked again, and these terms hold for the amendments as they now are", required=False
    )
    entries = {entry.field: entry for entry in FIELDS}

    def __init__(self, row: MemberRow | None, data: Mapping[str, Any] | None) -> None:
        super().__init__(row, data)
        if row:
            self.order_fields(["stance", "won_by", "asked_again", *self.entries])
        if not (row and (row.reworded_since_promised or row.needs_a_deleted_amendment)):
            del self.fields["asked_again"]

    def edit(self) -> MemberEdit:
        edit = super().edit()
        edit.asked_again = self.cleaned_data.get("asked_again", False)
        return edit


class PositionForm(EntriesForm):
    """One member's line in the list of positions on the bill, or on one amendment."""

    stance = forms.ChoiceField(choices=STANCES)
    note = forms.CharField(required=False, max_length=LONGEST_NOTE)
    won_by = forms.CharField(required=False, max_length=2_000)
    reaffirmed = forms.BooleanField(required=False)

    def __init__(self, row: MemberRow, amendment: str, data: Mapping[str, Any] | None) -> None:
        self.entries = {"stance": Entry("stance", amendment), "note": Entry("note", amendment)}
        if not amendment:
            self.entries["won_by"] = Entry("won_by")
        self.amendment = amendment
        self.outdated = bool(amendment) and row.reworded_since_asked(amendment)
        prefix = f"m{row.member.pk}"
        # A member who was added after the page was opened is not in what it sent.
        super().__init__(row, data if data and f"{prefix}-stance" in data else None, prefix=prefix)
        self.fields["stance"].widget.attrs["aria-label"] = f"Position of {row.member}"
        self.fields["won_by"].widget.attrs["aria-label"] = f"Amendments that would win {row.member}"
        self.fields["note"].widget.attrs["aria-label"] = f"What would move {row.member}"
        self.fields["won_by"].widget.attrs["placeholder"] = "Won by"
        self.fields["note"].widget.attrs["placeholder"] = "Note"

    def edit(self) -> MemberEdit:
        edit = super().edit()
        if self.outdated and self.cleaned_data["reaffirmed"]:
            edit.reaffirmed = [self.amendment]
        return edit


def edits_in(lines: Sequence[PositionForm]) -> list[MemberEdit]:
    edits = [line.edit() for line in lines if line.is_bound]
    return [each for each in edits if each.entries or each.reaffirmed]
