"""Writes sign-ins, and changes to how people sign in, to the audit log."""

from functools import partial
from typing import Any

from allauth.account import signals as account
from allauth.core.internal.httpkit import get_client_ip
from allauth.mfa import signals as mfa
from allauth.mfa.models import Authenticator
from allauth.socialaccount import signals as social
from django.contrib.auth import signals as auth
from django.db.models.signals import pre_save
from django.http import HttpRequest

from apps.accounts import audit, changes
from apps.accounts.models import User

OWN_ACCOUNT = {
    "sign in": auth.user_logged_in,
    "sign out": auth.user_logged_out,
    "change password": account.password_changed,
    "set password": account.password_set,
    "reset password": account.password_reset,
    "make recovery codes": mfa.authenticator_reset,
    "fail second factor": mfa.authentication_failed,
    "connect identity": social.social_account_added,
    "disconnect identity": social.social_account_removed,
}
SECOND_FACTORS = {
    "add second factor": mfa.authenticator_added,
    "remove second factor": mfa.authenticator_removed,
}
ADDRESSES = {"add address": account.email_added, "remove address": account.email_removed}


def listen() -> None:
    receivers = ((_own_account, OWN_ACCOUNT), (_second_factor, SECOND_FACTORS), (_listed_email, ADDRESSES))
    for receiver, signals in receivers:
        for action, signal in signals.items():
            signal.connect(partial(receiver, action), weak=False, dispatch_uid=action)
    auth.user_login_failed.connect(_failed)
    pre_save.connect(_main_email, User)


def _own_account(action: str, request: HttpRequest | None = None, user: Any = None, **_: Any) -> None:
    user = user or getattr(request, "user", None)
    if isinstance(user, User):
        audit.record(user, action, user, None, _client_ip(request))


def _second_factor(action: str, authenticator: Any, **sent: Any) -> None:
    if authenticator.type != Authenticator.Type.RECOVERY_CODES:  # they come and go with the factor itself
        _own_account(action, **sent)


def _listed_email(action: str, user: User, email_address: Any, **_: Any) -> None:
    audit.record(user, action, user, None, email_address.email)


def _main_email(instance: User, update_fields: frozenset[str] | None, **_: Any) -> None:
    """allauth saves this field alone, and has no signal for some of the ways in which it changes."""
    if update_fields == frozenset({"email"}):
        before = User.objects.values_list("email", flat=True).get(pk=instance.pk)
        if changed := changes.between({"address": before}, {"address": instance.email}, quoting=True):
            audit.record(instance, "change address", instance, None, changed)


def _failed(credentials: dict[str, Any], request: HttpRequest | None = None, **_: Any) -> None:
    """The name as typed is not kept, since people type passwords there."""
    name = credentials.get("username", "")
    user = User.objects.filter(username=name).first() or User.objects.filter(username__iexact=name).first()
    audit.record(None, "fail to sign in", user, None, _client_ip(request))


def _client_ip(request: HttpRequest | None) -> str:
    if request is None:
        return ""
    return get_client_ip(request) or ""
