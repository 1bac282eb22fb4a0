from django.urls import path

from apps.experiments import views
from apps.runs.actions import CONTROLS

urlpatterns = [
    path("bills/<uuid:bill_id>/ensemble/", views.review, name="ensemble-review"),
    path("ensembles/<uuid:ensemble_id>/", views.watch, name="ensemble"),
    *(
        path(f"ensembles/<uuid:ensemble_id>/{verb}/", views.control, {"verb": verb}, name=f"ensemble-{verb}")
        for verb in CONTROLS
    ),
]
