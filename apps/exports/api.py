"""The API's exports, and the shortcut to a run's memo."""

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import FileResponse
from rest_framework import serializers

from apps.accounts.rest import filters
from apps.accounts.rest.resources import Listed, endpoint
from apps.accounts.rest.shapes import body
from apps.desk.models import Package
from apps.exports.actions import hand_out, order_export
from apps.exports.kinds import ExportKind
from apps.exports.models import Export, PaperSize
from apps.exports.views import attachment, memo_now, site_of
from apps.runs.api import Runs
from apps.runs.models import Run


class ReportViewSet(Runs):
    """The memo on a run, in one request."""

    @endpoint("get", "application/pdf")
    def retrieve(self) -> FileResponse:
        """The memo on a finished run, made now if need be."""
        return memo_now(self.request, self.row)


class ExportSerializer(serializers.ModelSerializer[Export]):
    """A file that was ordered, and whether it is ready."""

    class Meta:
        model = Export
        fields = ["id", "run", "package", "kind", "paper", "chamber", "status", "error", "sha256", "issued"]


NewExport = body(
    "NewExport",
    run=serializers.UUIDField(required=False),
    package=serializers.UUIDField(required=False),
    kind=serializers.ChoiceField(ExportKind.choices, default=ExportKind.MEMO),
    paper=serializers.ChoiceField(PaperSize.choices, required=False, help_text="By default, the chamber's."),
)


class ExportViewSet(Listed[Export]):
    """Files made from a run or a package, kept as issued."""

    queryset = Export.objects.none()
    serializer_class = ExportSerializer
    lookup_url_kwarg = "export_id"
    filterset_class = filters.by(
        **{name: filters.uuid(name) for name in ("bill", "run", "package")},
        kind=filters.one_of("kind", ExportKind.values),
        status=filters.one_of("status", Export.Status.values),
    )

    def visible(self) -> QuerySet[Export]:
        return Export.visible_to(self.actor)

    @endpoint("post", takes=NewExport, status=201)
    def create(self) -> Export:
        """Orders a file of either a run or a package. Fetch it once its `status` is `ready`."""
        actor, given = self.actor, self.given
        if ("run" in given) == ("package" in given):
            raise ValidationError({"run": "Name either a run or a package."})
        subject = (
            Run.seen_by(actor, given["run"]) if "run" in given else Package.seen_by(actor, given["package"])
        )
        return order_export(
            actor, subject, ExportKind(given["kind"]), given.get("paper", ""), site_of(self.request)
        )

    @endpoint("get", "*/*")
    def file(self) -> FileResponse:
        return attachment(hand_out(self.actor, self.row))
