"""Users and workspaces in the admin."""

from typing import Any

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django import forms
from django.contrib import admin, messages
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import AdminPasswordChangeForm
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from apps.accounts import audit, budgets, members, revoking
from apps.accounts.access import COMMAND_LINE, actor_of
from apps.accounts.actions import password_path
from apps.accounts.admin_site import AuditedModelAdmin, site
from apps.accounts.audit_admin import AuditEntryAdmin
from apps.accounts.last_admin import WhoIsInCharge, keeping_someone_in_charge
from apps.accounts.locking import lock_people
from apps.accounts.models import ApiToken, AuditEntry, Membership, User, Workspace

site.register(AuditEntry, AuditEntryAdmin)


class MembershipForm(forms.ModelForm[Membership]):
    """A membership, of which only the role can change. To move someone, remove one and add another."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            for name in self.fields.keys() & {"user", "workspace"}:
                self.fields[name].disabled = True


class MembershipInline(admin.StackedInline[Membership, Any]):
    """Memberships on a user's or a workspace's page. Tabular inlines have no screen-reader labels."""

    model = Membership
    form = MembershipForm
    fields = [("user", "workspace", "role")]
    extra = 0


class TokenInline(admin.StackedInline[ApiToken, User]):
    """A user's API tokens, which an admin can revoke but not make."""

    model = ApiToken
    fields = [("name", "created", "used")]
    readonly_fields = ["name", "created", "used"]
    max_num = 0


class PeopleAdmin(AuditedModelAdmin):
    """The base for users and workspaces. It refuses a save that leaves no site admin or no owner."""

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method != "POST":
            return super().changeform_view(request, *args, **kwargs)
        try:
            with transaction.atomic():
                lock_people()
                return super().changeform_view(request, *args, **kwargs)
        except ValidationError as refusal:
            # Nothing was saved. The second pass draws the form as it was typed, under the refusal.
            vars(request)["refusal"] = refusal
            return super().changeform_view(request, *args, **kwargs)

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change=change, **kwargs)
        if not (refusal := vars(request).get("refusal")):
            return form

        def clean(_: object) -> None:
            raise refusal

        return type(form.__name__, (form,), {"clean": clean})

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        form.in_charge = WhoIsInCharge()
        super().save_model(request, obj, form, change)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        form.in_charge.check()

    def record_inline(self, actor: User, parent: Any, form: Any, verb: str) -> None:
        row = form.instance
        if isinstance(row, ApiToken):
            audit.record(actor, "revoke token", row, None)
        else:
            before = None if verb == "add" else form.initial["role"]
            members.record_role(actor, row, before, None if verb == "remove" else row.role)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # A user is deactivated instead, so that the record of who did what stays whole. And the page that
        # confirms deleting a workspace would list its bills to an admin who may not see them.
        return False


@admin.register(Workspace, site=site)
class WorkspaceAdmin(PeopleAdmin):
    """Workspaces with their members, budget and retention, for site admins."""

    list_display = ["name", "slug", "budget", "spent", "keep_days"]
    prepopulated_fields = {"slug": ["name"]}
    inlines = [MembershipInline]

    def workspace_of(self, obj: Workspace) -> int:
        return obj.pk

    @admin.display(description="spent this month")
    def spent(self, workspace: Workspace) -> str:
        return f"${budgets.spent_by(workspace):,.2f}"


class PasswordForm(AdminPasswordChangeForm):  # type: ignore[type-arg]
    """Django's form for setting a user's password, refusing to lock out the last admin."""

    def save(self, commit: bool = True) -> Any:
        with keeping_someone_in_charge():  # it can also turn a password off
            return super().save(commit)


@admin.register(User, site=site)
class SiteUserAdmin(PeopleAdmin, UserAdmin):  # type: ignore[type-arg]
    """Users with their memberships and tokens, and the ways to help one who cannot sign in."""

    list_display = ["username", "email", "is_active", "is_superuser"]
    list_filter = ["is_active", "is_superuser"]
    fieldsets = [
        (None, {"fields": ["username", "password", "first_name", "last_name", "email"]}),
        ("Standing", {"fields": ["is_active", "is_superuser"]}),
    ]
    inlines = [MembershipInline, TokenInline]
    actions = ["password_link", "remove_second_factor"]
    change_password_form = PasswordForm

    def may_edit(self, user: User, obj: User) -> bool:
        # Commands act as this user with a site admin's rights, so nobody may come to sign in as it.
        return user.is_superuser and obj.username != COMMAND_LINE

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        user = form.instance
        if "email" in form.changed_data:
            # allauth has its own list. A link that confirms an address on it could make that the main one.
            EmailAddress.objects.filter(user=user).exclude(email=user.email.lower(), primary=True).delete()
        if "is_active" in form.changed_data and not user.is_active:
            # Or they would work again if the account were ever brought back.
            revoking.revoke_tokens(actor_of(request), user, "the account was deactivated", request)
            revoking.end_sessions(user, request)

    def user_change_password(self, request: HttpRequest, id: str, form_url: str = "") -> HttpResponse:
        if request.method != "POST":
            return super().user_change_password(request, id, form_url)
        try:
            with transaction.atomic():
                lock_people()
                response = super().user_change_password(request, id, form_url)
                saved = response.status_code == 302 and response["Location"] != request.get_full_path()
                if saved:
                    self._password_saved(request, User.objects.get(pk=id))
                return response
        except ValidationError as refusal:
            self.message_user(request, " ".join(refusal.messages), messages.ERROR)
            return redirect(request.get_full_path())

    def _password_saved(self, request: HttpRequest, user: User) -> None:
        actor = actor_of(request)
        audit.record(actor, "set password" if user.has_usable_password() else "remove password", user, None)
        revoking.revoke_tokens(actor, user, revoking.NEW_PASSWORD, request)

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
            revoking.end_sessions(user, request)  # the phone may hold one
            self.message_user(request, f"{user} now signs in with no second factor.")
