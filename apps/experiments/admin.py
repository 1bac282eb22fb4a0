from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from apps.accounts.admin_site import CuratedAdmin, curated_by, site
from apps.chambers.models import Assembly
from apps.experiments.ab.plan import NOT_FOR_AN_ARM, treatment_of
from apps.experiments.models import Arm
from apps.procedures.forms import checked
from apps.procedures.registry import PROCEDURES


class ArmForm(forms.ModelForm[Arm]):
    def clean_settings(self) -> str:
        text: str = self.cleaned_data["settings"]
        lines, changes = [line for line in text.splitlines() if line.strip()], Arm(settings=text).mechanics
        if bad := [line for line in lines if "=" not in line]:
            raise ValidationError(f"Write “{bad[0][:60]}” like “threshold = 5”.")
        if len(changes) < len(lines):
            raise ValidationError("A setting is given twice.")
        if barred := [name for name in changes if name in NOT_FOR_AN_ARM]:
            raise ValidationError(f"An arm cannot change “{barred[0]}” here.")
        problems = []
        for procedure in PROCEDURES.values():
            if changes.keys() <= procedure.settings_type().model_dump().keys():
                try:
                    checked(procedure.settings_type, changes)
                    return text
                except ValidationError as error:
                    problems += error.messages
        raise ValidationError(problems[:1] or f"No one procedure has these settings: {', '.join(changes)}.")

    def clean(self) -> None:
        super().clean()
        if not self.errors and not any(
            self.cleaned_data[name] for name in ("settings", "chamber", "context")
        ):
            raise ValidationError("An arm must change a setting, the chamber or the context.")


@admin.register(Arm, site=site)
class ArmAdmin(CuratedAdmin):
    form = ArmForm
    list_display = ["name", "nature", "audience", "active"]
    fields = ["name", "slug", "workspace", "description", "settings", "chamber", "context", "active"]

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "chamber":
            chambers = Assembly.objects.filter(curated_by(request)).values_list("slug", "name")
            kwargs["widget"] = forms.Select(choices=[("", "The same"), *dict(chambers).items()])
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def nature(self, arm: Arm) -> str:
        return treatment_of(arm).nature
