"""The one permission layer. Pages, the admin, the API, sockets and files all ask it.

What a user may not see does not exist (404). What they may see but not do is forbidden (403).
"""

from enum import Enum
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from rest_framework.request import Request

from apps.accounts.models import Membership, Role, User, Workspace

# No valid username has a space, so no person can take this one.
COMMAND_LINE = "command line"


class Ability(Enum):
    """Something a member may do in a workspace: its wording in a refusal, and the roles that allow it."""

    READ = ("read bills", (Role.VIEWER, Role.ANALYST, Role.OWNER))
    WORK = ("add bills or control runs", (Role.ANALYST, Role.OWNER))
    CURATE = ("edit pools and procedures", (Role.CURATOR, Role.OWNER))
    MANAGE = ("manage the workspace", (Role.OWNER,))

    def __init__(self, words: str, roles: tuple[Role, ...]) -> None:
        self.words = words
        self.roles = roles


def actor_of(request: HttpRequest | Request) -> User:
    """The signed-in user who makes the request."""
    if not isinstance(request.user, User):
        raise PermissionDenied("Sign in first.")
    return request.user


def workspaces(user: User, ability: Ability | None = None) -> QuerySet[Workspace]:
    """Where the user has the ability or, given none, any role."""
    if not user.is_active:
        return Workspace.objects.none()
    roles = ability.roles if ability else Role.values
    return Workspace.objects.filter(memberships__user=user, memberships__role__in=roles)


def workspace_for(user: User, slug: Any) -> Workspace:
    return get_object_or_404(workspaces(user), slug=slug)


def members(workspace_id: int, ability: Ability) -> QuerySet[User]:
    able = Membership.objects.filter(workspace_id=workspace_id, role__in=ability.roles)
    return User.objects.filter(is_active=True, pk__in=able.values("user")).order_by("username")


def can(user: User, ability: Ability, workspace_id: int | None) -> bool:
    """With no workspace, the thing belongs to the whole site, and only a site admin can."""
    if workspace_id is None:
        return is_site_admin(user)
    own = Membership.objects.filter(user=user.pk, workspace=workspace_id, role__in=ability.roles)
    return user.is_active and own.exists()


def require(user: User, ability: Ability, workspace_id: int | None) -> None:
    if workspace_id is None:
        require_site_admin(user)
    elif not can(user, ability, workspace_id):
        raise PermissionDenied(f"Your role in this workspace does not let you {ability.words}.")


def is_site_admin(user: User) -> bool:
    return user.is_active and (user.is_superuser or user.username == COMMAND_LINE)


def site_admins() -> QuerySet[User]:
    return User.objects.filter(is_superuser=True, is_active=True)


def require_site_admin(user: User) -> None:
    if not is_site_admin(user):
        raise PermissionDenied("Only a site admin can do that.")


def readable_bills(user: User) -> Q:
    """The filter for bills that the user may read. Runs, reports and events follow their bill."""
    # From the link tables alone: joins would double the cost of what nearly every request asks.
    roles = Ability.READ.roles if user.is_active else ()
    memberships = Membership.objects.filter(user=user.pk, role__in=roles)
    named = User.private_bills.through.objects.filter(user=user.pk)
    open_to_user = Q(private=False) | Q(pk__in=named.values("bill"))
    return Q(workspace__in=memberships.values("workspace")) & open_to_user


def readers_of(bill: Any) -> QuerySet[User]:
    """The users who may read a bill: the rule of `readable_bills`, from the bill's side."""
    able = members(bill.workspace_id, Ability.READ)
    return able.filter(private_bills=bill) if bill.private else able


def usable_by(user: User) -> Q:
    """The filter for curated rows that the user may use. Anyone who may use a pool may look at it."""
    return Q() if user.is_superuser else Q(workspace=None) | Q(workspace__in=workspaces(user))


def may_use_admin(user: User) -> bool:
    return user.is_active and (user.is_superuser or workspaces(user, Ability.CURATE).exists())


def may_curate(user: User, workspace_id: int | None) -> bool:
    """What belongs to no workspace is offered to all of them, so only a site admin changes it."""
    return user.is_superuser or (workspace_id is not None and can(user, Ability.CURATE, workspace_id))


def curated_workspaces(user: User) -> QuerySet[Workspace]:
    return Workspace.objects.all() if user.is_superuser else workspaces(user, Ability.CURATE)
