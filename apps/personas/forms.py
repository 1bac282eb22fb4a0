from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.text import slugify

from apps.accounts import access
from apps.accounts.models import User, Workspace
from apps.personas.balance import balanced_panel
from apps.personas.limits import LARGEST_DRAW, LONGEST_NAME
from apps.personas.models import Pool
from apps.personas.persona import Member

LARGEST_PANEL = 1_000


class SeveralFilesInput(forms.FileInput):
    """A file box in which several files can be chosen at once."""

    allow_multiple_selected = True


class PoolUploadForm(forms.Form):
    """The files of an import."""

    tables = forms.Field(
        label="Files",
        widget=SeveralFilesInput,
        help_text="CSV, Excel, the Census API's JSON, or a zip. Choose several census tables at once.",
    )


class WorkspaceField(forms.ModelChoiceField[Workspace]):
    """A choice among the workspaces that the actor curates."""

    def __init__(self, actor: User, label: str, site_wide: bool = False) -> None:
        own = access.curated_workspaces(actor)
        empty = "Every workspace" if site_wide else None
        super().__init__(own, label=label, required=not site_wide, empty_label=empty, initial=own.first())


class PoolImportForm(forms.Form):
    """The options of an import, which can be changed while it is previewed."""

    only = forms.CharField(
        label="Keep only (optional)",
        required=False,
        max_length=100_000,
        widget=forms.Textarea(attrs={"rows": 2}),
        help_text="One to a line: a place's name or code for tables, PUMA codes such as 3151-3168 for person "
        "records, or COLUMN=VALUE for a survey.",
    )
    area = forms.CharField(
        label="Name of the place (optional)",
        required=False,
        max_length=LONGEST_NAME,
        help_text="Such as Chicago.",
    )
    year = forms.CharField(
        label="Year (optional)",
        required=False,
        max_length=LONGEST_NAME,
        help_text="If the file does not say.",
    )
    size = forms.IntegerField(
        label="Number of personas (optional)",
        required=False,
        min_value=1,
        max_value=LARGEST_DRAW,
        help_text="Empty for every record, or for 500 from tables, with at least one for each place.",
    )
    weight = forms.CharField(label="A survey's weight column (optional)", required=False, max_length=300)
    columns = forms.CharField(
        label="A survey's columns that describe a person (optional)",
        required=False,
        max_length=10_000,
        help_text="With commas between. Empty for all.",
    )
    add = forms.BooleanField(label="Keep the personas that a list does not name", required=False)


class NewPoolForm(forms.Form):
    """The name of a pool that an import is to make, and who is offered it."""

    name = forms.CharField(label="Name of the pool", max_length=100)

    def __init__(self, actor: User, data: Mapping[str, Any] | None) -> None:
        super().__init__(data)
        self.fields["workspace"] = WorkspaceField(actor, "Offered to", site_wide=actor.is_superuser)

    def pool(self) -> Pool:
        name = self.cleaned_data["name"]
        pool = Pool(name=name, workspace=self.cleaned_data["workspace"])
        pool.slug = Pool.free_slug(pool.workspace, slugify(name) or "pool")
        return pool


class CopyForm(forms.Form):
    """The workspace to which a pool is to be copied."""

    def __init__(self, actor: User, data: Mapping[str, Any] | None = None) -> None:
        super().__init__(data)
        self.fields["workspace"] = WorkspaceField(actor, "Copy it to")


class PanelForm(forms.Form):
    """The size and seed of a panel to draw from a pool."""

    size = forms.IntegerField(label="How many", min_value=1, max_value=LARGEST_PANEL, initial=30)
    seed = forms.IntegerField(
        min_value=0, max_value=10**15, initial=1, help_text="The same seed draws the same panel."
    )

    def seat(self, members: Sequence[Member]) -> list[Member]:
        size, seed = self.cleaned_data["size"], self.cleaned_data["seed"]
        if size > len(members):
            raise ValidationError({"size": f"This pool has only {len(members):,} personas."})
        return [replace(each, weight=1) for each in balanced_panel(members, size, Random(seed))]
