from django.urls import path

from apps.deletion import views

urlpatterns = [
    path("bills/<uuid:bill_id>/delete/", views.delete_bill, name="bill-delete"),
    path("bills/<uuid:bill_id>/remove/", views.remove_failed_upload, name="upload-remove"),
    path("collections/<int:collection_id>/delete/", views.delete_collection, name="collection-delete"),
    path("amendments/<uuid:item_id>/delete/", views.delete_item, name="item-delete"),
    path("packages/<uuid:package_id>/delete/", views.delete_package, name="package-delete"),
    path("bills/<uuid:bill_id>/markup/<uuid:filing_id>/delete/", views.delete_filing, name="filing-delete"),
]
