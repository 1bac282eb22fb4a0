from django.urls import path

from apps.deletion import views

urlpatterns = [
    path("bills/<uuid:bill_id>/delete/", views.delete_bill, name="bill-delete"),
]
