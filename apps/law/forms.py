from datetime import date, timedelta

from django import forms
from django.core.exceptions import ValidationError

from apps.bills.forms import FilesField
from apps.law.actions import MOST_AT_ONCE
from apps.law.files.reading import LARGEST_LAW


class LawUploadForm(forms.Form):
    """The form for adding current law to a workspace."""

    laws = FilesField(
        label="Files",
        allow_empty_file=True,  # so that the refusal can name it
        help_text="A title of the US Code in XML or its ZIP, an Act in any form that a bill can have, or one "
        f"section as text with its citation on the first line. Up to {MOST_AT_ONCE} files of "
        f"{LARGEST_LAW // 2**30} GB each.",
        error_messages={"required": "Choose a file."},
    )
    name = forms.CharField(
        label="The Act's name (optional)",
        required=False,
        max_length=150,
        help_text="As bills cite it, such as Housing Act 2004. Leave it empty if the file says.",
    )
    as_of = forms.DateField(
        label="The law as it stood on (optional)",
        required=False,
        widget=forms.DateInput(attrs={"type": "date"}),
        help_text="The Code's files give their own. Where two files have a section, the later is used.",
    )

    def clean_as_of(self) -> date | None:
        as_of: date | None = self.cleaned_data["as_of"]
        if as_of and as_of > date.today() + timedelta(days=1):
            raise ValidationError("This date is in the future.")
        return as_of
