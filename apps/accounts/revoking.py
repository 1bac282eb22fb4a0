"""Ends the tokens and sessions that were got with a way of signing in that has since been replaced.

An open socket closes by itself once its token or session is gone.
"""

from typing import Any

from allauth.mfa.models import Authenticator
from django.contrib import messages
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import transaction
from django.http import HttpRequest
from django.template.defaultfilters import pluralize
from django.utils import timezone

from apps.accounts import audit
from apps.accounts.models import User

NEW_PASSWORD = "the password was replaced"


@transaction.atomic
def revoke_tokens(actor: User | None, user: User, because: str, request: HttpRequest | None = None) -> int:
    """Returns how many there were. Whoever made the request is told, as scripts will stop."""
    User.objects.select_for_update().get(pk=user.pk)  # so that a token being made now is waited for
    count, _ = user.tokens.all().delete()
    if count:
        tokens = f"{count} API token{pluralize(count)}"
        audit.record(actor, "revoke tokens", user, None, f"{tokens}, because {because}")
        if request:
            said = f"{tokens} of {user} stopped working, because {because}. New ones are made under Account."
            messages.warning(request, said)
    return count


def end_sessions(user: User, request: HttpRequest) -> None:
    """If the request is the user's own, it goes on under a new key, as the old one may have been copied."""
    if request.user == user:
        request.session.cycle_key()
    others = Session.objects.filter(expire_date__gt=timezone.now()).exclude(pk=request.session.session_key)
    for session in others:
        if session.get_decoded().get(SESSION_KEY) == str(user.pk):
            session.delete()


def on_new_second_factor(request: HttpRequest, user: User, authenticator: Any, **_: Any) -> None:
    """What was got with the password alone would be a way round it."""
    if authenticator.type != Authenticator.Type.RECOVERY_CODES:
        end_sessions(user, request)
        revoke_tokens(user, user, "two-factor sign-in was turned on", request)
