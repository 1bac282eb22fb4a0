from django.urls import path

from apps.markup import filing_views, views

MARKUP = "bills/<uuid:bill_id>/markup/"

urlpatterns = [
    path(MARKUP, views.table, name="markup"),
    path(f"{MARKUP}take-in/", views.intake, name="markup-intake"),
    path(f"{MARKUP}test/", views.test_all, name="markup-test"),
    *(
        path(f"{MARKUP}book.{kind}", views.book, {"kind": kind}, name=f"markup-{kind}")
        for kind in ("pdf", "docx")
    ),
    path(f"{MARKUP}as-amended/", views.amended, name="markup-amended"),
    path(f"{MARKUP}as-amended.docx", views.amended_file, name="markup-amended-docx"),
    path(f"{MARKUP}<uuid:filing_id>/", filing_views.show, name="filing"),
    path(f"{MARKUP}<uuid:filing_id>/place/<str:key>/", filing_views.place, name="filing-place"),
    path("amendments/<uuid:item_id>/to-markup/", filing_views.file_our_own, name="item-to-markup"),
]
