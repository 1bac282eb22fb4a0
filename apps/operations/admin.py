from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from apps.accounts.admin_site import AuditedModelAdmin, site
from apps.accounts.models import User
from apps.operations.health import state_of_queues, troubles
from apps.operations.models import SILENCE, Process


@admin.register(Process, site=site)
class ProcessAdmin(AuditedModelAdmin):
    """The read-only admin page of processes, with what waits in each queue."""

    list_display = ["role", "host", "answering", "started", "seen", "restarts"]
    list_display_links = actions = None

    def may_edit(self, user: User, obj: Any) -> bool:
        return False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        context = {"title": "Workers and queues", "queues": state_of_queues(), "troubles": troubles()}
        return super().changelist_view(request, context)

    @admin.display(boolean=True)
    def answering(self, process: Process) -> bool:
        return process.seen > timezone.now() - SILENCE
