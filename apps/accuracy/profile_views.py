"""The button on a model profile's page in the admin that makes it the default."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from apps.accounts import access
from apps.accounts.access import actor_of
from apps.accounts.errors import refusal_as_message
from apps.accuracy import default_model
from apps.llm.models import ModelProfile


@require_POST
def make_default(request: HttpRequest, profile_id: int) -> HttpResponse:
    actor = actor_of(request)
    access.require_site_admin(actor)
    profile = get_object_or_404(ModelProfile, pk=profile_id)
    with refusal_as_message(request):
        default_model.make_default(actor, profile)
        messages.success(
            request, f"{profile} is now the default in {profile.workspace or 'every workspace'}."
        )
    return redirect("admin:llm_modelprofile_change", profile.pk)
