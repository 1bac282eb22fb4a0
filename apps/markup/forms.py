from django import forms

from apps.markup.models import LONGEST_NUMBER, LONGEST_SPONSOR

LONGEST_PASTED = 500_000


class ManyFiles(forms.FileInput):
    """A file input that takes several."""

    allow_multiple_selected = True


class FilesField(forms.Field):
    """Any number of files, which are checked when they are read."""

    widget = ManyFiles


class IntakeForm(forms.Form):
    """Papers to upload, or an amendment to paste."""

    files = FilesField(  # type: ignore[assignment]  # Django moves a field out of the class
        label="Amendment papers",
        required=False,
        help_text="PDF, Word, text or Akoma Ntoso. Choose all of them at once.",
    )
    text = forms.CharField(
        label="Or paste one or more",
        required=False,
        strip=False,
        max_length=LONGEST_PASTED,
        widget=forms.Textarea(attrs={"rows": 8, "class": "legal"}),
        help_text="With its heading if it has one, such as “Amendment No. 6 offered by Ms. Doe”.",
    )


def _version() -> forms.IntegerField:
    return forms.IntegerField(widget=forms.HiddenInput, min_value=1, max_value=10**9)


class NameForm(forms.Form):
    """A filed amendment's number and sponsor."""

    number = forms.CharField(max_length=LONGEST_NUMBER, required=False)
    sponsor = forms.CharField(max_length=LONGEST_SPONSOR, required=False)
    version = _version()


class WordingForm(forms.Form):
    """An unplaced amendment's instructions, put right for the current print."""

    wording = forms.CharField(
        label="Its instructions, for this print",
        max_length=LONGEST_PASTED,
        widget=forms.Textarea(attrs={"rows": 8, "class": "legal"}),
        help_text="Check every page and line against this print. The text as filed is kept.",
    )
    version = _version()
