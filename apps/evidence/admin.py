from django.contrib import admin

from apps.accounts.admin_site import CuratedAdmin, site
from apps.evidence.interface import KINDS
from apps.evidence.models import Standard

CORROBORATION = "Within a run: another publisher gives the same sum or percentage, in like words."


@admin.register(Standard, site=site)
class StandardAdmin(CuratedAdmin):
    """The admin page where curators set the points that make up a credibility score."""

    list_display = ["name", "audience", "active"]
    fieldsets = [
        (
            None,
            {
                "fields": ["name", "slug", "workspace", "active"],
                "description": "A workspace uses its own newest standard, or else the site's. "
                "A source's points add up to a score from 0 to 100.",
            },
        ),
        ("Points for the kind of publisher", {"fields": list(KINDS)}),
        ("Points for the date", {"fields": ["recent_years", "recent", "old_years", "old", "undated"]}),
        (
            "Points for corroboration",
            {"fields": ["corroboration", "most_corroboration"], "description": CORROBORATION},
        ),
        ("Web domains, by kind", {"fields": [f"{kind}_domains" for kind in KINDS if kind != "unknown"]}),
    ]
