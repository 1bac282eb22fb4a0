from django.urls import path

from apps.pool_building import views

urlpatterns = [
    path("personas/<int:persona_id>/audition/", views.new_audition, name="audition-new"),
    path("auditions/<uuid:audition_id>/", views.audition, name="audition"),
    path("pools/<int:pool_id>/stakeholders/", views.new_casting, name="casting-new"),
    path("stakeholders/<uuid:casting_id>/", views.casting, name="casting"),
]
