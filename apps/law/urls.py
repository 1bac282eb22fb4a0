from django.urls import path

from apps.law import views

urlpatterns = [
    path("w/<slug:slug>/law/", views.laws, name="laws"),
    path("laws/<uuid:law_id>/remove/", views.remove, name="law-remove"),
    path("prints/<uuid:print_id>/law/", views.of_print, name="print-law"),
    path("prints/<uuid:print_id>/<str:key>/law/", views.of_section, {"view": "current"}, name="section-law"),
    path(
        "prints/<uuid:print_id>/<str:key>/changes/",
        views.of_section,
        {"view": "changed"},
        name="section-changes",
    ),
]
