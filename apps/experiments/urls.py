from types import ModuleType

from django.urls import URLPattern, path

from apps.experiments import views
from apps.experiments.ab import views as ab
from apps.experiments.downloads import MEDIA_TYPES
from apps.jobs.controls import VERBS


def group_routes(noun: str, own_views: ModuleType, verbs: tuple[str, ...]) -> list[URLPattern]:
    """The page, buttons and downloads of an ensemble or an experiment."""
    page = f"{noun}s/<uuid:{noun}_id>/"
    return [
        path(page, own_views.watch, name=noun),
        *(path(f"{page}{verb}/", own_views.control, {"verb": verb}, name=f"{noun}-{verb}") for verb in verbs),
        *(
            path(f"{page}results.{kind}", own_views.export, {"kind": kind}, name=f"{noun}-{kind}")
            for kind in MEDIA_TYPES
        ),
    ]


urlpatterns = [
    path("bills/<uuid:bill_id>/ensemble/", views.review, name="ensemble-review"),
    *group_routes("ensemble", views, VERBS),
    path("w/<slug:slug>/experiments/", ab.experiments, name="experiments"),
    path("w/<slug:slug>/experiments/new/", ab.new, name="experiment-new"),
    *group_routes("experiment", ab, (*VERBS, "rerun")),
]
