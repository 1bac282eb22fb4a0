"""The site never loses its last admin, nor a workspace its last owner.

The rule compares who is in charge before and after a change, so it holds however the change is made.
"""

import contextlib
from collections.abc import Iterator

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.core.exceptions import ValidationError
from django.db import transaction

from apps.accounts.access import COMMAND_LINE, site_admins
from apps.accounts.locking import lock_people
from apps.accounts.models import Membership, Role, Workspace


class WhoIsInCharge:
    """A snapshot of whether the site has an admin, and of which workspaces have an owner.

    Make one inside the transaction of a change, and `check` it after the change.
    """

    def __init__(self) -> None:
        lock_people()
        admins = site_admins()
        shut_out = admins.filter(password__startswith=UNUSABLE_PASSWORD_PREFIX, socialaccount=None)
        owners = Membership.objects.filter(role=Role.OWNER, user__is_active=True)
        self.has_admin = admins.exists()
        self.admin_can_sign_in = admins.exclude(pk__in=shut_out).exists()
        self.owned = set(owners.exclude(user__username=COMMAND_LINE).values_list("workspace", flat=True))

    def check(self) -> None:
        now = WhoIsInCharge()
        problems = []
        if (self.has_admin and not now.has_admin) or (self.admin_can_sign_in and not now.admin_can_sign_in):
            problems.append("The site needs an admin who can sign in. Make someone else one first.")
        for workspace in Workspace.objects.filter(pk__in=self.owned - now.owned):
            problems.append(f"The workspace {workspace} needs an owner. Make someone else one first.")
        if problems:
            raise ValidationError(problems)


@contextlib.contextmanager
def keeping_someone_in_charge() -> Iterator[None]:
    """Undoes and refuses a change that would leave nobody."""
    with transaction.atomic():
        before = WhoIsInCharge()
        yield
        before.check()
