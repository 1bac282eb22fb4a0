from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from apps.accounts import access, budgets, members
from apps.accounts.access import Ability, actor_of
from apps.accounts.errors import show_in_form
from apps.accounts.models import Invitation, Role, User, Workspace
from apps.accounts.sign_in import INVITED


class InvitationForm(forms.ModelForm[Invitation]):
    class Meta:
        model = Invitation
        fields = ["guest", "role"]
        widgets = {"role": forms.RadioSelect}


class NewcomerForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username", "email"]
        labels = {"email": "E-mail address (optional)"}
        help_texts = {
            "username": "Letters, digits and @ . + - _ only.",
            "email": "For resetting your password.",
        }


def people(request: HttpRequest, slug: str) -> HttpResponse:
    workspace, link = managed(request, slug), ""
    form = InvitationForm(request.POST or None)
    if form.is_valid():
        try:
            link = request.build_absolute_uri(
                members.invite(actor_of(request), workspace, **form.cleaned_data)
            )
            form = InvitationForm()
        except ValidationError as error:
            show_in_form(form, error)
    context = {
        "workspace": workspace,
        "form": form,
        "link": link,
        "memberships": members.people_in(workspace),
        "invitations": members.open_invitations().filter(workspace=workspace).order_by("expires"),
        "roles": Role.values,
        "spent": budgets.spent_by(workspace),
    }
    return render(request, "accounts/people.html", context)


@require_POST
def set_role(request: HttpRequest, slug: str, membership_id: int) -> HttpResponse:
    actor, workspace = actor_of(request), managed(request, slug)
    membership = get_object_or_404(workspace.memberships, pk=membership_id)
    if (given := request.POST.get("role", "")) not in Role.values:
        raise BadRequest
    role = None if "remove" in request.POST else Role(given)
    try:
        members.set_role(actor, membership, role)
        messages.success(request, f"{membership.user} is {f'now {role}' if role else 'removed'}.")
    except ValidationError as error:
        messages.error(request, error.messages[0])
    return redirect("people", slug) if access.can(actor, Ability.MANAGE, workspace.pk) else redirect("home")


@require_POST
def withdraw(request: HttpRequest, slug: str, invitation_id: int) -> HttpResponse:
    members.withdraw(
        actor_of(request), get_object_or_404(managed(request, slug).invitations, pk=invitation_id)
    )
    return redirect("people", slug)


@login_not_required
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    if (found := members.invitation_for(token)) is None:
        return render(request, "accounts/invitation.html", {"spent": members.SPENT}, status=404)
    known, given = request.user.is_authenticated, request.POST if request.method == "POST" else None
    form = forms.Form(given) if known else NewcomerForm(given)
    if not known:
        request.session[INVITED] = token
        form.fields["password1"].help_text = "At least 10 characters, and not a common password."
    if form.is_valid():
        user = form.save(commit=False) if isinstance(form, NewcomerForm) else actor_of(request)
        try:
            members.accept(user, found)
        except ValidationError as error:
            show_in_form(form, error)
        else:
            if not known:
                login(request, user, settings.AUTHENTICATION_BACKENDS[0])
            return redirect(found.workspace)
    return render(request, "accounts/invitation.html", {"invitation": found, "form": form})


def managed(request: HttpRequest, slug: str) -> Workspace:
    workspace = access.workspace_for(actor_of(request), slug)
    access.require(actor_of(request), Ability.MANAGE, workspace.pk)
    return workspace
