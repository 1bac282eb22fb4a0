"""The admin for pools, presets and chambers, which start as drafts."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from apps.accounts.admin_site import CuratedAdmin
from apps.accounts.models import Workspace
from apps.accounts.publishing import publish_from_page

PUBLISH = "_publish"  # the name of the button


class PublishableAdmin(CuratedAdmin):
    """The admin of a `Publishable` model. A draft has a Publish button in place of the “Offered” box."""

    change_form_template = "admin/publishable_form.html"

    def standing_field(self, obj: Any) -> str:
        """The field that a form shows for it. Only the button publishes a draft."""
        return "standing" if obj is None or obj.draft else "active"

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return [*super().get_readonly_fields(request, obj), "standing"]

    def standing(self, obj: Any) -> str:
        return str(obj.standing).capitalize() if obj.pk else "Draft"

    def copy_of(self, original: Any, workspace: Workspace) -> Any:
        return original.copy_as_draft(workspace)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if not change:
            obj.start_as_draft()
        super().save_model(request, obj, form, change)

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: Any = None) -> HttpResponse:
        if PUBLISH in request.POST:
            return self._publish(request, obj)
        return super().response_add(request, obj, post_url_continue)

    def response_change(self, request: HttpRequest, obj: Any) -> HttpResponse:
        if PUBLISH in request.POST:
            return self._publish(request, obj)
        return super().response_change(request, obj)

    def _publish(self, request: HttpRequest, obj: Any) -> HttpResponse:
        """The form and its parts have been saved by now, so a refusal loses nothing."""
        pages = f"admin:{self.opts.app_label}_{self.opts.model_name}"
        if publish_from_page(request, obj):
            return redirect(f"{pages}_changelist")
        messages.info(request, "What you entered is saved.")
        return redirect(f"{pages}_change", obj.pk)
