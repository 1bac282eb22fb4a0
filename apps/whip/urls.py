from django.urls import path

from apps.whip import views

urlpatterns = [
    path("bills/<uuid:bill_id>/whip/", views.sheet, name="whip"),
    path("bills/<uuid:bill_id>/whip/positions/", views.positions, name="whip-positions"),
    path("bills/<uuid:bill_id>/whip/members/new/", views.member, name="whip-member-new"),
    path("bills/<uuid:bill_id>/whip/members/<int:whipped_id>/", views.member, name="whip-member"),
    path("bills/<uuid:bill_id>/whip/import/", views.upload, name="whip-import"),
    path("bills/<uuid:bill_id>/whip/sheet.xlsx", views.download, name="whip-file"),
    path("bills/<uuid:bill_id>/whip/start/", views.start, name="whip-start"),
    path("bills/<uuid:bill_id>/whip/package/", views.keep_package, name="whip-package"),
    path("bills/<uuid:bill_id>/whip/delete/", views.delete, name="whip-delete"),
    path("bills/<uuid:bill_id>/whip/filed/<uuid:filing_id>/", views.positions, name="whip-filing"),
    path("amendments/<uuid:item_id>/whip/", views.positions, name="whip-amendment"),
    path("runs/<uuid:run_id>/simulated-count/", views.simulated, name="simulated-count"),
]
