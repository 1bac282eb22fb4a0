from typing import Any

from django.urls import include, path, re_path
from rest_framework.routers import SimpleRouter

from apps.accounts.admin_site import site
from apps.accounts.sockets import NoSuchSocket
from apps.bills.api import BillViewSet
from apps.experiments.api import EnsembleViewSet
from apps.render.views import chart
from apps.reports.api import ExportViewSet, ReportView
from apps.runs.api import RunViewSet
from apps.runs.socket import RunSocket
from portal.health import healthz

api = SimpleRouter(use_regex_path=False)
api.register("bills", BillViewSet, basename="api-bill")
api.register("runs", RunViewSet, basename="api-run")
api.register("exports", ExportViewSet, basename="api-export")
api.register("ensembles", EnsembleViewSet, basename="api-ensemble")

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("charts/<str:signed>.svg", chart, name="chart"),
    path("admin/", site.urls),
    path("api/v1/runs/<uuid:run_id>/report.pdf", ReportView.as_view(), name="api-report"),
    path("api/v1/", include(api.urls)),
    path("", include("apps.accounts.urls")),
    path("", include("apps.bills.urls")),
    path("", include("apps.personas.urls")),
    path("", include("apps.library.urls")),
    path("", include("apps.accuracy.urls")),
    path("", include("apps.runs.urls")),
    path("", include("apps.casting.urls")),
    path("", include("apps.review.urls")),
    path("", include("apps.trace.urls")),
    path("", include("apps.reports.urls")),
    path("", include("apps.measures.urls")),
    path("", include("apps.experiments.urls")),
    path("", include("apps.desk.urls")),
]

handler500 = "portal.troubles.server_error"

socket_patterns: list[Any] = [
    path("ws/runs/<uuid:run_id>/", RunSocket.as_asgi()),  # type: ignore[arg-type]
    re_path("", NoSuchSocket.as_asgi()),  # type: ignore[arg-type]
]
