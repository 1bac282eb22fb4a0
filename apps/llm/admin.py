from typing import Any

from django import forms
from django.contrib import admin
from django.urls import reverse
from django.utils.html import format_html

from apps.accounts.admin_site import CuratedAdmin, site
from apps.accounts.models import User
from apps.llm.credentials import credentials_of, seal
from apps.llm.models import ModelProfile


class ProfileForm(forms.ModelForm[ModelProfile]):
    key = forms.RegexField(
        r"^[!-~]+\Z",
        label="API key",
        required=False,
        strip=True,
        max_length=1000,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
        error_messages={"invalid": "A key has no spaces or accented letters."},
        help_text="Stored encrypted and never shown again. Leave empty to keep the stored one.",
    )
    forget_key = forms.BooleanField(label="Forget the stored key", required=False)

    def clean(self) -> dict[str, Any] | None:
        data = self.cleaned_data
        moved = {"base_url", "provider"} & set(self.changed_data)
        if self.instance.sealed_key and moved and not (data.get("key") or data.get("forget_key")):
            self.add_error(
                "key", "The stored key is not sent to a new address. Enter it again, or forget it."
            )
        return super().clean()

    def save(self, commit: bool = True) -> ModelProfile:
        if self.cleaned_data["key"] or self.cleaned_data["forget_key"]:
            self.instance.sealed_key = seal(self.cleaned_data["key"])
        return super().save(commit)


@admin.register(ModelProfile, site=site)
class ModelProfileAdmin(CuratedAdmin):
    form = ProfileForm
    actions = []
    list_display = [
        "name",
        "provider",
        "model",
        "audience",
        "has_key",
        "approved",
        "trial",
        "active",
        "accuracy",
    ]
    fieldsets = [
        (None, {"fields": ["name", "slug", "description", "workspace", "active", "trial", "approved"]}),
        ("Connection", {"fields": ["provider", "model", "base_url", "key", "forget_key"]}),
        ("Limits", {"fields": ["window", "max_output", "timeout", "temperature"]}),
        ("Speed", {"fields": ["concurrency", "account_limit", "typical_seconds"]}),
        ("Prices", {"fields": ["input_price", "cached_price", "output_price"]}),
    ]

    def may_open(self, user: User) -> bool:
        # A profile decides where bills are sent.
        return user.is_superuser

    def accuracy(self, profile: ModelProfile) -> str:
        return format_html('<a href="{}">Check it</a>', reverse("check-new", args=[profile.pk]))

    @admin.display(boolean=True, description="ready to use")
    def has_key(self, profile: ModelProfile) -> bool:
        return credentials_of(profile).suffice_for(profile.provider)
