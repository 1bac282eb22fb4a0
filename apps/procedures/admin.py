"""The admin page for procedure presets."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.html import format_html_join

from apps.accounts.admin_site import curated_by, site
from apps.accounts.publishing_admin import PublishableAdmin
from apps.chambers.models import Chamber
from apps.personas.models import Pool
from apps.procedures.forms import PoolField, checked, described, fields_of, offer_choices
from apps.procedures.lineup import check_preset
from apps.procedures.models import Preset
from apps.procedures.registry import PROCEDURES


def setting_fields(procedure: str) -> dict[str, forms.Field]:
    return {f"{procedure}_{name}": f for name, f in fields_of(PROCEDURES[procedure].settings_type).items()}


class PresetForm(forms.ModelForm[Preset]):
    """The form for a preset. It has the fields of every procedure on offer, and keeps the chosen one's."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.update({f"{self.instance.procedure}_{k}": v for k, v in self.instance.settings.items()})

    def clean(self) -> None:
        super().clean()
        procedure = PROCEDURES.get(self.cleaned_data.get("procedure", self.instance.procedure))
        for other in PROCEDURES:
            if not procedure or other != procedure.name:
                for name in setting_fields(other):
                    self.errors.pop(name, None)
        if procedure and not self.errors:
            values = {
                k: self.cleaned_data[f"{procedure.name}_{k}"] for k in fields_of(procedure.settings_type)
            }
            try:
                settings = checked(procedure.settings_type, values)
                # A draft is checked when it is published, and one that no longer works can be retired.
                if self.cleaned_data.get("active"):
                    workspace = self.cleaned_data.get("workspace", self.instance.workspace)
                    check_preset(workspace, procedure, settings, self.cleaned_data["pool"])
                self.instance.settings = settings.model_dump()
            except ValidationError as error:
                for name, problems in error.error_dict.items():
                    self.add_error(
                        f"{procedure.name}_{name}" if name in values else name, ValidationError(problems)
                    )


@admin.register(Preset, site=site)
class PresetAdmin(PublishableAdmin):
    """The admin page on which presets are made, published, changed and retired."""

    list_display = ["name", "slug", "procedure", "audience", "standing"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        fields = [*super().get_readonly_fields(request, obj), "values"]
        return [*fields, "procedure"] if obj else fields

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        about = (
            None,
            {
                "fields": [
                    "name",
                    "slug",
                    "workspace",
                    "description",
                    "procedure",
                    "pool",
                    self.standing_field(obj),
                ]
            },
        )
        if not self.has_change_permission(request, obj):
            return [about, ("Settings", {"fields": ["values"]})]
        fieldsets: list[Any] = [about]
        for name in _offered(obj):
            options = {"fields": list(setting_fields(name)), "classes": [] if obj else ["collapse"]}
            fieldsets.append((f"Settings: {PROCEDURES[name].title}", options))
        return fieldsets

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        declared = {name: field for p in _offered(obj) for name, field in setting_fields(p).items()}
        declared["pool"] = PoolField(
            label="Usual pool", required=False, help_text=Preset.pool.field.help_text
        )
        pools = Pool.objects.filter(curated_by(request))
        chambers = Chamber.objects.filter(curated_by(request))
        offer_choices(
            declared.values(), {each.slug: each for each in pools}, {each.slug: each for each in chambers}
        )
        return super().get_form(request, obj, change, **kwargs, form=type("Form", (PresetForm,), declared))

    def values(self, preset: Preset) -> str:
        settings = PROCEDURES[preset.procedure].settings_type.model_validate(preset.settings)
        return format_html_join("", "{}: {}<br>", described(settings))


def _offered(preset: Preset | None) -> list[str]:
    return [preset.procedure] if preset else list(PROCEDURES)
