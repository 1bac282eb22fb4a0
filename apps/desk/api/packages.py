"""The API for packages of amendments."""

import datetime
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from rest_framework import serializers

from apps.accounts.rest.resources import endpoint
from apps.accounts.rest.shapes import Shape, Typed, body, valid
from apps.amendments.confirmation import Confirmation
from apps.amendments.marking import marked
from apps.bills.api import OfBill
from apps.desk import actions
from apps.desk.api.desk import ConflictSerializer, RowSerializer
from apps.desk.bundle import Bundle
from apps.desk.forms import PackageForm
from apps.desk.models import Package
from apps.desk.reprints import carry_over
from apps.runs.results import cautions


class PackageSerializer(Shape):
    """A named set of amendments that are to go forward together."""

    id = Typed(UUID)
    name = Typed(str)
    version = Typed(int, help_text="Send it with a change. An older one answers 409.")
    items = serializers.SerializerMethodField()
    created = Typed(datetime.datetime)

    def get_items(self, package: Package) -> list[UUID]:
        return [each.pk for each in package.items.all()]


class WholePackageSerializer(PackageSerializer):
    """A package, with what is left out of it, its conflicts and its test."""

    left_out = Typed(dict[str, str], help_text="Why, by each amendment's number.")
    conflicts = ConflictSerializer(many=True)
    confirmation = Typed(Confirmation | None, help_text="The newest test of these very words.")
    notices = Typed(list[str])

    def to_representation(self, instance: Package) -> dict[str, Any]:
        bundle = _bundle(instance)
        test = bundle.score.current
        return {
            **PackageSerializer(instance).data,
            "left_out": {str(each.number): each.amendment.set_aside for each in bundle.left_out},
            "conflicts": ConflictSerializer(bundle.conflicts, many=True).data,
            "confirmation": test.confirmation.model_dump(mode="json") if test else None,
            "notices": cautions(instance.bill, bundle.card),
        }


class AmendedSectionSerializer(Shape):
    """A section, with a package's changes marked."""

    section = Typed(str)
    rows = RowSerializer(many=True)


def _item_ids(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.UUIDField(), max_length=actions.MOST_ITEMS, **options)


def _bundle(package: Package) -> Bundle:
    carry_over(package.bill)
    return Bundle.of(package)


NewPackage = body("NewPackage", PackageForm, items=_item_ids(), version=None)
PackageChange = body("PackageChange", PackageForm, optional=True, items=_item_ids(required=False))
Extent = body("Extent", all=serializers.BooleanField(default=False, help_text="With unchanged sections too."))


class PackageViewSet(OfBill[Package]):
    """Amendments that are to go forward together."""

    queryset = Package.objects.none()
    serializer_class = PackageSerializer
    detail_class = WholePackageSerializer
    lookup_url_kwarg = "package_id"

    def visible(self) -> QuerySet[Package]:
        return self.bill.packages.prefetch_related("items")

    @endpoint("post", takes=NewPackage, status=201)
    def create(self) -> Package:
        return self._save(Package(bill=self.bill), {"version": 1}, new=True)

    @endpoint("patch", takes=PackageChange)
    def partial_update(self) -> None:
        """Needs the `version` that you last read."""
        items = [each.pk for each in self.row.items.all()]
        self._save(self.row, {"name": self.row.name, "items": items}, new=False)

    @endpoint("get", AmendedSectionSerializer, takes=Extent, many=True)
    def text(self) -> list[dict[str, Any]]:
        """The sections that it changes, as amended."""
        bundle = _bundle(self.row)
        if bundle.conflicts:
            raise ValidationError(f"{bundle.conflicts[0]} Change the package first.")
        sections = bundle.text.sections if self.given["all"] else bundle.amended_sections
        return [{"section": key, "rows": marked(each, bundle.alterations)} for key, each in sections.items()]

    def _save(self, package: Package, defaults: dict[str, Any], *, new: bool) -> Package:
        form = valid(PackageForm(defaults | self.given, package, new=new))
        return actions.save_package(self.actor, package, **form.cleaned_data)
