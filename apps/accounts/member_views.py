"""The pages on which owners manage a workspace's people, and guests accept invitations."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from apps.accounts import access, budgets, members, shown_once
from apps.accounts.access import Ability, actor_of
from apps.accounts.errors import refusal_as_message, show_in_form
from apps.accounts.forms import InvitationForm, NewcomerForm
from apps.accounts.models import Role, Workspace
from apps.accounts.sign_in import INVITED


def people(request: HttpRequest, slug: str) -> HttpResponse:
    workspace = managed_workspace(request, slug)
    form = InvitationForm(request.POST or None)
    if form.is_valid():
        try:
            path = members.invite(actor_of(request), workspace, **form.cleaned_data, once=True)
            shown_once.keep(request, request.build_absolute_uri(path))
            return redirect("people", slug)
        except ValidationError as error:
            show_in_form(form, error)
    context = {
        "workspace": workspace,
        "form": form,
        "link": shown_once.take(request),
        "memberships": members.people_in(workspace),
        "invitations": members.invitations_to(workspace),
        "roles": Role.values,
        "spent": budgets.spent_by(workspace),
    }
    return render(request, "accounts/people.html", context)


@require_POST
def set_role(request: HttpRequest, slug: str, membership_id: int) -> HttpResponse:
    actor = actor_of(request)
    workspace = managed_workspace(request, slug)
    membership = get_object_or_404(workspace.memberships, pk=membership_id)
    if (given := request.POST.get("role", "")) not in Role.values:
        raise BadRequest
    role = None if "remove" in request.POST else Role(given)
    with refusal_as_message(request):
        members.set_role(actor, membership, role)
        outcome = f"now {role}" if role else "removed"
        messages.success(request, f"{membership.user} is {outcome}.")
    return redirect("people", slug) if access.can(actor, Ability.MANAGE, workspace.pk) else redirect("home")


@require_POST
def withdraw(request: HttpRequest, slug: str, invitation_id: int) -> HttpResponse:
    invitations = managed_workspace(request, slug).invitations
    members.withdraw(actor_of(request), get_object_or_404(invitations, pk=invitation_id))
    return redirect("people", slug)


@login_not_required
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    if (found := members.invitation_for(token)) is None:
        return render(request, "accounts/invitation.html", {"spent": members.INVITATION_GONE}, status=404)
    signed_in = request.user.is_authenticated
    given = request.POST if request.method == "POST" else None
    form = forms.Form(given) if signed_in else NewcomerForm(given)
    if not signed_in:
        request.session[INVITED] = token
    if form.is_valid():
        user = form.save(commit=False) if isinstance(form, NewcomerForm) else actor_of(request)
        try:
            members.accept(user, found)
        except ValidationError as error:
            show_in_form(form, error)
        else:
            if not signed_in:
                login(request, user, settings.AUTHENTICATION_BACKENDS[0])
            return redirect(found.workspace)
    return render(request, "accounts/invitation.html", {"invitation": found, "form": form})


def managed_workspace(request: HttpRequest, slug: str) -> Workspace:
    """The workspace, if the user may manage it."""
    workspace = access.workspace_for(actor_of(request), slug)
    access.require(actor_of(request), Ability.MANAGE, workspace.pk)
    return workspace
