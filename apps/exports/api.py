"""The API's exports, and the shortcut to a run's memo."""

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import FileResponse
from rest_framework import serializers

from apps.accounts.rest import filters
from apps.accounts.rest.resources import Listed, endpoint
from apps.accounts.rest.shapes import Shape, Typed, body, valid
from apps.bills.models import Print
from apps.desk.models import Package
from apps.exports.actions import hand_out, order_comparative_print, order_export
from apps.exports.contents import Contents, effect_field
from apps.exports.cover import CoverForm, save_cover
from apps.exports.kinds import ExportKind
from apps.exports.making import exportable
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
        fields = [
            "id",
            "run",
            "package",
            "print",
            "kind",
            "paper",
            "chamber",
            "status",
            "error",
            "sha256",
            "issued",
        ]


NewExport = body(
    "NewExport",
    run=serializers.UUIDField(required=False),
    package=serializers.UUIDField(required=False),
    print=serializers.UUIDField(required=False, help_text="For a comparative print with no amendments."),
    kind=serializers.ChoiceField(ExportKind.choices, default=ExportKind.MEMO),
    paper=serializers.ChoiceField(PaperSize.choices, required=False, help_text="By default, the chamber's."),
)


CoverChange = body(
    "CoverChange",
    CoverForm,
    run=serializers.UUIDField(required=False),
    package=serializers.UUIDField(required=False),
    effects=serializers.DictField(
        child=serializers.CharField(allow_blank=True), default=dict, help_text="By an amendment's number."
    ),
    reviewed=serializers.BooleanField(required=False),
)


class CoverSerializer(Shape):
    """What staff have written for a memo's first page, and who has reviewed it."""

    words = Typed(dict[str, dict[str, str]], "cover.words")
    reviewed_by = Typed(str | None, "reviewer.username", allow_null=True)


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
        """Orders a file of a run, a package or a print. Fetch it once its `status` is `ready`."""
        kind, paper = ExportKind(self.given["kind"]), self.given.get("paper", "")
        if self.given.keys() & {"run", "package", "print"} == {"print"}:
            return order_comparative_print(
                self.actor, Print.seen_by(self.actor, self.given["print"]), kind, paper
            )
        return order_export(self.actor, self._subject(), kind, paper, site_of(self.request))

    @endpoint("post", CoverSerializer, takes=CoverChange, detail=False)
    def cover(self) -> Contents:
        """Changes what is sent of the first page of a run's or a package's memo, and keeps the rest."""
        contents = exportable(self._subject())
        fields = {str(each.number): effect_field(each) for each in contents.bundle.entries}
        if unknown := self.given["effects"].keys() - fields.keys():
            raise ValidationError({"effects": f"The memo has no amendment “{min(unknown)[:20]}”."})
        effects = {fields[number]: text for number, text in self.given["effects"].items()}
        form = valid(CoverForm({**CoverForm(None, contents).initial, **self.given, **effects}, contents))
        save_cover(self.actor, contents, form.cleaned_data["seen"], form.edits, form.cleaned_data["reviewed"])
        return Contents.of(contents.bundle.subject)

    @endpoint("get", "*/*")
    def file(self) -> FileResponse:
        return attachment(hand_out(self.actor, self.row))

    def _subject(self) -> Run | Package:
        given = self.given
        if ("run" in given) == ("package" in given) or "print" in given:
            raise ValidationError({"run": "Name either a run or a package."})
        if "run" in given:
            return Run.seen_by(self.actor, given["run"])
        return Package.seen_by(self.actor, given["package"])
