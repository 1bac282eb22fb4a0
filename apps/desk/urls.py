from django.urls import path

from apps.desk import views

urlpatterns = [
    path("", views.home, name="home"),
    path("troubles/", views.troubles, name="troubles"),
    path("w/<slug:slug>/", views.workspace_home, name="workspace"),
    path("bills/<uuid:bill_id>/", views.bill_overview, name="bill"),
    path("bills/<uuid:bill_id>/delete/", views.delete_bill, name="bill-delete"),
]
