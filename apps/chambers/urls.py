from django.urls import path

from apps.chambers import views

urlpatterns = [
    path("chambers/import/", views.upload, name="chamber-import"),
    path("chambers/<int:chamber_id>/", views.show, name="chamber-page"),
    path("chambers/<int:chamber_id>/publish/", views.publish, name="chamber-publish"),
]
