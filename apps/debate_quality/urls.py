from django.urls import path

from apps.debate_quality import views

urlpatterns = [
    path("w/<slug:slug>/compare/", views.compare, name="compare"),
    path("w/<slug:slug>/transcripts/new/", views.new_transcript, name="transcript-new"),
    path("w/<slug:slug>/measure-again/", views.measure_again, name="measure-again"),
    path("transcripts/<uuid:transcript_id>/delete/", views.delete_transcript, name="transcript-delete"),
]
