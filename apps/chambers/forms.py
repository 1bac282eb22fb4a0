from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from django import forms
from django.utils.text import slugify

from apps.accounts.models import User
from apps.chambers import actions
from apps.chambers.import_options import ChamberOptions
from apps.chambers.models import Chamber
from apps.personas.forms import SeveralFilesInput, WorkspaceField
from apps.tables.cells import cleaned
from apps.tables.grids import NamedBytes

if TYPE_CHECKING:
    from apps.chambers.importing.plan import PlannedChamber


class ChamberImportForm(forms.Form):
    """The files of a chamber's roll calls, its name, and whom to seat."""

    tables = forms.Field(
        label="Files",
        widget=SeveralFilesInput,
        help_text="Choose them all at once: CSV, Excel, YAML or a zip.",
    )
    name = forms.CharField(max_length=100, help_text="Speakers are told it. Such as United States Senate.")
    as_at = forms.DateField(
        label="Seats as at (optional)",
        required=False,
        widget=forms.DateInput({"type": "date"}),
        help_text="Empty for the day of the last roll call. Later votes are not used.",
    )
    members = forms.CharField(
        label="For a committee, its members (optional)",
        required=False,
        max_length=20_000,
        widget=forms.Textarea({"rows": 3}),
        help_text="One to a line. A surname will do, with the state if two share it: Scott (FL).",
    )
    majority = forms.CharField(
        label="Parties in the majority (optional)",
        required=False,
        max_length=1_000,
        help_text="With semicolons between. Empty for the party that has more than half of the seats.",
    )
    has_government = forms.BooleanField(
        label="A government answers to it, as in a parliament",
        required=False,
        help_text="A minister then defends the bill. Otherwise its manager does.",
    )
    replace = forms.BooleanField(
        label="Replace the chamber of this name",
        required=False,
        help_text="Its parties go, with any edits to them. Its rules and offices stay.",
    )

    def __init__(self, actor: User, data: Mapping[str, Any] | None = None, files: Any = None) -> None:
        super().__init__(data, files)
        self.fields["workspace"] = WorkspaceField(actor, "Offered to", site_wide=actor.is_superuser)
        self.order_fields(["tables", "name", "workspace"])

    def plan(self) -> "PlannedChamber":
        given = self.cleaned_data
        actions.check_size([each.size for each in given["tables"]])
        options = ChamberOptions(
            given["as_at"],
            _parts(given["members"].splitlines()),
            _parts(given["majority"].split(";")),
            given["has_government"],
        )
        return actions.plan_import([NamedBytes(cleaned(f.name), f.read()) for f in given["tables"]], options)

    def store(self, actor: User, planned: "PlannedChamber", *, draft: bool) -> Chamber:
        """`draft` is for a new chamber. One that is replaced keeps its standing."""
        name, workspace = self.cleaned_data["name"], self.cleaned_data["workspace"]
        chamber = Chamber.objects.filter(workspace=workspace, name__iexact=name).first()
        if chamber is None:
            chamber = Chamber(
                workspace=workspace, slug=Chamber.free_slug(workspace, slugify(name) or "chamber")
            )
            if draft:
                chamber.start_as_draft()
        return actions.store_import(actor, chamber, planned, name=name, replace=self.cleaned_data["replace"])


def _parts(texts: list[str]) -> list[str]:
    return [part for text in texts if (part := cleaned(text))]
