"""Writes sign-ins, and changes to how people sign in, to the audit log."""

from functools import partial
from typing import Any

from allauth.account import signals as account
from allauth.core.internal.httpkit import get_client_ip
from allauth.mfa import signals as mfa
from allauth.socialaccount import signals as social
from django.contrib.auth import signals as auth
from django.http import HttpRequest

from apps.accounts import audit
from apps.accounts.models import User

DONE = {
    "sign in": auth.user_logged_in,
    "sign out": auth.user_logged_out,
    "change password": account.password_changed,
    "set password": account.password_set,
    "reset password": account.password_reset,
    "add second factor": mfa.authenticator_added,
    "remove second factor": mfa.authenticator_removed,
    "fail second factor": mfa.authentication_failed,
    "connect identity": social.social_account_added,
    "disconnect identity": social.social_account_removed,
}


def listen() -> None:
    for action, signal in DONE.items():
        signal.connect(partial(_done, action), weak=False, dispatch_uid=action)
    auth.user_login_failed.connect(_failed)


def _done(action: str, request: HttpRequest | None = None, user: Any = None, **_: Any) -> None:
    if isinstance(user := user or getattr(request, "user", None), User):
        audit.record(user, action, user, None, _address(request))


def _failed(credentials: dict[str, Any], request: HttpRequest | None = None, **_: Any) -> None:
    """The name as typed is not kept, since people type passwords there."""
    user = User.objects.filter(username__iexact=credentials.get("username", "")).first()
    audit.record(None, "fail to sign in", user, None, _address(request))


def _address(request: HttpRequest | None) -> str:
    return (get_client_ip(request) if request else "") or ""
