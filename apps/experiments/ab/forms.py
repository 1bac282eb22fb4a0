from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.html import format_html

from apps.accounts.models import User, Workspace
from apps.bills.models import Bill
from apps.experiments.ab.plan import MOST_REPEATS, snapshot_of
from apps.experiments.models import Arm


class DesignForm(forms.Form):
    """The bills, arms and repeats of a new experiment."""

    bills = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple, error_messages={"required": "Choose a bill."}
    )
    arms = forms.MultipleChoiceField(
        label="Arms to compare with the baseline", required=False, widget=forms.CheckboxSelectMultiple
    )
    noise = forms.BooleanField(
        label="Add a second baseline",
        required=False,
        initial=True,
        help_text="It shows how far results differ by chance.",
    )
    repeats = forms.IntegerField(
        min_value=1,
        max_value=MOST_REPEATS,
        initial=5,
        help_text="Runs of each arm on each bill. Five bills with five repeats can find a large effect.",
    )
    name = forms.CharField(label="Name (optional)", required=False, max_length=150)

    def __init__(self, actor: User, workspace: Workspace, data: Mapping[str, Any] | None) -> None:
        super().__init__(data)
        self._bills = {str(each.pk): each for each in Bill.visible_to(actor).filter(workspace=workspace)}
        self._arms = Arm.offered_in(workspace)
        bills, arms = self.fields["bills"], self.fields["arms"]
        assert isinstance(bills, forms.ChoiceField)
        assert isinstance(arms, forms.ChoiceField)
        bills.choices = [(key, each.title) for key, each in self._bills.items()]
        told = {slug: snapshot_of(arm) for slug, arm in self._arms.items()}
        arms.choices = [
            (
                slug,
                format_html(
                    '{} <span class="hint">{}. {} {}</span>',
                    arm.name,
                    arm.nature,
                    arm.detail,
                    self._arms[slug].description,
                ),
            )
            for slug, arm in told.items()
        ]

    def chosen(self) -> tuple[list[Bill], list[Arm]]:
        given = self.cleaned_data
        bills = [bill for key, bill in self._bills.items() if key in given["bills"]]
        arms = [arm for slug, arm in self._arms.items() if slug in given["arms"]]
        return bills, arms
