from django.urls import path

from apps.bills import views

urlpatterns = [
    path("w/<slug:slug>/upload/", views.upload, name="upload"),
    path("w/<slug:slug>/type/", views.type_in, name="type"),
    path("w/<slug:slug>/sample/", views.add_sample, name="sample"),
    path("bills/<uuid:bill_id>/progress/", views.reading_progress, name="reading-progress"),
    path("bills/<uuid:bill_id>/access/", views.who_sees, name="bill-access"),
    path("prints/<uuid:print_id>/file", views.original, name="print-file"),
    path("prints/<uuid:print_id>/<str:key>/", views.section, name="section"),
]
