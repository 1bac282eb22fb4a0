from django.urls import path

from apps.trace import note_views, views

urlpatterns = [
    path("jobs/<uuid:job_id>/calls/", views.calls, name="calls"),
    path("jobs/<uuid:job_id>/calls/<path:call_key>", views.call, name="call"),
    path("jobs/<uuid:job_id>/notes/", note_views.notes, name="notes"),
    path("runs/<uuid:run_id>/notes/<int:seq>/correct/", note_views.correct, name="note-correct"),
]
