"""Each change that an owner makes to who is in a workspace."""

import secrets
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone

from apps.accounts import access, audit
from apps.accounts.access import Ability
from apps.accounts.models import Invitation, Membership, Role, User, Workspace
from apps.accounts.sealing import digest

LIFETIME = timedelta(days=7)
MOST_INVITATIONS = 500  # open in one workspace
SPENT = "This invitation has been used, withdrawn or left too long. Ask for a new one."


def people_in(workspace: Workspace) -> QuerySet[Membership]:
    people = workspace.memberships.exclude(user__username=access.COMMAND_LINE)
    return people.select_related("user").order_by("user__username")


def open_invitations() -> QuerySet[Invitation]:
    """One lapses when its sender stops being an owner, or they could let themselves back in."""
    return Invitation.objects.filter(
        expires__gt=timezone.now(),
        host__is_active=True,
        host__memberships__workspace=F("workspace"),
        host__memberships__role=Role.OWNER,
    )


def invitation_for(token: str) -> Invitation | None:
    return open_invitations().filter(digest=digest(token)).select_related("workspace", "host").first()


@transaction.atomic
def invite(actor: User, workspace: Workspace, guest: str, role: str) -> str:
    """The path that its guest opens. Only a hash of it is kept."""
    access.require(actor, Ability.MANAGE, workspace.pk)
    if open_invitations().filter(workspace=workspace).count() >= MOST_INVITATIONS:
        raise ValidationError(f"{MOST_INVITATIONS} invitations are open, which is the limit.")
    token = secrets.token_urlsafe(24)
    invitation = workspace.invitations.create(
        guest=guest, role=role, digest=digest(token), host=actor, expires=timezone.now() + LIFETIME
    )
    audit.record(actor, "invite", invitation, workspace.pk, role)
    return reverse("invitation", args=[token])


@transaction.atomic
def withdraw(actor: User, invitation: Invitation) -> None:
    access.require(actor, Ability.MANAGE, invitation.workspace_id)
    audit.record(actor, "withdraw", invitation, invitation.workspace_id)
    invitation.delete()


@transaction.atomic
def accept(user: User, invitation: Invitation) -> None:
    """Saves the user, if new."""
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise ValidationError(SPENT)
    if not user.pk:
        user.save()
    if user.memberships.filter(workspace=invitation.workspace).exists():
        raise ValidationError("You are in this workspace already, so the link is left for its guest.")
    user.memberships.create(workspace=invitation.workspace, role=invitation.role)
    audit.record(user, "join", invitation, invitation.workspace_id, invitation.role)


@transaction.atomic
def set_role(actor: User, membership: Membership, role: Role | None) -> None:
    """None removes them."""
    workspace = Workspace.objects.select_for_update().get(pk=membership.workspace_id)
    access.require(actor, Ability.MANAGE, workspace.pk)
    others = access.members(workspace.pk, Ability.MANAGE).exclude(pk=membership.user_id)
    if role != Role.OWNER and not others.exists():
        raise ValidationError("A workspace needs an owner. Make someone else one first.")
    audit.record(actor, "set role" if role else "remove member", membership.user, workspace.pk, role or "")
    own = workspace.memberships.filter(pk=membership.pk)
    if role:
        own.update(role=role)
    else:
        own.delete()
