from typing import Any

from allauth.mfa.models import Authenticator
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.db.models import QuerySet
from django.http import HttpRequest

from apps.accounts import audit, budgets
from apps.accounts.access import COMMAND_LINE, actor_of
from apps.accounts.actions import password_path
from apps.accounts.admin_site import RuledAdmin, site
from apps.accounts.models import ApiToken, AuditEntry, Membership, User, Workspace


class MembershipInline(admin.StackedInline[Membership, Any]):
    """Stacked, since a tabular inline's fields have no labels for a screen reader."""

    model = Membership
    fields = [("user", "workspace", "role")]
    extra = 0


class TokenInline(admin.StackedInline[ApiToken, User]):
    model = ApiToken
    fields = [("name", "created", "used")]
    readonly_fields = ["name", "created", "used"]
    max_num = 0


@admin.register(Workspace, site=site)
class WorkspaceAdmin(RuledAdmin):
    list_display = ["name", "slug", "budget", "spent", "keep_days"]
    prepopulated_fields = {"slug": ["name"]}
    inlines = [MembershipInline]

    @admin.display(description="spent this month")
    def spent(self, workspace: Workspace) -> str:
        return f"${budgets.spent_by(workspace):,.2f}"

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
    actions = ["password_link", "remove_second_factor"]

    @admin.action(description="Make a link for choosing a new password")
    def password_link(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset.exclude(username=COMMAND_LINE):
            audit.record(actor_of(request), "make password link", user, None)
            link = request.build_absolute_uri(password_path(user))
            self.message_user(request, f"Give {user} this link, which works once, for three days: {link}")

    @admin.action(description="Turn off two-factor sign-in, for a lost phone")
    def remove_second_factor(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        for user in queryset:
            audit.record(actor_of(request), "remove second factor", user, None)
            Authenticator.objects.filter(user=user).delete()
            self.message_user(request, f"{user} now signs in with no second factor.")

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # Deactivated instead, so that the record of who did what stays whole.
        return False


@admin.register(AuditEntry, site=site)
class AuditAdmin(RuledAdmin):
    list_display = ["at", "actor", "action", "subject", "workspace", "detail"]
    list_filter = ["at", "action", "workspace"]
    list_select_related = ["actor", "workspace"]
    search_fields = ["subject", "actor__username"]
    search_help_text = "A person's username, or the id in a bill's or a run's address."
    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
