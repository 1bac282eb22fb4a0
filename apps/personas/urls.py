from django.urls import path

from apps.personas import import_views, views

urlpatterns = [
    path("pools/import/", import_views.upload, name="pool-new"),
    path("pools/import/<uuid:batch>/", import_views.preview, name="pool-preview"),
    path("pools/<int:pool_id>/", views.show, name="pool"),
    path("pools/<int:pool_id>/import/", import_views.upload, name="pool-import"),
    path("pools/<int:pool_id>/panel/", views.panel, name="pool-panel"),
    path("pools/<int:pool_id>/publish/", views.publish, name="pool-publish"),
    path("pools/<int:pool_id>/copy/", views.copy, name="pool-copy"),
    path("pools/<int:pool_id>/personas.csv", views.export, {"ending": "csv"}, name="pool-csv"),
    path("pools/<int:pool_id>/personas.xlsx", views.export, {"ending": "xlsx"}, name="pool-xlsx"),
]
