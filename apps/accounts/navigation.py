"""The context processor for the masthead and the sign-in pages."""

from django.conf import settings
from django.http import HttpRequest

from apps.accounts import access
from apps.accounts.models import User
from apps.accounts.setup import setup_path


def navigation(request: HttpRequest) -> dict[str, object]:
    """What the masthead and the sign-in pages need, left lazy so that fragments pay nothing for it."""
    user = getattr(request, "user", None)
    site = {"sends_mail": settings.SENDS_MAIL}
    if not isinstance(user, User):
        return {**site, "has_no_admin": lambda: setup_path() is not None}
    return {
        **site,
        "my_workspaces": access.workspaces(user),
        "may_use_admin": lambda: access.may_use_admin(user),
    }
