"""Each change that an owner makes to who is in a workspace."""

import secrets
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, QuerySet
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone

from apps.accounts import access, audit
from apps.accounts.access import Ability
from apps.accounts.last_admin import keeping_someone_in_charge
from apps.accounts.models import Invitation, Membership, Role, User, Workspace
from apps.accounts.stored_secrets import digest

LIFETIME = timedelta(days=7)
MOST_INVITATIONS = 500  # open in one workspace
INVITATION_GONE = "This invitation has been used, withdrawn or left too long. Ask for a new one."


def people_in(workspace: Workspace) -> QuerySet[Membership]:
    people = workspace.memberships.exclude(user__username=access.COMMAND_LINE)
    return people.select_related("user").order_by("user__username")


def open_invitations() -> QuerySet[Invitation]:
    """Those that can be accepted. One lapses with its sender's ownership, or they could rejoin by it."""
    return Invitation.objects.filter(
        expires__gt=timezone.now(),
        host__is_active=True,
        host__memberships__workspace=F("workspace"),
        host__memberships__role=Role.OWNER,
    )


def invitations_to(workspace: Workspace) -> QuerySet[Invitation]:
    return open_invitations().filter(workspace=workspace).order_by("expires")


def invitation_for(token: str) -> Invitation | None:
    return open_invitations().filter(digest=digest(token)).select_related("workspace", "host").first()


@transaction.atomic
def invite(actor: User, workspace: Workspace, guest: str, role: str, *, once: bool = False) -> str:
    """Returns the path that the guest opens. Only a hash of its token is kept.

    With `once`, it refuses a name that has an open invitation.
    """
    access.require(actor, Ability.MANAGE, workspace.pk)
    Workspace.objects.select_for_update(no_key=True).get(pk=workspace.pk)
    if once and invitations_to(workspace).filter(guest__iexact=guest).exists():
        advice = "For a new link or another role, withdraw it first. For someone else, add a surname."
        raise ValidationError({"guest": f"{guest} has an invitation already. {advice}"})
    if invitations_to(workspace).count() >= MOST_INVITATIONS:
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
    deleted, _ = Invitation.objects.filter(pk=invitation.pk).delete()
    if not deleted:
        raise ValidationError(INVITATION_GONE)
    if not user.pk:
        user.save()
    if user.memberships.filter(workspace=invitation.workspace).exists():
        raise ValidationError("You are in this workspace already, so the link is left for its guest.")
    user.memberships.create(workspace=invitation.workspace, role=invitation.role)
    audit.record(user, "join", invitation, invitation.workspace_id, invitation.role)


@keeping_someone_in_charge()
def set_role(actor: User, membership: Membership, role: Role | None) -> None:
    """Gives a member another role or, given None, removes them."""
    access.require(actor, Ability.MANAGE, membership.workspace_id)
    own = Membership.objects.filter(pk=membership.pk)
    record_role(actor, membership, get_object_or_404(own).role, role)
    if role:
        own.update(role=role)
    else:
        own.delete()


def record_role(actor: User | None, membership: Membership, before: str | None, after: str | None) -> None:
    """Writes a change of role to the audit log. None is no role."""
    if before == after:
        return
    if before is None:
        action, detail = "add member", f"as {after}"
    elif after is None:
        action, detail = "remove member", f"their role was {before}"
    else:
        action, detail = "set role", f"from {before} to {after}"
    audit.record(actor, action, membership.user, membership.workspace_id, detail)
