"""Changes to accounts: adding users, creating the first admin, and API tokens."""

import secrets

from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Model
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode
from django.utils.text import slugify

from apps.accounts import audit, members
from apps.accounts.access import COMMAND_LINE, site_admins
from apps.accounts.last_admin import keeping_someone_in_charge
from apps.accounts.locking import lock_people
from apps.accounts.models import ApiToken, Membership, Role, User, Workspace
from apps.accounts.stored_secrets import digest

MOST_TOKENS = 100


@keeping_someone_in_charge()
def add_member(username: str, workspace_slug: str, role: Role | None = None) -> User:
    """Without a role, a member keeps theirs and a newcomer is an analyst."""
    workspace = _get_or_create_workspace(workspace_slug)
    user = User.objects.filter(username=username).first()
    if user is None:
        user = User(username=username)
        user.set_unusable_password()
        _save_valid(user, f"“{username}” cannot be a user's name.")
        audit.record(None, "add", user, None)
    before = user.memberships.filter(workspace=workspace).values_list("role", flat=True).first()
    membership, _ = Membership.objects.update_or_create(
        workspace=workspace, user=user, defaults={"role": role} if role else {}
    )
    members.record_role(None, membership, before, membership.role)
    return user


@transaction.atomic
def command_line_actor(workspace_slug: str) -> tuple[User, Workspace]:
    """Whoever has the data folder has everything, so commands act as one user who cannot sign in."""
    workspace = _get_or_create_workspace(workspace_slug)
    user, _ = User.objects.get_or_create(username=COMMAND_LINE, defaults={"password": "!"})
    Membership.objects.get_or_create(workspace=workspace, user=user, defaults={"role": Role.ANALYST})
    return user, workspace


@transaction.atomic
def create_first_admin(user: User, workspace_name: str) -> Workspace:
    lock_people()  # a second request waits here for the first
    if site_admins().exists():
        raise ValidationError("This link has been used: the site already has an admin.")
    user.is_superuser = user.is_staff = True
    user.save()
    slug = slugify(workspace_name)[:50] or "office"
    workspace, _ = Workspace.objects.get_or_create(slug=slug, defaults={"name": workspace_name})
    Membership.objects.create(workspace=workspace, user=user, role=Role.OWNER)
    audit.record(user, "create first admin", user, workspace.pk)
    return workspace


@transaction.atomic
def issue_token(user: User, name: str = "Command line", actor: User | None = None) -> str:
    if actor:
        # Or a request that began just before a reset would make a token that outlives it.
        if User.objects.select_for_update().get(pk=actor.pk).password != actor.password:
            raise PermissionDenied("Your password has just been replaced. Sign in again.")
        if user.tokens.count() >= MOST_TOKENS:
            raise ValidationError(f"You have {MOST_TOKENS} tokens, which is the limit. Revoke one first.")
    token = secrets.token_hex(24)
    stored = user.tokens.create(name=name, digest=digest(token))
    audit.record(actor, "issue token", stored, None)
    return token


@transaction.atomic
def revoke_token(actor: User, token_id: int) -> None:
    token = get_object_or_404(actor.tokens, pk=token_id)
    audit.record(actor, "revoke token", token, None)
    token.delete()


def user_of_token(header: str) -> User | None:
    """The user named by an `Authorization: Token ...` header."""
    scheme, _, secret = header.partition(" ")
    live = ApiToken.objects.filter(user__is_active=True, digest=digest(secret.strip()))
    token = live.select_related("user").first() if scheme.lower() == "token" else None
    if token is None:
        return None
    today = timezone.localdate()
    if token.used != today:
        live.update(used=today)
    return token.user


def password_path(user: User) -> str:
    """A link that works once, for three days."""
    uid = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("choose-password", args=[uid, default_token_generator.make_token(user)])


def _get_or_create_workspace(slug: str) -> Workspace:
    workspace = Workspace.objects.filter(slug=slug).first()
    if workspace is None:
        workspace = Workspace(slug=slug, name=slug.replace("-", " ").capitalize())
        _save_valid(workspace, f"“{slug}” cannot be a workspace's short name.")
        audit.record(None, "add", workspace, workspace.pk)
    return workspace


def _save_valid(row: Model, complaint: str) -> None:
    try:
        row.full_clean()
    except ValidationError as error:
        raise ValidationError(f"{complaint} {error.messages[0]}") from error
    row.save()
