from typing import Any

from django.urls import include, path, re_path

from apps.accounts.admin_site import site
from apps.accounts.sockets import NoSuchSocket
from apps.render.views import chart
from apps.runs.socket import RunSocket
from portal.health import healthz

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("charts/<str:signed>.svg", chart, name="chart"),
    path("admin/", site.urls),
    path("api/", include("portal.api_urls")),
    path("", include("apps.accounts.urls")),
    path("", include("apps.law.urls")),  # before those of a print, whose last part is any section's key
    path("", include("apps.bills.urls")),
    path("", include("apps.personas.urls")),
    path("", include("apps.evidence.urls")),
    path("", include("apps.chambers.urls")),
    path("", include("apps.jobs.urls")),
    path("", include("apps.accuracy.urls")),
    path("", include("apps.letters.urls")),
    path("", include("apps.runs.urls")),
    path("", include("apps.pool_building.urls")),
    path("", include("apps.desk.urls")),
    path("", include("apps.markup.urls")),
    path("", include("apps.trace.urls")),
    path("", include("apps.exports.urls")),
    path("", include("apps.debate_quality.urls")),
    path("", include("apps.experiments.urls")),
    path("", include("apps.whip.urls")),
    path("", include("apps.deletion.urls")),
    path("", include("apps.overview.urls")),
]

handler400 = "portal.api_urls.bad_request"
handler500 = "portal.error_pages.server_error"

socket_patterns: list[Any] = [
    path("ws/runs/<uuid:run_id>/", RunSocket.as_asgi()),  # type: ignore[arg-type]
    re_path("", NoSuchSocket.as_asgi()),  # type: ignore[arg-type]
]
