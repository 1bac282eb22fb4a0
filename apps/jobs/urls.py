from django.urls import path

from apps.jobs import views
from apps.jobs.controls import VERBS

urlpatterns = [
    path(f"jobs/<uuid:job_id>/{verb}/", views.control, {"verb": verb}, name=f"job-{verb}") for verb in VERBS
]
