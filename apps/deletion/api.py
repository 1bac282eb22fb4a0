"""Adds deletion to the API's bills, amendments, packages and collections."""

from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema

from apps.accounts.rest.resources import endpoint
from apps.accounts.rest.shapes import Shape, Typed
from apps.bills import api as bills
from apps.deletion import actions, amendments, collections
from apps.deletion.inventory import inventory_of
from apps.desk.api import items, packages
from apps.evidence import api as evidence
from apps.markup import api as markup


class DeletedSerializer(Shape):
    """What was deleted with a bill."""

    contents = Typed(list[str], help_text="Such as “3 runs”.")


class InventorySerializer(DeletedSerializer):
    """What would be deleted with a bill."""

    listed = Typed(str, help_text="Send it when deleting, to delete these things or nothing.")


class DeletableBillViewSet(bills.BillViewSet):
    """Bills, short policies and open questions. The newest come first."""

    @endpoint("get", InventorySerializer)
    def inventory(self) -> dict[str, Any]:
        """What deleting it would take along."""
        actions.require_may_delete(self.actor, self.row)
        return inventory_of(self.row, self.actor)._asdict()

    @extend_schema(parameters=[OpenApiParameter("listed", description="If out of date, it answers 409.")])
    @endpoint("delete", DeletedSerializer)
    def destroy(self) -> dict[str, Any]:
        """Deletes it for good, with all that holds its words. For whoever added it, and owners."""
        listed = self.request.query_params.get("listed")
        return {"contents": actions.delete_bill(self.actor, self.row, listed)}


class DeletableItemViewSet(items.ItemViewSet):
    """The amendments on a bill's desk."""

    @endpoint("delete", status=204)
    def destroy(self) -> None:
        """Deletes it for good, with its history. It leaves its packages and the markup."""
        amendments.delete_item(self.actor, self.row)


class DeletablePackageViewSet(packages.PackageViewSet):
    """Amendments that are to go forward together."""

    @endpoint("delete", status=204)
    def destroy(self) -> None:
        """Deletes it for good, with its exports. Its amendments stay on the desk."""
        amendments.delete_package(self.actor, self.row)


class DeletableFilingViewSet(markup.FilingViewSet):
    """The amendments that have been filed for a bill's markup, in voting order."""

    @endpoint("delete", status=204)
    def destroy(self) -> None:
        """A member's amendment goes from the desk too. One of the office's own only leaves the markup."""
        amendments.delete_filing(self.actor, self.row)


class DeletableCollectionViewSet(evidence.CollectionViewSet):
    """Evidence that personas can draw on."""

    @endpoint("delete", status=204)
    def destroy(self) -> None:
        """Deletes it with its documents. One that a run was given is kept for that run."""
        collections.delete_collection(self.actor, self.row)
