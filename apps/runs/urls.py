from django.urls import path

from apps.runs import start_views, views

urlpatterns = [
    path("bills/<uuid:bill_id>/start/", start_views.review, name="review"),
    path("bills/<uuid:bill_id>/goal/", start_views.state_goal, name="goal"),
    path("bills/<uuid:bill_id>/rooms/<uuid:preview_id>/", start_views.room_preview, name="room-preview"),
    path(
        "bills/<uuid:bill_id>/rooms/<uuid:preview_id>/progress/",
        start_views.room_progress,
        name="room-progress",
    ),
    path("runs/<uuid:run_id>/", views.watch, name="run"),
    path("runs/<uuid:run_id>/parts/<str:part>/", views.watch, name="run-part"),
    path("runs/<uuid:run_id>/adjust/", views.adjust, name="adjust"),
    path("runs/<uuid:run_id>/answer/", views.answer, name="answer"),
    path("runs/<uuid:run_id>/continue/", views.continue_as_fork, name="continue"),
    path("runs/<uuid:run_id>/fork/", views.adjust, {"fork": True}, name="fork"),
]
