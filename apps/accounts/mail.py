"""Mail about accounts. A mail server that is down is never a server error, nor shows who has an account."""

import logging
from typing import Any

from allauth.account.forms import ResetPasswordForm
from allauth.core.exceptions import ImmediateHttpResponse
from django.contrib import messages
from django.core.mail import get_connection
from django.http import HttpRequest
from django.shortcuts import redirect

from apps.accounts import audit
from apps.accounts.models import User

log = logging.getLogger(__name__)

FAILURES = (OSError, ValueError)  # SMTP's errors are OSErrors; the other is an address that mail cannot carry
CANNOT_SEND = "Plenum cannot send mail just now."


def note_failure(error: Exception, user: User | None) -> None:
    """Logs a failure for site admins, by its type alone: the error's own words may hold an address."""
    log.warning("Mail could not be sent: %s.", type(error).__name__)
    if user:
        audit.record(None, "fail to mail", user, None, type(error).__name__)


class ResetForm(ResetPasswordForm):  # type: ignore[misc]
    """The form for a lost password. It mails only the main address, which a site admin can replace."""

    def clean_email(self) -> str:
        email: str = super().clean_email()
        self.users = list(User.objects.filter(is_active=True, email__iexact=email))
        return email

    def save(self, request: HttpRequest, **options: Any) -> str:
        # The server is tried whatever the address, so that an outage gives everyone the same answer.
        try:
            with get_connection():
                pass
        except FAILURES as error:
            note_failure(error, None)
            messages.error(request, f"{CANNOT_SEND} Try again later, or ask a site admin for a link.")
            raise ImmediateHttpResponse(redirect(request.get_full_path())) from error
        return str(super().save(request, **options))
