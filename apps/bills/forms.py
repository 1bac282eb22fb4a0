from typing import Any

from django import forms

from apps.accounts import access
from apps.accounts.access import Ability
from apps.accounts.models import User
from apps.bills.models import Bill
from apps.reader.languages import NAMES
from apps.reader.limits import LARGEST_FILE, MOST_PAGES


class FilesField(forms.FileField):
    """A file input that takes several files."""

    class Input(forms.FileInput):
        allow_multiple_selected = True

    widget = Input

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean = super().clean
        if data and isinstance(data, list):
            return [clean(each) for each in data]
        return [clean(data or None)]


class NewBillForm(forms.Form):
    """The fields that uploading a bill and typing one share."""

    title = forms.CharField(
        label="Title (optional)", required=False, max_length=300, help_text="By default, taken from the text."
    )
    private = forms.BooleanField(
        label="Keep it private", required=False, help_text="Only you and the colleagues you name will see it."
    )
    confidential = forms.BooleanField(
        label="Keep it confidential",
        required=False,
        help_text="It goes only to models that a site admin has approved, and to no web search.",
    )


class BillUploadForm(NewBillForm):
    """The form for uploading a bill's file."""

    field_order = ["file", "title", "language"]
    file = forms.FileField(
        label="The bill",
        help_text="A PDF, a scan, Word, OpenDocument, official XML, a saved web page, Markdown or plain "
        f"text, up to {LARGEST_FILE // 2**20} MB and {MOST_PAGES:,} pages.",
        widget=forms.FileInput(attrs={"data-largest": LARGEST_FILE}),
        error_messages={"required": "Choose a file.", "empty": "This file is empty."},
    )
    language = forms.ChoiceField(
        label="If it is printed in several languages, read",
        required=False,
        choices=[
            ("", "English, or else the first"),
            *sorted(NAMES.items(), key=lambda each: each[1].lower()),
        ],
    )


class ReprintForm(forms.Form):
    """The form for uploading a new version of a bill."""

    file = BillUploadForm.base_fields["file"]


class TypedForm(NewBillForm):
    """The form for typing a short policy or an open question."""

    field_order = ["kind", "text"]
    kind = forms.ChoiceField(
        label="What will you type?",
        choices=[
            (Bill.Kind.POLICY, "A short policy, for the panel to amend"),
            (Bill.Kind.QUESTION, "An open question, for the panel to draft an answer to"),
        ],
        initial=Bill.Kind.POLICY,
        widget=forms.RadioSelect,
    )
    text = forms.CharField(
        label="The text",
        widget=forms.Textarea(attrs={"rows": 8}),
        error_messages={"required": "Type a policy or a question."},
    )


class TitleForm(forms.Form):
    """The form for renaming a bill."""

    title = forms.CharField(
        max_length=300,
        help_text="Lists, new runs and new exports use it, and so do later prints. Earlier runs keep theirs.",
    )


class IdentityForm(forms.Form):
    """The form for correcting where a bill is from, and its number."""

    place = forms.CharField(
        label="Where would it be law?",
        required=False,
        max_length=100,
        help_text="Such as Florida, United States or Ireland. It decides whose people are asked.",
    )
    number = forms.CharField(
        label="Its number", required=False, max_length=50, help_text="Such as HB 12. The memo names it so."
    )


class AccessForm(forms.Form):
    """The form for choosing who sees a bill, and whether it is confidential."""

    private = forms.BooleanField(
        label="Keep it private",
        required=False,
        help_text="Its title, text, runs and reports are then hidden from everyone not named, owners too.",
    )
    members = forms.ModelMultipleChoiceField(
        User.objects.none(),
        label="Who else may see it while it is private?",
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    confidential = NewBillForm.base_fields["confidential"]

    def __init__(self, data: Any, bill: Bill, actor: User) -> None:
        super().__init__(
            data,
            initial={
                "confidential": bill.confidential,
                "private": bill.private,
                "members": list(bill.members.all()),
            },
        )
        colleagues = access.members(bill.workspace_id, Ability.READ).exclude(pk=actor.pk)
        self.fields["members"].queryset = colleagues  # type: ignore[attr-defined]
        if not colleagues:
            self.fields["members"].help_text = "Nobody else is in this workspace yet."
