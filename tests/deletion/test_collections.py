"""Renaming and deleting a collection that runs and presets depend on."""

import pytest
from django.urls import reverse

from apps.deletion.actions import delete_bill
from apps.deletion.collections import listed_in
from apps.evidence.actions import add_collection
from apps.evidence.models import Collection, Document
from apps.procedures.models import Preset
from tests.evidence import papers


def test_a_renamed_collection_keeps_its_short_name_and_frees_its_name(office):
    collection = add_collection(office.analyst, office.workspace, "Notes")
    add_collection(office.analyst, office.workspace, "Studies")
    api, path = office.api(), f"/api/v1/collections/{collection.pk}/"
    assert "already a collection" in api.patch(path, {"name": "studies"}).json()["detail"]
    renamed = api.patch(path, {"name": "Fiscal notes"}).json()
    assert (renamed["name"], renamed["slug"]) == ("Fiscal notes", "notes")
    assert add_collection(office.analyst, office.workspace, "Notes").slug == "notes-2"


def test_a_collection_that_a_preset_names_or_that_has_changed_is_not_deleted(office, client):
    collection = papers.shelve(office, "Notes", {"a.txt": ("Buses cost money.", {})})
    preset = Preset.objects.create(
        name="Ours", slug="ours", procedure="consensus", settings={"collections": "notes"}
    )
    client.force_login(office.analyst)
    path = reverse("collection-delete", args=[collection.pk])
    assert "the preset “Ours”" in client.post(path, {"sure": listed_in(collection)}, follow=True).text
    preset.delete()
    assert "Nothing was deleted" in client.post(path, {"sure": "older"}, follow=True).text
    client.post(path, {"sure": listed_in(collection)})
    assert (Collection.objects.count(), Document.objects.count()) == (0, 0)


@pytest.mark.slow
def test_a_run_keeps_the_documents_of_a_deleted_collection_until_its_bill_goes(office, client, standin):
    collection = papers.shelve(office, "Notes", {"a.txt": ("Buses cost money.", {})})
    run, document = office.start(settings={"collections": "notes"}), collection.documents.get()
    assert office.api().delete(f"/api/v1/collections/{collection.pk}/").status_code == 204
    client.force_login(office.analyst)
    assert "Notes" not in client.get(reverse("library", args=["office"])).text
    assert "Buses cost money" in client.get(document.get_absolute_url()).text
    assert office.work(run).job.status == "finished"
    again = add_collection(office.analyst, office.workspace, "Notes")
    assert again.slug == "notes"
    delete_bill(office.analyst, run.print.bill)
    assert (list(Collection.objects.all()), Document.objects.count()) == ([again], 0)
