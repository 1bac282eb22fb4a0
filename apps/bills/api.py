from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet
from rest_framework import serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts import access
from apps.accounts.access import Ability, actor_of
from apps.accounts.models import User, Workspace
from apps.bills import actions
from apps.bills.models import Bill


class BillSerializer(serializers.ModelSerializer[Bill]):
    workspace = serializers.CharField(source="workspace.slug")
    status = serializers.CharField(source="latest_print.status")
    error = serializers.CharField(source="latest_print.error")
    pages = serializers.IntegerField(source="latest_print.pages", allow_null=True)
    pages_read = serializers.IntegerField(source="latest_print.pages_read")
    language = serializers.CharField(source="latest_print.language")
    languages = serializers.ListField(source="latest_print.languages", child=serializers.CharField())
    warnings = serializers.ListField(source="latest_print.warnings", child=serializers.CharField())

    class Meta:
        model = Bill
        fields = [
            "id",
            "workspace",
            "kind",
            "title",
            "private",
            "confidential",
            "status",
            "error",
            "pages",
            "pages_read",
            "language",
            "languages",
            "warnings",
            "created",
        ]


class NewBillSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(required=False, error_messages={"empty": "This file is empty."})
    text = serializers.CharField(required=False)
    question = serializers.BooleanField(default=False)
    title = serializers.CharField(default="", allow_blank=True, max_length=300)
    private = serializers.BooleanField(default=False)
    confidential = serializers.BooleanField(default=False)
    language = serializers.CharField(default="", allow_blank=True)
    workspace = serializers.SlugField(default="")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("file" in attrs) == ("text" in attrs):
            raise serializers.ValidationError({"file": "Send either a file or a text."})
        return attrs


class BillViewSet(viewsets.ReadOnlyModelViewSet[Bill]):
    serializer_class = BillSerializer
    lookup_url_kwarg = "bill_id"
    lookup_value_converter = "uuid"

    def get_queryset(self) -> QuerySet[Bill]:
        return Bill.visible_to(actor_of(self.request)).prefetch_related("prints")

    def create(self, request: Request) -> Response:
        actor = actor_of(request)
        if not access.workspaces(actor, Ability.WORK).exists():
            raise PermissionDenied(f"None of your roles lets you {Ability.WORK.words}.")
        given = NewBillSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        values = dict(given.validated_data)
        workspace = _workspace(actor, values.pop("workspace"))
        if "file" in values:
            bill, new = actions.upload_bill(actor, workspace, **values)
        else:
            del values["language"]
            bill, new = actions.type_bill(actor, workspace, **values), True
        body = {**BillSerializer(bill).data, "already_uploaded": not new}
        return Response(body, status.HTTP_201_CREATED if new else status.HTTP_200_OK)

    @action(detail=True)
    def outline(self, request: Request, bill_id: object) -> Response:
        sections = self.get_object().latest_print().sections
        return Response(sections.values("key", "kind", "label", "heading", "within", "page", "words"))


def _workspace(actor: User, slug: str) -> Workspace:
    if slug:
        return access.workspace_for(actor, slug)
    first, *others = access.workspaces(actor, Ability.WORK)
    if others:
        slugs = ", ".join(workspace.slug for workspace in (first, *others))
        raise ValidationError({"workspace": f"Say which workspace this is for: {slugs}."})
    return first
