"""The API's bills."""

import datetime
import functools
from typing import TypeVar
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.response import Response

from apps.accounts import access
from apps.accounts.access import Ability
from apps.accounts.rest import filters
from apps.accounts.rest.resources import Listed, Resource, endpoint
from apps.accounts.rest.shapes import Shape, Typed, body, texts, valid, workspace_slug
from apps.bills import actions
from apps.bills import prints as print_actions
from apps.bills.forms import AccessForm, IdentityForm, NewBillForm, ReprintForm, TitleForm
from apps.bills.models import Bill, Print, StoredSection
from apps.bills.print_api import OutlineSerializer, PrintSerializer

M = TypeVar("M", bound=Model)


class BillSerializer(Shape):
    """A bill, with the state of its current print."""

    id = Typed(UUID)
    workspace = Typed(str, "workspace.slug")
    kind = Typed(Bill.Kind)
    title = Typed(str)
    private = Typed(bool)
    confidential = Typed(bool)
    print = Typed(UUID, "latest_print.pk", help_text="The current one, which the fields below describe.")
    status = Typed(str, "latest_print.status", help_text="reading, ready or failed")
    error = Typed(str, "latest_print.error")
    pages = Typed(int | None, "latest_print.pages")
    pages_read = Typed(int, "latest_print.pages_read")
    language = Typed(str, "latest_print.language")
    languages = Typed(list[str], "latest_print.languages")
    warnings = Typed(list[str], "latest_print.warnings")
    doubts = Typed(list[str], "latest_print.open_doubts", help_text="Those that nobody has settled.")
    held_print = Typed(
        UUID | None, "held_print.pk", allow_null=True, help_text="A new one, to be confirmed or discarded."
    )
    created = Typed(datetime.datetime)


class AddedBillSerializer(BillSerializer):
    """A bill that was just sent, and whether its file was there already."""

    already_uploaded = Typed(bool, default=False)


class AccessSerializer(Shape):
    """Who may see a bill, and whether it is confidential."""

    private = Typed(bool)
    confidential = Typed(bool)
    members = serializers.SerializerMethodField(help_text="Who may see it while it is private.")

    def get_members(self, bill: Bill) -> list[str]:
        named = access.members(bill.workspace_id, Ability.READ).filter(private_bills=bill)
        return [each.username for each in named]


class IdentitySerializer(Shape):
    """Where a bill would be law, and its number: as staff gave them, or else as its print does."""

    place = Typed(str, "identity.place")
    number = Typed(str, "identity.number")


NewBill = body(
    "NewBill",
    NewBillForm,
    file=serializers.FileField(required=False, allow_empty_file=True),
    text=serializers.CharField(required=False, help_text="A short policy or a question, instead of a file."),
    question=serializers.BooleanField(default=False),
    language=serializers.CharField(default="", allow_blank=True, help_text="Which to read, of several."),
    workspace=workspace_slug(),
)
NewAccess = body("Access", AccessForm, optional=True, members=texts(required=False, help_text="Usernames."))
Language = body(
    "Language", language=serializers.CharField(allow_blank=True, help_text="Empty for the usual.")
)


class Bills(Resource[Bill]):
    """The bills that you may see."""

    queryset = Bill.objects.none()
    lookup_url_kwarg = "bill_id"

    def visible(self) -> QuerySet[Bill]:
        return Bill.visible_to(self.actor).prefetch_related("prints")


class OfBill(Listed[M]):
    """Rows under a bill's path."""

    @functools.cached_property
    def bill(self) -> Bill:
        return Bill.seen_by(self.actor, self.kwargs["bill_id"])

    def authorise(self) -> None:
        access.require(self.actor, Ability.WORK, self.bill.workspace_id)


class BillViewSet(Bills, Listed[Bill]):
    """Bills, short policies and open questions."""

    serializer_class = BillSerializer
    filterset_class = filters.by(
        workspace=filters.text("workspace__slug"),
        kind=filters.one_of("kind", Bill.Kind.values),
        private=filters.yes_no("private"),
        confidential=filters.yes_no("confidential"),
        q=filters.words("title"),
        **filters.dates("created"),
    )

    @extend_schema(responses={200: AddedBillSerializer, 201: AddedBillSerializer})
    @endpoint("post", takes=NewBill)
    def create(self) -> Response:
        """Adds a file or a typed text, which is then read. A file that is there already answers 200."""
        workspace, given = self.workplace(), self.given
        if ("file" in given) == ("text" in given):
            raise ValidationError({"file": "Send either a file or a text."})
        if "file" in given:
            bill, new = actions.upload_bill(self.actor, workspace, **given)
        else:
            del given["language"]
            bill, new = actions.type_bill(self.actor, workspace, **given), True
        return Response({**BillSerializer(bill).data, "already_uploaded": not new}, 201 if new else 200)

    @endpoint("patch", takes=body("Title", TitleForm))
    def partial_update(self) -> None:
        """Renames it."""
        actions.rename_bill(self.actor, self.row, valid(TitleForm(self.given)).cleaned_data["title"])

    @endpoint("post", takes=body("Sample", workspace=workspace_slug()), detail=False)
    def sample(self) -> Bill:
        """Adds the sample bill, unless it is there."""
        return actions.add_sample(self.actor, self.workplace())

    @endpoint("get", OutlineSerializer, many=True)
    def outline(self) -> QuerySet[StoredSection]:
        """The sections of the current print."""
        return self.row.latest_print().sections.defer("content", "text")

    @endpoint("get", PrintSerializer, many=True)
    def prints(self) -> QuerySet[Print]:
        """Every version and reading, the newest first."""
        return self.row.prints.order_by("-created")

    @endpoint("post", PrintSerializer, takes=body("Reprint", ReprintForm), status=201, beside=prints)
    def reprint(self) -> Print:
        """Adds a new version. Once it is read it becomes the current print or, if little matches, is held."""
        return print_actions.add_reprint(self.actor, self.row, self.given["file"])

    @endpoint("post", takes=Language)
    def read_again(self) -> None:
        """Reads the same file again, or turns to its other language, unless it is being read."""
        print_actions.read_again(self.actor, self.row, self.given["language"])

    @endpoint("get", IdentitySerializer)
    def identity(self) -> None:
        """Where it would be law, which decides whose people are asked, and its number."""

    @endpoint("patch", IdentitySerializer, takes=body("NewIdentity", IdentityForm), beside=identity)
    def correct_identity(self) -> None:
        """Changes what is sent. An empty value goes back to what the print says."""
        form = valid(IdentityForm({"place": self.row.place, "number": self.row.number, **self.given}))
        actions.correct_identity(self.actor, self.row, **form.cleaned_data)

    @endpoint("get", AccessSerializer)
    def access(self) -> None:
        """Who sees the bill, and where it may go. For whoever added it, and owners."""
        actions.require_access_setter(self.actor, self.row)

    @endpoint("patch", AccessSerializer, takes=NewAccess, beside=access)
    def set_access(self) -> None:
        """Changes what is sent, and keeps the rest. You stay among the members."""
        bill, actor = self.row, self.actor
        actions.require_access_setter(actor, bill)
        now = {**AccessSerializer(bill).data, **self.given}
        now["members"] = [name for name in now["members"] if name != actor.username]
        form = AccessForm(now, bill, actor)
        form.fields["members"].to_field_name = "username"  # type: ignore[attr-defined]
        actions.set_access(actor, bill, **valid(form).cleaned_data)
