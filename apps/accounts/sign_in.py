"""Plenum's rules for django-allauth: nobody joins uninvited, and a second factor is encrypted."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.http import HttpRequest

from apps.accounts import members
from apps.accounts.sealing import cipher

INVITED = "invitation"  # in the session of someone who has opened one


class Accounts(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False


class SingleSignOn(DefaultSocialAccountAdapter):  # type: ignore[misc]
    """An identity is never matched to an account by its e-mail address, which users may type freely."""

    def is_open_for_signup(self, request: HttpRequest, sociallogin: Any) -> bool:
        return members.invitation_for(request.session.get(INVITED, "")) is not None

    @transaction.atomic
    def save_user(self, request: HttpRequest, sociallogin: Any, form: Any = None) -> Any:
        if (invitation := members.invitation_for(request.session.get(INVITED, ""))) is None:
            raise PermissionDenied(members.SPENT)
        user = super().save_user(request, sociallogin, form)
        try:
            members.accept(user, invitation)
        except ValidationError as error:
            raise PermissionDenied(error.messages[0]) from error
        return user


class SecondFactor(DefaultMFAAdapter):  # type: ignore[misc]
    def encrypt(self, text: str) -> str:
        return cipher("second-factors").encrypt(text.encode()).decode()

    def decrypt(self, encrypted_text: str) -> str:
        return cipher("second-factors").decrypt(encrypted_text).decode()
