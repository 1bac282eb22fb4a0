"""The admin, which answers to the permission layer and not to Django's own staff flags."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.decorators import method_decorator

from apps.accounts import access, audit, changes
from apps.accounts.access import Ability, actor_of
from apps.accounts.models import User, Workspace


class PortalAdminSite(admin.AdminSite):
    """Plenum's admin site, open to curators, owners and site admins through the usual sign-in."""

    site_header = site_title = "Plenum admin"
    index_title = "Pools, procedures and models"

    def has_permission(self, request: HttpRequest) -> bool:
        return isinstance(request.user, User) and access.may_use_admin(request.user)

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        if not request.user.is_authenticated:
            return redirect_to_login(request.GET.get("next") or reverse("admin:index"))
        if not self.has_permission(request):
            raise PermissionDenied("The admin is for curators, owners and site admins.")
        return redirect("admin:index")

    def password_change(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        """Django's own page would neither log the change nor revoke tokens."""
        return redirect("account_change_password")


site = PortalAdminSite(name="admin")


class AuditedModelAdmin(admin.ModelAdmin[Any]):
    """The base of every model admin. It writes each change to the audit log.

    Django's five permission questions come down to `may_open` and `may_edit`: by default, site admins only.
    """

    def may_open(self, user: User) -> bool:
        return user.is_superuser

    def may_edit(self, user: User, obj: Any) -> bool:
        return user.is_superuser

    def has_module_permission(self, request: HttpRequest) -> bool:
        return isinstance(request.user, User) and self.may_open(request.user)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_module_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_module_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_module_permission(request) and (obj is None or self.may_edit(actor_of(request), obj))

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_change_permission(request, obj)

    def workspace_of(self, obj: Any) -> int | None:
        """The workspace under which the audit log files a change to this row."""
        return getattr(obj, "workspace_id", None)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        detail = changes.in_form(form, new=not change)
        if detail or not change:
            verb = "change" if change else "add"
            audit.record(actor_of(request), verb, obj, self.workspace_of(obj), detail)

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        actor = actor_of(request)
        removed = formset.deleted_forms
        for each in formset.initial_forms:
            if each in removed and each.instance.pk:  # first, while it still has its id
                self.record_inline(actor, form.instance, each, "remove")
        super().save_formset(request, form, formset, change)
        for each in formset.forms:
            if each.has_changed() and each not in removed:
                verb = "change" if each in formset.initial_forms else "add"
                self.record_inline(actor, form.instance, each, verb)

    def record_inline(self, actor: User, parent: Any, form: Any, verb: str) -> None:
        """A row that is edited on its parent's page is logged as a change to the parent."""
        row = f"{form.instance._meta.verbose_name} “{form.instance}”"
        lines = {"add": [f"{row} added"], "change": [], "remove": [f"{row} removed"]}[verb]
        if verb != "remove":
            lines += [f"{row}: {line}" for line in changes.in_form(form, new=verb == "add").splitlines()]
        if lines:
            audit.record(actor, "change", parent, self.workspace_of(parent), "\n".join(lines))

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        audit.record(actor_of(request), "delete", obj, self.workspace_of(obj))
        super().delete_model(request, obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        for obj in queryset:
            self.delete_model(request, obj)


def curated_by(request: HttpRequest, through: str = "") -> Q:
    """Site-wide rows, and those of the workspaces the user curates."""
    own = access.curated_workspaces(actor_of(request))
    return Q(**{f"{through}workspace": None}) | Q(**{f"{through}workspace__in": own})


class CuratedAdmin(AuditedModelAdmin):
    """The admin of a `Curated` model. Curators edit their own rows, and read or copy site-wide ones."""

    actions = ["copy"]
    search_fields = ["name", "slug"]

    def may_open(self, user: User) -> bool:
        return access.may_use_admin(user)

    def may_edit(self, user: User, obj: Any) -> bool:
        return access.may_curate(user, obj.workspace_id)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # A shipped one would be loaded again at the next start, so it is retired instead.
        return super().has_delete_permission(request, obj) and not (obj and obj.shipped)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).filter(curated_by(request)).select_related("workspace")

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        fixed = ["slug", "workspace"] if obj and obj.shipped else []
        return [*super().get_readonly_fields(request, obj), *fixed]

    def get_prepopulated_fields(self, request: HttpRequest, obj: Any = None) -> dict[str, Any]:
        return {} if obj else {"slug": ["name"]}

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "workspace":
            user = actor_of(request)
            kwargs["queryset"] = access.curated_workspaces(user)
            kwargs["required"] = not user.is_superuser
            kwargs["empty_label"] = "Every workspace" if user.is_superuser else None
        return super().formfield_for_foreignkey(db_field, request, **kwargs)

    @admin.display(description="offered to", ordering="workspace")
    def audience(self, obj: Any) -> str:
        return str(obj.workspace or "Every workspace")

    def copy_of(self, original: Any, workspace: Workspace) -> Any:
        return original.copy_to(workspace)

    @admin.action(description="Copy to my workspace, to edit")
    def copy(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        user = actor_of(request)
        fallback = access.workspaces(user, Ability.CURATE).first()
        for original in queryset:
            if workspace := original.workspace or fallback:
                copy = self.copy_of(original, workspace)
                audit.record(user, "add", copy, workspace.pk, f"a copy of “{original}”")
                self.message_user(request, f"Made “{copy}” in {workspace}.")
            else:
                self.message_user(request, "You curate no workspace to copy it to.", messages.ERROR)
