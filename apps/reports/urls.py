from django.urls import path

from apps.reports import views

urlpatterns = [path("runs/<uuid:run_id>/report.pdf", views.download, name="report")]
