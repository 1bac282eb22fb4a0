from typing import Any

from django import forms
from django.contrib import admin
from django.db import models
from django.http import HttpRequest

from apps.accounts.admin_site import site
from apps.accounts.named_admin import NamedAdmin
from apps.chambers.models import MOST_PARTIES, Chamber, Party, seating_problem
from apps.chambers.names import Named, NameIndex
from apps.chambers.snapshot import CHAIR, COALITION, MINISTER
from apps.evidence.interface import folded

SHORT_BOXES: dict[Any, Any] = {models.TextField: {"widget": forms.Textarea(attrs={"rows": 3, "cols": 80})}}


class PartyFormSet(forms.BaseInlineFormSet[Party, Chamber, Any]):
    """A chamber's parties, checked together for repeated names and for their seats."""

    def clean(self) -> None:
        super().clean()
        if any(self.errors):
            return
        kept = [
            form.cleaned_data for form in self.forms if form.cleaned_data and not form.cleaned_data["DELETE"]
        ]
        taken = {CHAIR, MINISTER, COALITION, folded(self.instance.minister_title)}
        real = self.instance.legislators.all() if self.instance.pk else ()
        people = NameIndex([Named(each.name) for each in real])
        for party in kept:
            if people.fitting(party["name"]):
                raise forms.ValidationError(f"“{party['name']}” is a member's name, and no person may speak.")
            names = [party["name"], *party["aliases"].split(";")]
            for name in {folded(each) for each in names} - {""}:
                if name in taken:
                    raise forms.ValidationError(f"The name “{name}” is given twice, or belongs to an office.")
                taken.add(name)
        if problem := seating_problem([party["seats"] for party in kept], self.instance.quorum):
            raise forms.ValidationError(problem)


class PartyInline(admin.StackedInline[Party, Chamber]):
    """The parties on a chamber's page. Whoever may edit the chamber may edit them."""

    model = Party
    formset = PartyFormSet
    extra = 0
    max_num = MOST_PARTIES
    fields = [
        ("name", "seats", "coalition"),
        ("votes", "place", "colour"),
        "outlook",
        "style",
        "positions",
        "aliases",
    ]
    formfield_overrides = SHORT_BOXES

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return site.get_model_admin(Chamber).has_change_permission(request, obj)

    has_add_permission = has_delete_permission = has_change_permission


@admin.register(Chamber, site=site)
class ChamberAdmin(NamedAdmin):
    """Chambers with their standing orders, offices and parties, for curators."""

    list_display = ["name", "slug", "audience", "standing"]
    inlines = [PartyInline]
    parts = "parties"
    formfield_overrides = SHORT_BOXES

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        about = ["name", "slug", "workspace", "description", "place", "source", "language"]
        rules = ["quorum", "second_vote", "interruptions", "interruptions_a_speech", "motions", "amendments"]
        return [
            (None, {"fields": [*about, "has_government", "other_votes", self.standing_field(obj)]}),
            ("Rules", {"fields": rules}),
            ("Roles", {"fields": ["situation", "chair", "minister_title", "minister"]}),
        ]

    def get_view_on_site_url(self, obj: Any = None) -> str | None:
        return obj.get_absolute_url() if obj else None
