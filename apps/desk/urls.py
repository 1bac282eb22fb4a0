from django.urls import path

from apps.desk.views import desk, items, packages, retests

urlpatterns = [
    path("bills/<uuid:bill_id>/desk/", desk.desk, name="desk"),
    path("bills/<uuid:bill_id>/chamber/", desk.set_style, name="chamber"),
    path("runs/<uuid:run_id>/to-desk/", desk.bring, name="to-desk"),
    path("reprints/<uuid:print_id>/", desk.changes, name="changes"),
    path("prints/<uuid:print_id>/<str:key>/amend/", items.write, name="amend"),
    path("amendments/<uuid:item_id>/", items.show, name="item"),
    path("amendments/<uuid:item_id>/edit/", items.edit, name="item-edit"),
    path("amendments/<uuid:item_id>/parts/", items.change_parts, name="item-parts"),
    path("amendments/<uuid:item_id>/retest/", retests.review, name="item-retest"),
    path("bills/<uuid:bill_id>/package/", packages.edit, name="package-new"),
    path("packages/<uuid:package_id>/", packages.show, name="package"),
    path("packages/<uuid:package_id>/edit/", packages.edit, name="package-edit"),
    path("packages/<uuid:package_id>/text/", packages.as_amended, name="as-amended"),
    path("packages/<uuid:package_id>/retest/", retests.review, name="package-retest"),
    path("retests/<uuid:retest_id>/", retests.progress, name="retest"),
]
