"""The API for chambers: importing one from its roll calls, and reading it."""

from typing import Any

from django.db.models import QuerySet
from django.utils.datastructures import MultiValueDict
from rest_framework import serializers

from apps.accounts import publishing
from apps.accounts.rest import filters
from apps.accounts.rest.resources import Listed, endpoint
from apps.accounts.rest.shapes import Shape, Typed, body, files, texts, valid
from apps.chambers.actions import require_importer
from apps.chambers.forms import ChamberImportForm
from apps.chambers.import_report import ImportReport
from apps.chambers.models import Chamber, Legislator
from apps.chambers.snapshot import PastRollCall
from apps.personas.api import CuratedSerializer


class BlocSerializer(Shape):
    """A party or a voting bloc, and what a model is told of it."""

    name = Typed(str)
    seats = Typed(int)
    coalition = Typed(bool, help_text="With no government, whether it is in the majority.")
    outlook = Typed(str)
    positions = Typed(str)


class ListedChamberSerializer(CuratedSerializer):
    """A chamber or a committee that a plenary can seat."""

    id = Typed(int)
    workspace = Typed(str | None, "workspace.slug", allow_null=True, help_text="Null if offered to all.")
    active = Typed(bool)
    draft = Typed(bool, help_text="Made on the site, and not yet published.")


class WholeChamberSerializer(ListedChamberSerializer):
    """A chamber with its parties and, if it was imported, how well they predict."""

    source = Typed(str)  # type: ignore[assignment]
    has_government = Typed(bool)
    parties = BlocSerializer(many=True)
    report = Typed(ImportReport | None, "imported.report", allow_null=True)


class LegislatorSerializer(Shape):
    """A real member of an imported chamber."""

    name = Typed(str)
    party = Typed(str)
    district = Typed(str)
    bloc = Typed(str | None, "bloc.name", allow_null=True)


class RollCallSerializer(Shape):
    """A roll call that the blocs can look up."""

    date = Typed(str | None, help_text="Such as 2024-07-01.")
    subject = Typed(str)
    tallies = Typed(dict[str, list[int]], help_text="Yeas and nays, by bloc.")


NewChamber = body(
    "NewChamber",
    ChamberImportForm,
    tables=files(),
    as_at=serializers.DateField(required=False, help_text="By default, the day of the last roll call."),
    members=texts(default=list, help_text="Of a committee."),
    majority=texts(default=list, help_text="Parties. By default, the one with more than half of the seats."),
    workspace=serializers.SlugField(required=False, help_text="A site admin may leave it out, for all."),
)


class ChamberViewSet(Listed[Chamber]):
    """Chambers and committees that a plenary can seat."""

    queryset = Chamber.objects.none()
    serializer_class = ListedChamberSerializer
    detail_class = WholeChamberSerializer
    lookup_url_kwarg = "chamber_id"
    lookup_value_converter = "int"
    filterset_class = filters.by(
        workspace=filters.text("workspace__slug"), slug=filters.text("slug"), q=filters.words("name")
    )

    def visible(self) -> QuerySet[Chamber]:
        return Chamber.visible_to(self.actor)

    def authorise(self) -> None:
        require_importer(self.actor)

    @endpoint("post", WholeChamberSerializer, takes=NewChamber, status=201, detail=False, path="import")
    def make(self) -> Chamber:
        """Makes a chamber or a committee from a roster and its roll calls."""
        given: dict[str, Any] = self.given
        lists = {"members": "\n".join(given["members"]), "majority": ";".join(given["majority"])}
        form = ChamberImportForm(self.actor, given | lists, MultiValueDict({"tables": given["tables"]}))
        form.fields["workspace"].to_field_name = "slug"  # type: ignore[attr-defined]
        return valid(form).store(self.actor, form.plan(), draft=False)

    @endpoint("post")
    def publish(self) -> None:
        """Offers a draft to analysts."""
        publishing.publish(self.actor, self.row)

    @endpoint("get", LegislatorSerializer, many=True)
    def members(self) -> QuerySet[Legislator]:
        """Who sits in each bloc. No model is told."""
        return self.row.legislators.select_related("bloc")

    @endpoint("get", RollCallSerializer, many=True)
    def roll_calls(self) -> list[PastRollCall]:
        """The blocs' voting record, the earliest first."""
        imported = self.row.imported
        tallies = {party.name: party.tallies for party in self.row.parties.all() if party.tallies}
        return imported.roll_calls_with(tallies) if imported else []
