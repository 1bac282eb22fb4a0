from django.urls import path

from apps.bills import check_views, correction_views, print_views, reprint_views, views

urlpatterns = [
    path("w/<slug:slug>/upload/", views.upload, name="upload"),
    path("w/<slug:slug>/type/", views.type_in, name="type"),
    path("w/<slug:slug>/sample/", views.add_sample, name="sample"),
    path("bills/<uuid:bill_id>/progress/", views.reading_progress, name="reading-progress"),
    path("bills/<uuid:bill_id>/read/", reprint_views.read_again, name="read-again"),
    path("bills/<uuid:bill_id>/reprint/", reprint_views.reprint, name="reprint"),
    path("bills/<uuid:bill_id>/access/", views.who_sees, name="bill-access"),
    path("bills/<uuid:bill_id>/rename/", views.rename, name="bill-rename"),
    path("bills/<uuid:bill_id>/identity/", views.identity, name="bill-identity"),
    path("prints/<uuid:print_id>/file", print_views.original, name="print-file"),
    path("prints/<uuid:print_id>/confirm/", reprint_views.confirm, name="print-confirm"),
    path("prints/<uuid:print_id>/discard/", reprint_views.discard, name="print-discard"),
    path("prints/<uuid:print_id>/withdraw/", reprint_views.withdraw, name="print-withdraw"),
    path("prints/<uuid:print_id>/check/", check_views.check, name="check-reading"),
    path("prints/<uuid:print_id>/settle/", check_views.settle, name="print-settle"),
    path("prints/<uuid:print_id>/rival/", check_views.choose_rival, name="print-rival"),
    path("prints/<uuid:print_id>/undo/", check_views.undo, name="print-undo"),
    path("prints/<uuid:print_id>/search/", print_views.search, name="search"),
    path("prints/<uuid:print_id>/terms/", print_views.terms, name="terms"),
    path("prints/<uuid:print_id>/<str:key>/", print_views.section, name="section"),
    path("prints/<uuid:print_id>/<str:key>/correct/", correction_views.correct, name="correct"),
    path("prints/<uuid:print_id>/<str:key>/<int:page>.png", print_views.picture, name="page-picture"),
]
