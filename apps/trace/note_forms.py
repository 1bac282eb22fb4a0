"""The form in which staff correct an impact note."""

from collections.abc import Mapping
from typing import Any, get_args

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from apps.llm.marks import unmarked
from apps.llm.replies import one_line
from apps.procedures.shared.impact.note import MOST_EFFECTS, Direction, Effect, ImpactNote, Size

SPARE_ROWS = 2
LONGEST_ACCOUNT = 2_000  # characters


class AccountForm(forms.Form):
    """What the law is now, and what the text does instead."""

    now = forms.CharField(label="Now", widget=forms.Textarea(attrs={"rows": 3}))
    instead = forms.CharField(label="Instead", widget=forms.Textarea(attrs={"rows": 3}))


class EffectForm(forms.Form):
    """One group's gain or loss. A row with no group is left out."""

    group = forms.CharField(required=False, max_length=300)
    direction = forms.ChoiceField(
        choices=[(each, each) for each in get_args(Direction)], label="Gain or lose"
    )
    what = forms.CharField(required=False, max_length=600)
    size = forms.ChoiceField(choices=[(each, each) for each in get_args(Size)], label="How much")

    def __init__(self, *args: Any, citations: Mapping[str, str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["passage"] = forms.ChoiceField(label="By which passage", choices=citations.items())

    def clean(self) -> None:
        if self.cleaned_data.get("group") and self.cleaned_data.get("what") == "":
            self.add_error("what", "Say what this group gains or loses.")


class NoteCorrection:
    """A note's forms, filled in with it."""

    def __init__(self, note: ImpactNote, posted: QueryDict | None) -> None:
        self._note = note
        self.account = AccountForm(
            posted, initial={"now": unmarked(note.now), "instead": unmarked(note.instead)}
        )
        rows: list[dict[str, Any]] = [
            each.model_dump() | {"group": unmarked(each.group), "what": unmarked(each.what)}
            for each in note.effects
        ]
        rows += [{}] * SPARE_ROWS
        self.effects = [
            EffectForm(posted, initial=row, prefix=f"effect{number}", citations=note.passages)
            for number, row in enumerate(rows, 1)
        ]

    def is_valid(self) -> bool:
        return all([each.is_valid() for each in (self.account, *self.effects)])  # noqa: C419 (each finds its errors)

    def corrected(self) -> ImpactNote:
        """Raises ValidationError if nothing was changed, or the note has grown too much for a prompt."""
        note = self._note
        rows = (form.cleaned_data for form in self.effects if form.cleaned_data["group"])
        effects = [
            Effect(
                group=one_line(row["group"]),
                direction=row["direction"],
                what=one_line(row["what"]),
                size=row["size"],
                passage=row["passage"],
                citation=note.passages[row["passage"]],
            )
            for row in rows
        ]
        account = {name: one_line(text) for name, text in self.account.cleaned_data.items()}
        corrected = note.model_copy(update={**account, "effects": effects})
        if corrected == note:
            raise ValidationError("Nothing was changed, so there is nothing to run again.")
        # A small model's note on a long provision may already be past these limits.
        if len(effects) > (most := max(MOST_EFFECTS, len(note.effects))):
            raise ValidationError(f"This note can name at most {most} groups. Empty one of the rows.")
        for name, text in account.items():
            if len(text) > (most := max(LONGEST_ACCOUNT, len(getattr(note, name)))):
                raise ValidationError(
                    f"“{name.capitalize()}” has {len(text):,} characters, and may have {most:,}."
                )
        return corrected
