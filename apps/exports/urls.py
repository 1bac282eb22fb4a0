from django.urls import path

from apps.exports import views

urlpatterns = [
    path("runs/<uuid:run_id>/report.pdf", views.report, name="report"),
    path("runs/<uuid:run_id>/exports/", views.exports, name="run-exports"),
    path("packages/<uuid:package_id>/exports/", views.exports, name="package-exports"),
    path("prints/<uuid:print_id>/law/exports/", views.of_print, name="print-exports"),
    path("runs/<uuid:run_id>/memo/", views.cover, name="run-cover"),
    path("packages/<uuid:package_id>/memo/", views.cover, name="package-cover"),
    path("exports/<uuid:export_id>/", views.download, name="export"),
    path("r/<slug:reference>/<int:number>", views.source, name="source"),
]
