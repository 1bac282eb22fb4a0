from django.http import HttpRequest

from apps.accounts import access
from apps.accounts.models import User


def navigation(request: HttpRequest) -> dict[str, object]:
    """What the masthead needs, left lazy so that fragments pay nothing for it."""
    user = getattr(request, "user", None)
    if not isinstance(user, User):
        return {}
    return {"my_workspaces": access.workspaces(user), "may_use_admin": lambda: access.may_use_admin(user)}
