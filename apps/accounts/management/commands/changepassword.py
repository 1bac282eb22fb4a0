"""Sets a password, logs it and revokes the user's API tokens."""

from typing import Any

from django.contrib.auth.management.commands import changepassword

from apps.accounts import audit, revoking
from apps.accounts.models import User


class Command(changepassword.Command):
    """Django's command, held to the same rules as a password that is set in the admin."""

    def add_arguments(self, parser: Any) -> None:
        parser.add_argument("username")
        parser.set_defaults(database="default")

    def handle(self, *args: Any, **options: Any) -> str:
        said = super().handle(*args, **options)
        user = User.objects.get(username=options["username"])
        audit.record(None, "set password", user, None)
        revoked = revoking.revoke_tokens(None, user, revoking.NEW_PASSWORD)
        return f"{said}. API tokens revoked: {revoked}."
