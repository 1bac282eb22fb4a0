from django.urls import path

from apps.bills import print_views, views

urlpatterns = [
    path("w/<slug:slug>/upload/", views.upload, name="upload"),
    path("w/<slug:slug>/type/", views.type_in, name="type"),
    path("w/<slug:slug>/sample/", views.add_sample, name="sample"),
    path("bills/<uuid:bill_id>/progress/", views.reading_progress, name="reading-progress"),
    path("bills/<uuid:bill_id>/read/", views.read_again, name="read-again"),
    path("bills/<uuid:bill_id>/reprint/", views.reprint, name="reprint"),
    path("bills/<uuid:bill_id>/access/", views.who_sees, name="bill-access"),
    path("prints/<uuid:print_id>/file", print_views.original, name="print-file"),
    path("prints/<uuid:print_id>/search/", print_views.search, name="search"),
    path("prints/<uuid:print_id>/terms/", print_views.terms, name="terms"),
    path("prints/<uuid:print_id>/<str:key>/", print_views.section, name="section"),
    path("prints/<uuid:print_id>/<str:key>/<int:page>.png", print_views.picture, name="page-picture"),
]
