from django.urls import path

from apps.accuracy import profile_views, views

urlpatterns = [
    path("accuracy/", views.overview, name="accuracy"),
    path("accuracy/models/<int:profile_id>/", views.measure, name="check-new"),
    path("accuracy/models/<int:profile_id>/<slug:benchmark_slug>/", views.measure, name="backtest-new"),
    path("accuracy/default/<int:profile_id>/", profile_views.make_default, name="model-default"),
    path("accuracy/import/survey/", views.new_benchmark, {"kind": "survey"}, name="benchmark-survey"),
    path("accuracy/import/votes/", views.new_benchmark, {"kind": "votes"}, name="benchmark-votes"),
    path("accuracy/<uuid:measurement_id>/", views.measurement, name="measurement"),
    path("accuracy/<uuid:measurement_id>/calls/", views.calls, name="measurement-calls"),
]
