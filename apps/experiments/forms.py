import re
from collections.abc import Mapping
from typing import Any

from django import forms

from apps.experiments.plan import MOST_RUNS
from apps.procedures.forms import fields_of
from apps.procedures.registry import PROCEDURES
from apps.runs.forms import ChoiceForm, SettingsForm

USUAL_REPEATS = 5


class VariationForm(forms.Form):
    """What an ensemble varies between its runs, and how often it repeats each combination."""

    prefix = "vary"
    repeats = forms.IntegerField(
        min_value=1,
        max_value=MOST_RUNS,
        label="Runs of each combination",
        help_text="Each draws its own personas, from its own seed.",
    )

    def __init__(self, chosen: ChoiceForm, settings: SettingsForm, given: Mapping[str, Any]) -> None:
        super().__init__(given if "vary-repeats" in given else {"vary-repeats": USUAL_REPEATS})
        for name, rows in (("pool", chosen.pools), ("model", chosen.profiles)):
            self.fields[name] = forms.MultipleChoiceField(
                label=f"Compare {name}s (optional)",
                required=False,
                choices=[(slug, row.name) for slug, row in rows.items()],
                widget=forms.CheckboxSelectMultiple,
            )
        procedure = PROCEDURES[settings.preset.procedure]
        if procedure.settings_type().chamber_slug:  # which sits whatever the pool
            del self.fields["pool"]
        for name in procedure.adjustable(procedure.settings_type()):
            self.fields[name] = forms.CharField(
                label=f"{fields_of(procedure.settings_type)[name].label}: values to compare (optional)",
                required=False,
                max_length=500,
                help_text="With spaces between, such as 0 0.5 1.5.",
            )

    def variation(self) -> dict[str, list[str]]:
        values = {name: value for name, value in self.cleaned_data.items() if name != "repeats"}
        return {
            name: re.split(r"[,;]*\s+|;", value) if value and isinstance(value, str) else value
            for name, value in values.items()
        }
