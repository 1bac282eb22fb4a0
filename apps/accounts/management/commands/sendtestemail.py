"""Tries the mail settings."""

from typing import Any

from django.core.management import CommandError
from django.core.management.commands import sendtestemail

from apps.accounts.mail import FAILURES


class Command(sendtestemail.Command):
    """Django's command, with the cause of a failure in place of a traceback."""

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            super().handle(*args, **options)
        except FAILURES as error:
            raise CommandError(f"The mail was not sent: {error}. Check PLENUM_EMAIL_URL.") from error
