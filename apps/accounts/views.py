from typing import Any

from allauth.account.utils import perform_login
from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import PasswordResetConfirmView
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from apps.accounts import actions, audit, revoking, shown_once
from apps.accounts.access import actor_of
from apps.accounts.errors import show_in_form
from apps.accounts.forms import FirstAdminForm, TokenForm
from apps.accounts.setup import is_setup_token


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not is_setup_token(token):
        return render(request, "accounts/setup_spent.html", status=404)
    form = FirstAdminForm(request.POST or None)
    if form.is_valid():
        user = form.save(commit=False)
        try:
            workspace = actions.create_first_admin(user, form.cleaned_data["workspace"])
        except ValidationError as error:
            show_in_form(form, error)
        else:
            login(request, user, settings.AUTHENTICATION_BACKENDS[0])
            return redirect(workspace)
    return render(request, "accounts/setup.html", {"form": form})


class ChoosePassword(PasswordResetConfirmView):
    """The page behind a password link, which sets the password and signs the user in."""

    template_name = "accounts/choose_password.html"
    success_url = "/"

    def form_valid(self, form: Any) -> HttpResponse:
        """Signs in through allauth, so that a second factor is still asked for."""
        user = form.user
        # `adduser` prints a link and a token together, and using the one must not end the other.
        newcomer = not user.has_usable_password() and user.last_login is None
        with transaction.atomic():
            super().form_valid(form)
            audit.record(user, "choose password", user, None)
            if not newcomer:
                revoking.revoke_tokens(user, user, revoking.NEW_PASSWORD, self.request)
        response: HttpResponse = perform_login(self.request, user)
        return response


def account(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    form = TokenForm(request.POST or None)
    if form.is_valid():
        try:
            shown_once.keep(request, actions.issue_token(actor, form.cleaned_data["name"], actor))
            return redirect("account")
        except ValidationError as error:
            show_in_form(form, error)
    context = {"form": form, "token": shown_once.take(request), "tokens": actor.tokens.order_by("-created")}
    return render(request, "accounts/account.html", context)


@require_POST
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    actions.revoke_token(actor_of(request), token_id)
    return redirect("account")
