"""Adds deletion to the API's bills."""

from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema

from apps.accounts.rest.resources import endpoint
from apps.accounts.rest.shapes import Shape, Typed
from apps.bills import api as bills
from apps.deletion import actions
from apps.deletion.inventory import inventory_of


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
