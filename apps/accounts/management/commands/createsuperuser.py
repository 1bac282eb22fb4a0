"""Adds a site admin, and logs it."""

from typing import Any

from django.contrib.auth.management.commands import createsuperuser

from apps.accounts import audit
from apps.accounts.models import User


class Command(createsuperuser.Command):
    """Django's command, with an entry in the audit log."""

    def handle(self, *args: Any, **options: Any) -> None:
        admins = User.objects.filter(is_superuser=True)
        before = list(admins.values_list("pk", flat=True))
        super().handle(*args, **options)
        for user in admins.exclude(pk__in=before):
            audit.record(None, "add", user, None, "as a site admin")
