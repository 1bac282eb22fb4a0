from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from apps.accounts.admin_site import CuratedAdmin, curated_by, site
from apps.accounts.models import Workspace
from apps.chambers.models import Chamber
from apps.experiments.ab.plan import NOT_FOR_AN_ARM, snapshot_of
from apps.experiments.models import Arm
from apps.procedures.forms import NameSelect, checked
from apps.procedures.lineup import check_without_text
from apps.procedures.models import names_among
from apps.procedures.registry import PROCEDURES
from apps.procedures.settings import Settings


class ArmForm(forms.ModelForm[Arm]):
    """Checks that an arm changes something, and that some procedure has the settings it names."""

    def clean_settings(self) -> str:
        text: str = self.cleaned_data["settings"]
        lines, changes = [line for line in text.splitlines() if line.strip()], Arm(settings=text).mechanics
        if bad := [line for line in lines if "=" not in line]:
            raise ValidationError(f"Write “{bad[0][:60]}” like “threshold = 5”.")
        if len(changes) < len(lines):
            raise ValidationError("A setting is given twice.")
        if barred := [name for name in changes if name in NOT_FOR_AN_ARM]:
            raise ValidationError(f"An arm cannot change “{barred[0]}” here.")
        return text

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        given = self.cleaned_data
        changes = Arm(settings=given["settings"], chamber=given["chamber"]).mechanics
        if not changes and not given["context"]:
            raise ValidationError("An arm must change a setting, the chamber or the context.")
        if changes:
            settings = _as_settings(changes)
            if given["active"]:  # one that no longer works can still be retired
                _check_names(given.get("workspace", self.instance.workspace), changes, settings)


def _as_settings(changes: dict[str, str]) -> Settings:
    """Those of the first procedure that they suit."""
    problems = []
    for procedure in PROCEDURES.values():
        if changes.keys() <= procedure.settings_type().model_dump().keys():
            try:
                settings: Settings = checked(procedure.settings_type, changes)
                return settings
            except ValidationError as error:
                problems += error.messages
    raise ValidationError(problems[:1] or f"No one procedure has these settings: {', '.join(changes)}.")


def _check_names(workspace: Workspace | None, changes: dict[str, str], settings: Settings) -> None:
    """Whatever else can go wrong depends on the baseline, and is checked when an experiment starts."""
    try:
        for name, (model, slug) in names_among(changes).items():
            model.named(workspace, slug, name)
        if "chamber" in changes or not settings.chamber_slug:  # or else the baseline's chamber will sit
            check_without_text(workspace, settings)
    except ValidationError as error:
        raise ValidationError(error.messages) from error  # an arm has no field for each setting


@admin.register(Arm, site=site)
class ArmAdmin(CuratedAdmin):
    """The admin's pages for the arms that experiments can compare."""

    form = ArmForm
    list_display = ["name", "nature", "audience", "active"]
    fields = ["name", "slug", "workspace", "description", "settings", "chamber", "context", "active"]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "chamber":
            chambers = Chamber.objects.filter(curated_by(request)).values_list("slug", "name")
            kwargs["widget"] = NameSelect(choices=[("", "The same"), *dict(chambers).items()])
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def nature(self, arm: Arm) -> str:
        return snapshot_of(arm).nature
