import copy
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html

from apps.accounts import audit
from apps.accounts.access import actor_of
from apps.accounts.admin_site import CuratedAdmin, site
from apps.accounts.models import User, Workspace
from apps.llm.catalogue import FREE_TIER, is_approved, is_gemini, recipient_of, usable_profiles
from apps.llm.connection_test import seconds_to_answer
from apps.llm.credentials import credentials_of, seal
from apps.llm.models import ModelProfile

TEST = "_test"  # the name of the button that tests the connection


class ProfileForm(forms.ModelForm[ModelProfile]):
    """The admin's form for a model profile. It encrypts the key, and ties an approval to one address."""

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
    paid_terms = forms.BooleanField(
        label="This key is under Google's paid terms",
        required=False,
        help_text=f"Needed to approve Gemini, since {FREE_TIER}.",
    )
    # The recipient that the box for approval was shown beside.
    shown = forms.CharField(required=False, widget=forms.HiddenInput)
    lapsed = False  # whether this edit ended the approval

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial["approved"] = is_approved(self.instance)
            if recipient := recipient_of(self.instance):
                self.initial["shown"] = recipient
                about = "For {}. It lapses if the model id or the address changes."
                self.fields["approved"].help_text = format_html(about, recipient)

    def clean(self) -> dict[str, Any] | None:
        data = self.cleaned_data
        moved = {"base_url", "provider"} & set(self.changed_data)
        if self.instance.sealed_key and moved and not (data.get("key") or data.get("forget_key")):
            self.add_error(
                "key", "The stored key is not sent to a new address. Enter it again, or forget it."
            )
        if not self.errors:
            if data["key"] or data["forget_key"]:
                self.instance.sealed_key = seal(data["key"])
            self._bind_approval()
        return super().clean()

    def _bind_approval(self) -> None:
        """A box that was ticked beside one model and address approves no other."""
        data = self.cleaned_data
        edited = copy.copy(self.instance)
        edited.provider = data["provider"]
        edited.model = data["model"]
        edited.base_url = data["base_url"]
        recipient = recipient_of(edited)
        if data["approved"] and self.instance.pk and recipient and recipient != data["shown"]:
            data["approved"] = False
            self.lapsed = True
        is_new = "approved" in self.changed_data or bool(data["key"] or data["forget_key"])
        to_google = is_gemini(edited.provider, credentials_of(edited).address)
        if data["approved"] and is_new and to_google and not data["paid_terms"]:
            self.add_error("paid_terms", f"Confirm this, or clear the approval: {FREE_TIER}.")
        self.instance.approved_for = recipient if data["approved"] else ""


@admin.register(ModelProfile, site=site)
class ModelProfileAdmin(CuratedAdmin):
    """The admin's pages for model profiles, open to site admins only."""

    form = ProfileForm
    actions = []
    list_display = [
        "name",
        "provider",
        "model",
        "audience",
        "has_key",
        "takes_confidential",
        "trial",
        "active",
        "accuracy",
    ]
    readonly_fields = ["default_in"]
    fieldsets = [
        (
            None,
            {
                "fields": [
                    "name",
                    "slug",
                    "description",
                    "workspace",
                    "active",
                    "default_in",
                    "trial",
                    "two_step",
                ]
            },
        ),
        ("Connection", {"fields": ["provider", "model", "base_url", "key", "forget_key"]}),
        ("Confidential bills", {"fields": ["approved", "paid_terms", "shown"]}),
        ("Thinking", {"fields": ["thinking", "strong_thinking", "max_output"]}),
        ("Limits", {"fields": ["window", "timeout", "temperature"]}),
        ("Speed", {"fields": ["concurrency", "account_limit", "typical_seconds"]}),
        ("Prices", {"fields": ["input_price", "cached_price", "output_price"]}),
    ]

    def may_open(self, user: User) -> bool:
        # A profile decides where bills are sent.
        return user.is_superuser

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if form.lapsed:
            messages.warning(
                request,
                f"{obj} now sends text to {recipient_of(obj)}, which is not approved for confidential "
                "bills. To approve that, open the profile and tick the box.",
            )

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: Any = None) -> HttpResponse:
        if TEST in request.POST:
            return self._test_once_saved(request, obj)
        return super().response_add(request, obj, post_url_continue)

    def response_change(self, request: HttpRequest, obj: Any) -> HttpResponse:
        if TEST in request.POST:
            return self._test_once_saved(request, obj)
        return super().response_change(request, obj)

    def _test_once_saved(self, request: HttpRequest, profile: ModelProfile) -> HttpResponse:
        # After the admin's transaction, or every other writer would wait for the model too.
        transaction.on_commit(lambda: self._test_connection(request, profile))
        return redirect("admin:llm_modelprofile_change", profile.pk)

    def _test_connection(self, request: HttpRequest, profile: ModelProfile) -> None:
        audit.record(actor_of(request), "test connection", profile, profile.workspace_id)
        try:
            seconds = seconds_to_answer(profile)
        except ValidationError as error:
            messages.error(request, f"{profile} is saved, but could not be asked. {error.messages[0]}")
        else:
            advice = "To learn whether it judges well, press “Check this model”."
            messages.success(request, f"{profile} is saved, and answered in {seconds:.1f} seconds. {advice}")

    @admin.display(description="the default in")
    def default_in(self, profile: ModelProfile) -> str:
        names = [each.name for each in Workspace.objects.all() if usable_profiles(each)[:1] == [profile]]
        return ", ".join(names) or "No workspace"

    @admin.display(boolean=True, description="approved")
    def takes_confidential(self, profile: ModelProfile) -> bool:
        return is_approved(profile)

    def accuracy(self, profile: ModelProfile) -> str:
        return format_html('<a href="{}">Check it</a>', reverse("check-new", args=[profile.pk]))

    @admin.display(boolean=True, description="ready to use")
    def has_key(self, profile: ModelProfile) -> bool:
        return credentials_of(profile).suffice_for(profile.provider)
