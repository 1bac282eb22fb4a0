"""The API for workspaces, their members and invitations, and a user's own tokens."""

import datetime
import functools
from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import Model, OuterRef, QuerySet
from rest_framework import serializers
from rest_framework.authentication import SessionAuthentication

from apps.accounts import access, actions, budgets, members
from apps.accounts.forms import InvitationForm, TokenForm
from apps.accounts.member_views import managed_workspace
from apps.accounts.models import ApiToken, Invitation, Membership, Role, Workspace
from apps.accounts.rest import filters
from apps.accounts.rest.resources import Listed, Resource, endpoint
from apps.accounts.rest.shapes import Shape, Typed, body, valid
from apps.accounts.stored_secrets import digest

M = TypeVar("M", bound=Model)


class WorkspaceSerializer(Shape):
    """An office or a team, with your role in it."""

    slug = Typed(str)
    name = Typed(str)
    role = Typed(str, help_text="Your own.")


class BudgetSerializer(Shape):
    """A workspace's monthly budget, and what it has spent this month."""

    budget = Typed(float | None, help_text="US dollars in a calendar month.")
    spent = Typed(float)


class Workspaces(Resource[Workspace]):
    """The base for routes under one of the user's workspaces."""

    queryset = Workspace.objects.none()
    lookup_field = lookup_value_converter = "slug"
    workspace_at = "pk"

    def visible(self) -> QuerySet[Workspace]:
        role = self.actor.memberships.filter(workspace=OuterRef("pk")).values("role")
        return access.workspaces(self.actor).annotate(role=role)


class WorkspaceViewSet(Workspaces, Listed[Workspace]):
    """The workspaces that you belong to."""

    serializer_class = WorkspaceSerializer

    @endpoint("get", BudgetSerializer)
    def budget(self) -> dict[str, Any]:
        """For owners."""
        workspace = managed_workspace(self.request, self.row.slug)
        return {"budget": workspace.budget, "spent": budgets.spent_by(workspace)}


class ForOwners(Listed[M]):
    """The base for lists inside a workspace that only its owners may see or change."""

    lookup_value_converter = "int"

    @functools.cached_property
    def workspace(self) -> Workspace:
        return managed_workspace(self.request, self.kwargs["slug"])

    def authorise(self) -> None:
        managed_workspace(self.request, self.kwargs["slug"])


class MemberSerializer(Shape):
    """A user's membership of a workspace."""

    id = Typed(int)
    username = Typed(str, "user.username")
    role = Typed(str)


class MemberViewSet(ForOwners[Membership]):
    """Who is in a workspace. For its owners."""

    queryset = Membership.objects.none()
    serializer_class = MemberSerializer
    lookup_url_kwarg = "membership_id"
    filterset_class = filters.by(role=filters.one_of("role", Role.values))

    def visible(self) -> QuerySet[Membership]:
        return members.people_in(self.workspace)

    @endpoint("put", takes=body("Role", role=serializers.ChoiceField(Role.choices)))
    def update(self) -> Membership:
        members.set_role(self.actor, self.row, Role(self.given["role"]))
        self.row.refresh_from_db()
        return self.row

    @endpoint("delete", status=204)
    def destroy(self) -> None:
        members.set_role(self.actor, self.row, None)


class InvitationSerializer(Shape):
    """An invitation that has not yet been accepted."""

    id = Typed(int)
    guest = Typed(str)
    role = Typed(str)
    expires = Typed(datetime.datetime)


class IssuedInvitationSerializer(InvitationSerializer):
    """A new invitation, with the link to give to its guest."""

    link = Typed(str, help_text="Shown only now.")


class InvitationViewSet(ForOwners[Invitation]):
    """A workspace's open invitations. For its owners."""

    queryset = Invitation.objects.none()
    serializer_class = InvitationSerializer
    lookup_url_kwarg = "invitation_id"

    def visible(self) -> QuerySet[Invitation]:
        return members.invitations_to(self.workspace)

    @endpoint("post", IssuedInvitationSerializer, takes=body("Invitation", InvitationForm), status=201)
    def create(self) -> dict[str, Any]:
        path = members.invite(self.actor, self.workspace, **valid(InvitationForm(self.given)).cleaned_data)
        made = members.invitation_for(path.split("/")[-2])
        return vars(made) | {"link": self.request.build_absolute_uri(path)}

    @endpoint("delete", status=204)
    def destroy(self) -> None:
        members.withdraw(self.actor, self.row)


class TokenSerializer(Shape):
    """An API token, without its secret."""

    id = Typed(int)
    name = Typed(str)
    created = Typed(datetime.datetime)
    used = Typed(datetime.date | None)


class IssuedTokenSerializer(TokenSerializer):
    """A new API token, with its secret."""

    token = Typed(str, help_text="Shown only now.")


class TokenViewSet(Listed[ApiToken]):
    """Your own API tokens."""

    queryset = ApiToken.objects.none()
    serializer_class = TokenSerializer
    lookup_url_kwarg = "token_id"
    lookup_value_converter = "int"

    def visible(self) -> QuerySet[ApiToken]:
        return self.actor.tokens.order_by("-created")

    def authorise(self) -> None:
        """Or whoever stole a token could make others, which revoking it would not end."""
        signed_in = isinstance(self.request.successful_authenticator, SessionAuthentication)
        if self.action == "create" and not signed_in:
            raise PermissionDenied(
                "A token cannot make another. Sign in and make one under Account, or run `plenum adduser`."
            )

    @endpoint("post", IssuedTokenSerializer, takes=body("Token", TokenForm), status=201)
    def create(self) -> dict[str, Any]:
        """Only with a login cookie: a token cannot make another."""
        token = actions.issue_token(self.actor, valid(TokenForm(self.given)).cleaned_data["name"], self.actor)
        return vars(self.actor.tokens.get(digest=digest(token))) | {"token": token}

    @endpoint("delete", status=204)
    def destroy(self) -> None:
        actions.revoke_token(self.actor, self.row.pk)
