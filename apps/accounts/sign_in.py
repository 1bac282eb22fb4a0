"""Plenum's rules for django-allauth: nobody joins uninvited, and a second factor is encrypted."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.http import HttpRequest

from apps.accounts import mail, members, revoking
from apps.accounts.models import User
from apps.accounts.stored_secrets import cipher

INVITED = "invitation"  # in the session of someone who has opened one
CONFIRMATION_SENT = "account/messages/email_confirmation_sent.txt"


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    """The rules for passwords and mail: no open sign-up, and a new password revokes API tokens."""

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def clean_username(self, username: str, shallow: bool = False) -> str:
        if not shallow:
            try:
                User(username=username).check_name()
            except ValidationError as error:
                raise ValidationError(error.messages) from error
        return str(super().clean_username(username, shallow))

    @transaction.atomic
    def set_password(self, user: User, password: str) -> None:
        super().set_password(user, password)
        revoking.revoke_tokens(user, user, revoking.NEW_PASSWORD, self.request)

    def send_password_reset_mail(self, user: User, email: str, context: dict[str, Any]) -> None:
        super().send_password_reset_mail(user, user.email, context)  # as stored, not as typed

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """A failure is not shown here, as to a stranger it would prove that there is an account."""
        try:
            super().send_mail(template_prefix, email, context)
        except mail.FAILURES as error:
            mail.note_failure(error, context.get("user"))
            self.request.mail_failed = True

    def add_message(
        self, request: HttpRequest, level: int, message_template: str | None = None, *args: Any, **kwargs: Any
    ) -> None:
        """allauth would say that a confirmation was sent, whether or not it was."""
        if message_template == CONFIRMATION_SENT and hasattr(request, "mail_failed"):
            messages.error(
                request, f"{mail.CANNOT_SEND} The address is saved. Re-send its link in a few minutes."
            )
        else:
            super().add_message(request, level, message_template, *args, **kwargs)


class SingleSignOnAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    """The rules for single sign-on: only someone with an invitation gets an account.

    An identity is never matched to an account by its e-mail address, which users may type freely.
    """

    def is_open_for_signup(self, request: HttpRequest, sociallogin: Any) -> bool:
        return members.invitation_for(request.session.get(INVITED, "")) is not None

    @transaction.atomic
    def save_user(self, request: HttpRequest, sociallogin: Any, form: Any = None) -> Any:
        if (invitation := members.invitation_for(request.session.get(INVITED, ""))) is None:
            raise PermissionDenied(members.INVITATION_GONE)
        user = super().save_user(request, sociallogin, form)
        try:
            members.accept(user, invitation)
        except ValidationError as error:
            raise PermissionDenied(error.messages[0]) from error
        return user


class SecondFactorAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    """The storage of second factors, which are encrypted under the site's secret key."""

    def encrypt(self, text: str) -> str:
        return cipher("second-factors").encrypt(text.encode()).decode()

    def decrypt(self, encrypted_text: str) -> str:
        return cipher("second-factors").decrypt(encrypted_text).decode()
