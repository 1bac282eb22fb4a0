from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from apps.accounts import access
from apps.accounts.access import actor_of
from apps.accounts.admin_site import AuditedModelAdmin, site
from apps.accuracy.actions import delete_benchmark
from apps.accuracy.models import Benchmark


@admin.register(Benchmark, site=site)
class BenchmarkAdmin(AuditedModelAdmin):
    """Renames and deletes benchmarks. They are imported on the accuracy page."""

    list_display = ["name", "slug", "summary"]
    fields = ["name", "slug", "source", "summary"]
    readonly_fields = ["summary"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).defer("stored")

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        access.require_site_admin(actor_of(request))
        return redirect("accuracy")

    def delete_model(self, request: HttpRequest, obj: Benchmark) -> None:
        delete_benchmark(actor_of(request), obj)
