"""The API for pools and their personas."""

from typing import Any, TypeVar

from django import forms
from django.db.models import Count, QuerySet
from django.http import HttpResponse
from rest_framework import serializers

from apps.accounts import access, publishing
from apps.accounts.rest import filters
from apps.accounts.rest.resources import Listed, endpoint
from apps.accounts.rest.shapes import Shape, Typed, body, files, valid
from apps.personas import actions, uploads
from apps.personas.composition import Composition
from apps.personas.forms import CopyForm, NewPoolForm, PanelForm, PoolImportForm
from apps.personas.importing.interface import ImportOptions
from apps.personas.models import Persona, Pool
from apps.personas.persona import Member
from apps.personas.views import pool_file
from apps.tables.cells import cleaned
from apps.tables.grids import NamedBytes

F = TypeVar("F", bound=forms.Form)


class CuratedSerializer(Shape):
    """Something that admins curate, and that a request names by its short name."""

    slug = Typed(str, help_text="The short name that starts work with it.")
    name = Typed(str)
    description = Typed(str)


class PoolSerializer(CuratedSerializer):
    """A pool of personas."""

    id = Typed(int)
    workspace = Typed(str | None, "workspace.slug", allow_null=True, help_text="Null if offered to all.")
    active = Typed(bool)
    draft = Typed(bool, help_text="Made on the site, and not yet published.")
    source = Typed(str, "credit")  # type: ignore[assignment]
    size = Typed(int)


class ShareSerializer(Shape):
    """One value of a trait: its share of the personas, and of the source's population."""

    value = Typed(str)
    own = Typed(float, help_text="In per cent of the personas, by weight.")
    source = Typed(float | None)  # type: ignore[assignment]


class TraitSerializer(Shape):
    """How one trait is spread among the personas."""

    name = Typed(str)
    lacking = Typed(int, help_text="Personas with no value for it.")
    shares = ShareSerializer(many=True)


class MakeupSerializer(Shape):
    """A pool compared with its source, and what it lacks."""

    effective_size = Typed(int)
    gaps = Typed(list[str])
    traits = TraitSerializer(many=True)


class SeatedSerializer(Shape):
    """A persona on a panel."""

    name = Typed(str)
    description = Typed(str)
    weight = Typed(float)
    attributes = Typed(dict[str, str])


class PersonaSerializer(SeatedSerializer):
    """A persona in a pool."""

    id = Typed(int)


class ImportedSerializer(Shape):
    """What an import did or, in a preview, would do."""

    pool = Typed(int | None, help_text="Null for the preview of a new one.")
    size = Typed(int)
    effect = Typed(str)
    notes = Typed(list[str], help_text="What was left out, or taken to be so.")
    gaps = Typed(list[str])


def _import_body(name: str, /, **more: Any) -> type[Shape]:
    preview = serializers.BooleanField(default=False, help_text="Says what it would do, and stores nothing.")
    return body(name, PoolImportForm, tables=files(), preview=preview, **more)


NewPool = _import_body(
    "NewPool",
    add=None,
    name=serializers.CharField(),
    workspace=serializers.SlugField(required=False, help_text="A site admin may leave it out, for all."),
)
FileKind = body("Ending", kind=serializers.ChoiceField(["csv", "xlsx"], default="csv"))


class PoolViewSet(Listed[Pool]):
    """The personas that can deliberate."""

    queryset = Pool.objects.none()
    serializer_class = PoolSerializer
    lookup_url_kwarg = "pool_id"
    lookup_value_converter = "int"
    filterset_class = filters.by(
        workspace=filters.text("workspace__slug"),
        slug=filters.text("slug"),
        active=filters.yes_no("active"),
        q=filters.words("name"),
    )

    def visible(self) -> QuerySet[Pool]:
        pools = Pool.objects.filter(access.usable_by(self.actor)).select_related("workspace")
        return pools.annotate(size=Count("personas"))

    def authorise(self) -> None:
        if self.action in ("refill", "publish"):
            actions.require_curator(self.actor, self.row.workspace_id)
        else:
            actions.require_pool_maker(self.actor)

    @endpoint("post", ImportedSerializer, takes=NewPool, detail=False, path="import")
    def make(self) -> dict[str, Any]:
        """Makes a pool from a list, census files or a survey."""
        return self._fill(_by_slug(NewPoolForm(self.actor, self.given)).pool())

    @endpoint("post", ImportedSerializer, takes=_import_body("Refill"), path="import")
    def refill(self) -> dict[str, Any]:
        """Replaces its personas or, with `add`, adds to them."""
        return self._fill(self.row)

    @endpoint("post", PoolSerializer, takes=body("Copy", workspace=serializers.SlugField()), status=201)
    def copy(self) -> Pool:
        """Copies it to a workspace that you curate."""
        workspace = _by_slug(CopyForm(self.actor, self.given)).cleaned_data["workspace"]
        return self.visible().get(pk=actions.copy_pool(self.actor, self.row, workspace, draft=False).pk)

    @endpoint("post")
    def publish(self) -> None:
        """Offers a draft to analysts."""
        publishing.publish(self.actor, self.row)

    @endpoint("get", "*/*", takes=FileKind)
    def file(self) -> HttpResponse:
        """A spreadsheet, which imports again as the same personas."""
        return pool_file(self.row, self.row.members(), f"{self.row.slug}.{self.given['kind']}")

    @endpoint("get", MakeupSerializer)
    def makeup(self) -> Composition:
        """The pool beside its source, and what it lacks."""
        return Composition(self.row.members(), self.row.provenance)

    @endpoint("get", SeatedSerializer, takes=body("Panel", PanelForm), many=True)
    def panel(self) -> list[Member]:
        """Draws a balanced panel."""
        return valid(PanelForm(self.given)).seat(self.row.members())

    def _fill(self, pool: Pool) -> dict[str, Any]:
        given = valid(PoolImportForm(self.given)).cleaned_data
        tables = self.given["tables"]
        uploads.check_size(tables)
        read = [NamedBytes(cleaned(each.name), each.read()) for each in tables]
        planned = actions.plan_import(pool, read, ImportOptions.of(given), given["add"])
        if not self.given["preview"]:
            actions.fill_pool(self.actor, pool, planned)
        return {
            "pool": pool.pk,
            "size": len(planned.members),
            "effect": planned.effect,
            "notes": planned.imported.notes,
            "gaps": Composition(planned.members, planned.provenance).gaps,
        }


def _by_slug(form: F) -> F:
    """Validates a form whose workspace is given by its short name, where a page gives its id."""
    form.fields["workspace"].to_field_name = "slug"  # type: ignore[attr-defined]
    return valid(form)


class PersonaViewSet(Listed[Persona]):
    """A pool's personas."""

    queryset = Persona.objects.none()
    serializer_class = PersonaSerializer
    lookup_url_kwarg = "persona_id"
    lookup_value_converter = "int"
    filterset_class = filters.by(name=filters.words("name"), q=filters.words("description"))

    def visible(self) -> QuerySet[Persona]:
        return Pool.seen_by(self.actor, self.kwargs["pool_id"]).personas.all()
