"""A resource is the rows that a user may see. An endpoint is one thing to read of them or do to them."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Model, QuerySet
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts import access
from apps.accounts.access import Ability
from apps.accounts.models import User, Workspace
from apps.accounts.rest.shapes import Shape, refuse_unstorable

M = TypeVar("M", bound=Model)
STANDARD_ACTIONS = {"retrieve", "create", "update", "partial_update", "destroy"}  # DRF routes these
IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key",
    location="header",
    description="Sent again within seven days, the request returns what it first started.",
)


class Resource(viewsets.GenericViewSet[M], ABC):
    """The base of every viewset: the rows of one model that the actor may see."""

    http_method_names = ["get", "head", "post", "put", "patch", "delete"]
    lookup_value_converter = "uuid"
    workspace_at = "workspace_id"  # the attribute path from a row to its workspace's id
    detail_class: type[Shape] | None = None  # if one row shows more than a list does
    takes: type[Shape]

    @abstractmethod
    def visible(self) -> QuerySet[M]:
        """The rows that the actor may see. Any other answers 404."""

    def authorise(self) -> None:
        """Checks the right to make a change. Its action does too, but a refusal comes before input errors."""
        if self.detail:
            access.require(self.actor, Ability.WORK, attrgetter(self.workspace_at)(self.row))

    @property
    def actor(self) -> User:
        return access.actor_of(self.request)

    @functools.cached_property
    def row(self) -> M:
        return self.get_object()

    @functools.cached_property
    def given(self) -> dict[str, Any]:
        """The body or, for a GET, the query, as the endpoint takes it."""
        method = self.request.method
        data = self.request.query_params if method in ("GET", "HEAD") else self.request.data
        refuse_unstorable(data)
        shape = self.takes(data=data, partial=method == "PATCH")
        shape.is_valid(raise_exception=True)
        # Where anything may be left out, a misspelt name would pass for a change.
        if method == "PATCH" and (unknown := [name for name in data if name not in shape.fields]):
            raise ValidationError(
                f"There is no field “{unknown[0][:50]}”. There are: {', '.join(shape.fields)}."
            )
        return dict(shape.validated_data)

    def workplace(self) -> Workspace:
        """The workspace that the body names, or else the only one in which the actor can work."""
        own = access.workspaces(self.actor, Ability.WORK)
        if not own:
            raise PermissionDenied(f"None of your roles lets you {Ability.WORK.words}.")
        if slug := self.given.pop("workspace"):
            return access.workspace_for(self.actor, slug)
        if len(own) > 1:
            slugs = ", ".join(workspace.slug for workspace in own)
            raise ValidationError({"workspace": f"Say which workspace this is for: {slugs}."})
        return own[0]

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        refuse_unstorable([kwargs, request.query_params])

    def get_queryset(self) -> QuerySet[M]:
        return self.visible()

    def filter_queryset(self, queryset: Any) -> Any:
        return super().filter_queryset(queryset) if self.action == "list" else queryset

    def get_serializer_class(self) -> Any:
        if self.detail_class and self.action != "list":
            return self.detail_class
        return self.serializer_class


class Listed(mixins.ListModelMixin, mixins.RetrieveModelMixin, Resource[M]):
    """A resource whose rows can be listed, and fetched one at a time."""


def endpoint(
    method: str,
    gives: type[Shape] | str | None = None,
    *,
    takes: type[Shape] | None = None,
    status: int = 200,
    many: bool = False,
    paid: bool = False,
    detail: bool = True,
    path: str | None = None,
    beside: Any = None,
) -> Callable[[Callable[[Any], object]], Any]:
    """Makes an API endpoint of a viewset's method, which reads `self.row` and `self.given`.

    `takes` is the serializer of the body or, for a GET, of the query. `gives` is the serializer of what the
    method returns, by default the resource's own, or a file's media type. If it returns nothing, the row is
    shown as it now stands. `paid` documents the Idempotency-Key. `beside` shares another endpoint's path.
    """

    def decorate(work: Callable[[Any], object]) -> Any:
        @functools.wraps(work)
        def handle(view: Resource[Any], request: Request, **_: object) -> HttpResponseBase:
            if view.detail:
                view.row  # noqa: B018  # what is hidden answers 404, whatever else is wrong
            if method != "get":
                view.authorise()
            if takes:
                view.takes = takes
            found = work(view)
            if isinstance(found, HttpResponseBase):
                return found
            if status == 204:
                return Response(status=204)
            kind = gives if isinstance(gives, type) else view.get_serializer_class()
            shape = functools.partial(kind, context={"view": view})
            if many:
                page = view.paginate_queryset(found)  # type: ignore[arg-type]
                return view.get_paginated_response(shape(page, many=True).data)
            return Response(shape(view.get_object() if found is None else found).data, status)

        routed: Any = handle
        if beside:
            routed = getattr(beside.mapping, method)(handle)
        elif work.__name__ not in STANDARD_ACTIONS:
            route = path or work.__name__.replace("_", "-")
            routed = action([method], detail=detail, url_path=route)(routed)  # type: ignore[list-item]
        reads = method == "get"
        parameters: list[Any] = []
        if paid:
            parameters.append(IDEMPOTENCY_KEY)
        elif reads and takes:
            parameters.append(takes)
        return extend_schema(  # last, since `action` would wipe what this notes
            request=None if reads or not takes else _bodies(takes),
            parameters=parameters,
            filters=False,
            **_responses(gives, status, many),
        )(routed)

    return decorate


def _bodies(takes: type[Shape]) -> Mapping[str, type[Shape]]:
    """The media types in which the request can be sent."""
    fields = takes._declared_fields.values()
    uploads = [each for each in fields if isinstance(getattr(each, "child", each), serializers.FileField)]
    bodies = {}
    if uploads:
        bodies["multipart/form-data"] = takes
    if not any(each.required for each in uploads):
        bodies["application/json"] = takes
    return bodies


def _responses(gives: type[Shape] | str | None, status: int, many: bool) -> dict[str, Any]:
    if isinstance(gives, str):
        return {"responses": {(status, gives): OpenApiTypes.BINARY}}
    if gives:
        return {"responses": {status: gives(many=True) if many else gives}}
    return {"responses": {204: None}} if status == 204 else {}
