from django.urls import path

from apps.overview import views

urlpatterns = [
    path("", views.home, name="home"),
    path("banner/", views.banner, name="banner"),
    path("w/<slug:slug>/", views.workspace_home, name="workspace"),
    path("w/<slug:slug>/example/", views.open_example, name="example"),
    path("bills/<uuid:bill_id>/", views.bill_overview, name="bill"),
]
