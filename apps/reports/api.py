from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import FileResponse
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.access import actor_of
from apps.reports.actions import hand_out, order_export
from apps.reports.models import Export, Kind, Paper
from apps.reports.views import attachment, memo_now, site_of
from apps.review.models import Package
from apps.runs.models import Run


class AnyAccept(DefaultContentNegotiation):
    """A client may ask for application/pdf. Errors are JSON all the same."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class ReportView(APIView):
    content_negotiation_class = AnyAccept

    def get(self, request: Request, run_id: UUID) -> FileResponse:
        return memo_now(request, Run.seen_by(actor_of(request), run_id))


class ExportSerializer(serializers.ModelSerializer[Export]):
    class Meta:
        model = Export
        fields = ["id", "run", "package", "kind", "paper", "chamber", "status", "error", "sha256", "issued"]


class ExportOrderSerializer(serializers.Serializer[Any]):
    run = serializers.UUIDField(required=False)
    package = serializers.UUIDField(required=False)
    kind = serializers.ChoiceField(Kind.choices, default=Kind.MEMO)
    paper = serializers.ChoiceField(Paper.choices, default="")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("run" in attrs) == ("package" in attrs):
            raise serializers.ValidationError({"run": "Name either a run or a package."})
        return attrs


class ExportViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet[Export]):
    content_negotiation_class = AnyAccept
    serializer_class = ExportSerializer
    lookup_url_kwarg = "export_id"
    lookup_value_converter = "uuid"

    def get_queryset(self) -> QuerySet[Export]:
        return Export.visible_to(actor_of(self.request))

    def create(self, request: Request) -> Response:
        actor, given = actor_of(request), ExportOrderSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        values = given.validated_data
        subject = (
            Run.seen_by(actor, values["run"])
            if "run" in values
            else Package.seen_by(actor, values["package"])
        )
        export = order_export(actor, subject, Kind(values["kind"]), values["paper"], site_of(request))
        return Response(ExportSerializer(export).data, status.HTTP_201_CREATED)

    @action(detail=True)
    def file(self, request: Request, export_id: object) -> FileResponse:
        return attachment(hand_out(actor_of(request), self.get_object()))
