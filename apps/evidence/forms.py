import datetime
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from apps.bills.forms import FilesField
from apps.evidence.actions import MOST_AT_ONCE
from apps.evidence.interface import KINDS, LONGEST_TITLE, folded
from apps.evidence.voting_records import EXPECTED
from apps.reader.languages import NAMES
from apps.reader.limits import LARGEST_FILE

DATE_FORMATS = ["%Y-%m-%d", "%Y-%m", "%Y", "%d %B %Y", "%d %b %Y", "%B %d, %Y", "%B %Y", "%b %Y"]


class NamesField(forms.CharField):
    """A text box with a name on each line, cleaned to a list without repeats."""

    widget = forms.Textarea(attrs={"rows": 2})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        lines = super().clean(value).splitlines()
        return list({folded(line): line.strip() for line in lines if line.strip()}.values())


class CollectionForm(forms.Form):
    """The form for naming a new collection."""

    name = forms.CharField(
        label="Name of a new collection", max_length=100, help_text="Such as “Fiscal notes”."
    )


class RenameForm(forms.Form):
    """The form for renaming a collection."""

    name = forms.CharField(
        max_length=100, help_text="Its short name stays, so presets and scripts still find it."
    )


class AboutForm(forms.Form):
    """The fields that say who published a document, when, and who may retrieve it."""

    publisher = forms.CharField(label="Publisher (optional)", required=False, max_length=100)
    kind = forms.ChoiceField(label="Kind of publisher", choices=KINDS, initial="unknown")
    published = forms.DateField(
        label="Published (optional)",
        required=False,
        input_formats=DATE_FORMATS,
        widget=forms.DateInput(format=DATE_FORMATS[0]),
        help_text="Such as 2025-03-31, March 2025 or 2025.",
        error_messages={"invalid": "Write the date like 2025-03-31, March 2025 or 2025."},
    )
    readers = NamesField(
        label="Restrict to (optional)",
        required=False,
        max_length=5_000,
        help_text="Names of personas or parties, one to a line. No other agent can retrieve it. "
        "Your colleagues can still read it.",
    )

    def clean_published(self) -> datetime.date | None:
        published: datetime.date | None = self.cleaned_data["published"]
        if published and published > datetime.date.today() + datetime.timedelta(days=1):
            raise ValidationError("This date is in the future.")
        return published


class DocumentForm(AboutForm):
    """The form for editing a stored document's description."""

    field_order = ["title"]
    title = forms.CharField(max_length=LONGEST_TITLE)


class DocumentUploadForm(AboutForm):
    """The form for adding files to a collection."""

    field_order = ["documents"]
    documents = FilesField(
        label="Files",
        allow_empty_file=True,  # so that the refusal can name it
        help_text="PDF, Word, OpenDocument, a saved web page, a law's XML or text: "
        f"up to {MOST_AT_ONCE} files of {LARGEST_FILE // 2**20} MB each.",
        error_messages={"required": "Choose a file."},
    )


class RecordForm(forms.Form):
    """The form for uploading a voting record."""

    record = forms.FileField(
        label="The record",
        help_text=f"CSV, Excel or JSON Lines, with {EXPECTED}. “date”, “text” and “outcome” are optional.",
        error_messages={"required": "Choose a file.", "empty": "This file is empty."},
    )
    language = forms.ChoiceField(
        label="Language of its subjects",
        choices=sorted(NAMES.items(), key=lambda each: each[1]),
        initial="en",
    )
    publisher = AboutForm.base_fields["publisher"]
