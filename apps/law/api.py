"""The API's laws, and what a print would do to them."""

import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from apps.accounts.rest import filters
from apps.accounts.rest.resources import Listed, endpoint
from apps.accounts.rest.shapes import Shape, Typed, body, files, valid, workspace_slug
from apps.bills.models import Print
from apps.bills.print_api import Prints, ReadableSerializer
from apps.law import actions
from apps.law.as_json import InstructionJSON, SectionJSON, comparison_json
from apps.law.forms import LawUploadForm
from apps.law.models import Law
from apps.law.stored import law_of


class LawSerializer(ReadableSerializer):
    """A file of current law, and how far it has been read."""

    workspace = Typed(str, "workspace.slug")
    holds = Typed(str, help_text="Such as “44 U.S.C.”, once it is read.")
    size = Typed(int, help_text="In sections.")
    as_of = Typed(datetime.date | None)


class AddedLawsSerializer(Shape):
    """The laws that an upload added."""

    added = LawSerializer(many=True)
    copies = Typed(int, help_text="Files that were there already.")


class LawComparisonSerializer(Shape):
    """What a print would do to the law on hand."""

    sections = Typed(list[SectionJSON])
    elsewhere = Typed(list[InstructionJSON], help_text="The instructions that are to no one section.")


NewLaws = body("NewLaws", LawUploadForm, laws=files(), workspace=workspace_slug())


class LawViewSet(Listed[Law]):
    """The current law that a workspace's bills are compared with."""

    queryset = Law.objects.none()
    serializer_class = LawSerializer
    lookup_url_kwarg = "law_id"
    filterset_class = filters.by(
        workspace=filters.text("workspace__slug"), status=filters.one_of("status", Law.Status.values)
    )

    def visible(self) -> QuerySet[Law]:
        return Law.visible_to(self.actor).select_related("workspace")

    @endpoint("post", AddedLawsSerializer, takes=NewLaws, status=201)
    def create(self) -> dict[str, Any]:
        """Adds files, all or none, which are then read."""
        given = valid(LawUploadForm(self.given, self.given)).cleaned_data  # type: ignore[arg-type]
        added = actions.add_laws(self.actor, self.workplace(), given["laws"], given["name"], given["as_of"])
        return {"added": added, "copies": len(given["laws"]) - len(added)}

    @endpoint("delete", status=204)
    def destroy(self) -> None:
        """Runs that have started keep what they were given."""
        actions.remove_law(self.actor, self.row)


class PrintLawViewSet(Prints):
    """A print against current law."""

    @endpoint("get", LawComparisonSerializer)
    def law(self) -> dict[str, Any]:
        """Each section of law that it would change, before and after, as `plenum compare` prints it."""
        if self.row.status != Print.Status.READY:
            raise ValidationError("This print has not been read.")
        return dict(comparison_json(law_of(self.row).comparison))
