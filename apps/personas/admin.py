from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from apps.accounts import access
from apps.accounts.access import actor_of
from apps.accounts.admin_site import AuditedModelAdmin, curated_by, site
from apps.accounts.form_words import range_messages
from apps.accounts.models import User
from apps.accounts.named_admin import NamedAdmin
from apps.personas.actions import mark_edited
from apps.personas.limits import HEAVIEST, LIGHTEST, LONGEST_TRAIT, MOST_TRAITS
from apps.personas.models import Persona, Pool
from apps.personas.persona import OWN_COLUMNS


@admin.register(Pool, site=site)
class PoolAdmin(NamedAdmin):
    """Pools with their statement of source, and links to their personas, for curators."""

    list_display = ["name", "slug", "audience", "people", "page", "standing"]
    readonly_fields = ["reported", "people"]
    parts = "personas"

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        about = ["name", "slug", "workspace", "description", "place", "source", "reported"]
        return [*about, self.standing_field(obj), "people"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        pools: QuerySet[Any] = super().get_queryset(request).annotate(size=Count("personas"))
        return pools.order_by("pk")

    @admin.display(description="as reports state it")
    def reported(self, pool: Pool) -> str:
        return pool.credit

    @admin.display(description="page")
    def page(self, pool: Pool) -> str:
        return format_html('<a href="{}">Make-up, gaps and export</a>', pool.get_absolute_url())

    @admin.display(description="personas")
    def people(self, pool: Any) -> str:
        if pool.pk is None:
            return "Save the pool, then add its personas."
        url = reverse("admin:personas_persona_changelist", query={"pool__id__exact": pool.pk})
        return format_html('<a href="{}">{} personas: see or add</a>', url, pool.size)


class TraitsField(forms.CharField):
    """A mapping, edited as lines of “trait: value”."""

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(f"{k}: {v}" for k, v in value.items()) if isinstance(value, dict) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return (self.prepare_value(initial) or "").splitlines() != (data or "").splitlines()

    def clean(self, value: Any) -> dict[str, str]:
        traits: dict[str, str] = {}
        for number, line in enumerate(super().clean(value).splitlines(), 1):
            trait, _, trait_value = (part.strip() for part in line.partition(":"))
            if line.strip() and not (trait and trait_value):
                raise forms.ValidationError(f"Line {number} should read like “housing: renter”.")
            if trait.lower() in OWN_COLUMNS or max(len(trait), len(trait_value)) > LONGEST_TRAIT:
                barred = f"be over {LONGEST_TRAIT} characters, or be called {' or '.join(OWN_COLUMNS)}"
                raise forms.ValidationError(f"Line {number}: a trait cannot {barred}.")
            if trait.lower() in traits:
                raise forms.ValidationError(f"Line {number} gives “{trait}” a second time.")
            if trait:
                traits[trait.lower()] = trait_value
        return traits


class PersonaForm(forms.ModelForm[Persona]):
    """A persona in the admin, with its traits as lines of text."""

    attributes = TraitsField(
        label="Traits",
        required=False,
        max_length=2 * MOST_TRAITS * LONGEST_TRAIT,
        widget=forms.Textarea(attrs={"rows": 5}),
        help_text="One to a line, such as “housing: renter”. They sort personas into groups; "
        "the model is shown only the description.",
    )

    class Meta:
        error_messages = {"weight": range_messages(LIGHTEST, HEAVIEST)}


@admin.register(Persona, site=site)
class PersonaAdmin(AuditedModelAdmin):
    """The personas of the pools that a curator can see. Any change marks the pool as edited."""

    form = PersonaForm
    fields = ["pool", "name", "description", "weight", "attributes"]
    list_display = ["name", "description", "weight", "pool", "audition"]
    list_filter = [("pool", admin.RelatedOnlyFieldListFilter)]
    list_select_related = ["pool"]
    search_fields = ["name", "description"]
    ordering = ["pk"]

    def may_open(self, user: User) -> bool:
        return access.may_use_admin(user)

    def may_edit(self, user: User, obj: Any) -> bool:
        return access.may_curate(user, obj.pool.workspace_id)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).filter(curated_by(request, "pool__"))

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        editable = self.has_change_permission(request, obj)
        return self.fields if editable else ["pool", "name", "description", "weight", "traits"]

    def workspace_of(self, obj: Persona) -> int | None:
        return obj.pool.workspace_id

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if form.has_changed():
            earlier_pool = form.initial["pool"] if change else obj.pool_id  # it may have been moved
            mark_edited(obj.pool_id, earlier_pool)

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        mark_edited(obj.pool_id)
        super().delete_model(request, obj)

    def audition(self, persona: Persona) -> str:
        return format_html('<a href="{}">Audition</a>', reverse("audition-new", args=[persona.pk]))

    def traits(self, persona: Persona) -> str:
        return str(TraitsField().prepare_value(persona.attributes))

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        user = actor_of(request)
        own = Pool.objects.filter(workspace__in=access.curated_workspaces(user))
        kwargs["queryset"] = Pool.objects.all() if user.is_superuser else own
        return super().formfield_for_foreignkey(db_field, request, **kwargs)
