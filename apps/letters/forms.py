from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from apps.bills.forms import FilesField
from apps.bills.models import Bill, Print
from apps.journal.actions import Caps
from apps.letters.carrying import carried
from apps.letters.jobs import LetterPlan
from apps.letters.limits import (
    LONGEST_ASK,
    LONGEST_NAME,
    LONGEST_QUOTATION,
    MOST_FILES_AT_ONCE,
    MOST_SENDERS,
)
from apps.letters.models import Position
from apps.letters.tally import WHOLE_BILL_LABEL
from apps.llm.catalogue import choose_model, usable_profiles
from apps.llm.marks import unmarked
from apps.procedures.forms import cap_fields
from apps.procedures.letters import STANCE_WORDS, WHOLE_BILL
from apps.reader.document import NOT_LAW
from apps.text.shortening import shortened

WHOLE_BILL_CHOICE = "bill"  # in forms and in the API, where an empty value would mean that none was chosen


def current_print(bill: Bill) -> Print:
    if not (print_ := bill.ready_print()):
        raise ValidationError("This bill has not been read yet.")
    return print_


class FilesForm(forms.Form):
    """Letters and testimony, one to a file."""

    documents = FilesField(
        label="Letters or testimony",
        help_text=f"PDF, Word or text. One writer to a file, and up to {MOST_FILES_AT_ONCE} at a time.",
    )


class SpreadsheetForm(forms.Form):
    """A spreadsheet with one comment in each row."""

    spreadsheet = forms.FileField(
        label="A spreadsheet of comments", help_text="CSV or Excel, such as a download from regulations.gov."
    )
    column = forms.CharField(
        label="Heading of the comments",
        required=False,
        max_length=300,
        help_text="Only if it is not “Comment”.",
    )


class LetterForm(forms.Form):
    """What staff may say of a letter."""

    writer = forms.CharField(required=False, max_length=LONGEST_NAME)
    organisation = forms.CharField(required=False, max_length=LONGEST_NAME)
    senders = forms.IntegerField(min_value=1, max_value=MOST_SENDERS, help_text="More than 1 for a petition.")
    seat = forms.CharField(
        label="Seat it in runs as",
        required=False,
        max_length=60,
        help_text="A group or a role, such as “Night nurses”. A simulated stakeholder holds its positions.",
    )
    read = forms.BooleanField(
        label="It has been read",
        required=False,
        help_text="Tick it if you have recorded its positions. Untick it to have a model read it again.",
    )
    stands_alone = forms.BooleanField(label="Count it apart from any form letter", required=False)


class PositionForm(forms.Form):
    """A position, as staff add or correct it."""

    section = forms.ChoiceField(label="On which provision")
    stance = forms.ChoiceField(choices=list(STANCE_WORDS.items()), widget=forms.RadioSelect)
    asks = forms.CharField(label="Asking for what", required=False, max_length=4 * LONGEST_ASK)
    quotation = forms.CharField(
        label="In their own words",
        max_length=LONGEST_QUOTATION,
        help_text="Copy them from the letter. They are checked against it.",
        widget=forms.Textarea(attrs={"rows": 4}),
    )

    def __init__(self, print_: Print, position: Position, data: Mapping[str, Any] | None = None) -> None:
        super().__init__(data, initial=as_typed(position, print_))
        rows = print_.sections.exclude(kind__in=NOT_LAW).values_list("key", "label", "heading")
        self.fields["section"].choices = [  # type: ignore[attr-defined]
            ("", "Choose one"),
            (WHOLE_BILL_CHOICE, WHOLE_BILL_LABEL),
            *(
                (key, shortened(f"{label}: {heading}" if heading else label, 80))
                for key, label, heading in rows
            ),
        ]

    def clean_section(self) -> str:
        section: str = self.cleaned_data["section"]
        return WHOLE_BILL if section == WHOLE_BILL_CHOICE else section


def as_typed(position: Position, print_: Print) -> dict[str, str]:
    """One whose section is unknown or gone has none chosen, so that staff must choose."""
    if position.pk is None:
        return {}
    place = carried(position.section, position.print_id, print_.pk)
    is_placed = place and (place.key or not position.doubt)
    return {
        "section": (place.key or WHOLE_BILL_CHOICE) if place and is_placed else "",
        "stance": position.stance,
        "asks": unmarked(position.asks),
        "quotation": position.quotation,
    }


class ReadingForm(forms.Form):
    """The model, the print and the caps for reading letters."""

    model = forms.CharField(required=False)
    print = forms.CharField(
        label="The print that they wrote about",
        required=False,
        help_text="Their section numbers are read against it. Positions then follow to the current print.",
    )

    def __init__(self, bill: Bill, given: Mapping[str, Any]) -> None:
        super().__init__(given)
        self._bill = bill
        self._profiles = usable_profiles(bill.workspace, bill.confidential)
        self._prints = {str(each.pk): each for each in bill.ready_prints()}
        self.fields["model"].widget = forms.Select(
            choices=[(each.slug, each.name) for each in self._profiles]
        )
        prints = [(pk, f"{each}, added {each.created:%d %b %Y, %H:%M}") for pk, each in self._prints.items()]
        self.fields["print"].widget = forms.Select(choices=prints) if len(prints) > 1 else forms.HiddenInput()
        self.fields |= cap_fields()

    def plan(self) -> LetterPlan:
        values = self.cleaned_data
        print_ = self._prints.get(values["print"]) if values["print"] else current_print(self._bill)
        if print_ is None:
            raise ValidationError({"print": "This bill has no such print."})
        model = values["model"] or next((each.slug for each in self._profiles), "")
        spec = choose_model(self._bill.workspace, model)
        plan = LetterPlan(print_, spec, Caps(values["max_cost"], values["max_calls"]))
        plan.check()
        return plan
