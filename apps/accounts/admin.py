from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.http import HttpRequest

from apps.accounts.admin_site import RuledAdmin, site
from apps.accounts.models import ApiToken, Membership, User, Workspace


class MembershipInline(admin.TabularInline[Membership, Any]):
    model = Membership
    extra = 1


class TokenInline(admin.TabularInline[ApiToken, User]):
    model = ApiToken
    fields = ["created"]
    readonly_fields = ["created"]
    max_num = 0


@admin.register(Workspace, site=site)
class WorkspaceAdmin(RuledAdmin):
    list_display = ["name", "slug"]
    prepopulated_fields = {"slug": ["name"]}
    inlines = [MembershipInline]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # The confirmation page would list its bills to an admin who may not see them.
        return False


@admin.register(User, site=site)
class SiteUserAdmin(RuledAdmin, UserAdmin):  # type: ignore[type-arg]
    list_display = ["username", "email", "is_active", "is_superuser"]
    list_filter = ["is_active", "is_superuser"]
    fieldsets = [
        (None, {"fields": ["username", "password", "first_name", "last_name", "email"]}),
        ("Standing", {"fields": ["is_active", "is_superuser"]}),
    ]
    inlines = [MembershipInline, TokenInline]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # Deactivated instead, so that the record of who did what stays whole.
        return False
