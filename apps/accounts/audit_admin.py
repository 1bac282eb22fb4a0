"""The audit log's pages in the admin."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join

from apps.accounts import audit_words
from apps.accounts.admin_site import AuditedModelAdmin
from apps.accounts.models import AuditEntry

LONGEST_UNFOLDED = 400  # characters of detail, past which the list folds it away


class AuditEntryAdmin(AuditedModelAdmin):
    """The audit log as a read-only list of sentences, for site admins to search."""

    list_display = ["when", "what_happened", "workspace"]
    list_filter = ["at", "workspace", "action"]
    list_select_related = ["actor", "person", "workspace"]
    fields = readonly_fields = ("when", "what_happened", "workspace", "subject")
    search_fields = [
        "actor__username",
        "actor__first_name",
        "actor__last_name",
        "person__username",
        "person__first_name",
        "person__last_name",
        "action",
        "subject",
        "name",
        "detail",
    ]
    search_help_text = (
        "A person's name, for what they did and what was done to them. "
        "Or the name of a pool or a profile, or the id in a bill's or a run's address."
    )
    show_full_result_count = False

    @admin.display(description="time (UTC)", ordering="at")
    def when(self, entry: AuditEntry) -> str:
        return f"{entry.at.day} {entry.at:%b %Y, %H:%M:%S}"

    def what_happened(self, entry: AuditEntry) -> str:
        sentence = audit_words.sentence(entry)
        details = audit_words.detail_lines(entry)
        if not details:
            return f"{sentence}."
        lines = format_html_join("", '<div class="change">{}</div>', ((line,) for line in details))
        if len(entry.detail) > LONGEST_UNFOLDED:
            return format_html("<details><summary>{}</summary>{}</details>", sentence, lines)
        return format_html("{}: {}", sentence, lines)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, {"title": "Audit log"})

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
