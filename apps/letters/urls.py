from django.urls import include, path

from apps.letters import job_views, letter_views, views

of_a_bill = [
    path("", views.overview, name="letters"),
    path("add/", views.add, name="letters-add"),
    path("all/", views.listed, name="letter-list"),
    path("on/<str:key>/", views.on_a_section, name="letters-on"),
    path("to-check/", views.to_check, name="letters-to-check"),
    path("delete-spreadsheet/", views.delete_spreadsheet, name="letters-delete-spreadsheet"),
    path("read/", job_views.review, name="letters-read"),
    path("progress/", job_views.progress, name="letters-progress"),
    path("<uuid:letter_id>/", letter_views.letter, name="letter"),
    path("<uuid:letter_id>/file/", letter_views.original, name="letter-file"),
    path("<uuid:letter_id>/delete/", letter_views.delete, name="letter-delete"),
    path("<uuid:letter_id>/positions/new/", letter_views.position, name="position-new"),
    path("<uuid:letter_id>/positions/<int:position_id>/", letter_views.position, name="position-edit"),
]
urlpatterns = [path("bills/<uuid:bill_id>/letters/", include(of_a_bill))]
