from django.urls import path

from apps.experiments import views
from apps.experiments.ab import views as ab
from apps.journal.actions import CONTROLS

urlpatterns = [
    path("bills/<uuid:bill_id>/ensemble/", views.review, name="ensemble-review"),
    path("ensembles/<uuid:ensemble_id>/", views.watch, name="ensemble"),
    path("w/<slug:slug>/experiments/", ab.experiments, name="experiments"),
    path("w/<slug:slug>/experiments/new/", ab.new, name="experiment-new"),
    path("experiments/<uuid:experiment_id>/", ab.watch, name="experiment"),
    *(
        path(
            f"experiments/<uuid:experiment_id>/results.{kind}",
            ab.export,
            {"kind": kind},
            name=f"experiment-{kind}",
        )
        for kind in ("pdf", "csv")
    ),
    *(
        path(
            f"experiments/<uuid:experiment_id>/{verb}/", ab.control, {"verb": verb}, name=f"experiment-{verb}"
        )
        for verb in (*CONTROLS, "rerun", "cap")
    ),
    *(
        path(f"ensembles/<uuid:ensemble_id>/{verb}/", views.control, {"verb": verb}, name=f"ensemble-{verb}")
        for verb in CONTROLS
    ),
]
