from django.urls import path

from apps.evidence import views

urlpatterns = [
    path("w/<slug:slug>/library/", views.library, name="library"),
    path("collections/<int:collection_id>/", views.collection, name="collection"),
    path("collections/<int:collection_id>/rename/", views.rename, name="collection-rename"),
    path("collections/<int:collection_id>/votes/", views.new_record, name="record-new"),
    path("documents/<uuid:document_id>/", views.document, name="document"),
    path("documents/<uuid:document_id>/file", views.original, name="document-file"),
    path("documents/<uuid:document_id>/remove/", views.remove, name="document-remove"),
]
