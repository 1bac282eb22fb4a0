import csv
import io
from datetime import timedelta
from pathlib import Path

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone

from apps.accounts.models import Role
from apps.personas import uploads
from apps.personas.models import Pool, Upload
from tests.personas.files import as_csv

LIST = as_csv(
    [["name", "description", "ward"], ["=Baker", "You <b>bake</b>.", "5"], ["Porter", "You carry.", "6"]]
)
TENURE = as_csv([["NAME", "B25003_001E", "B25003_003E"], ["Ayton", 10, 4], ["Beeton", 30, 30]])


@pytest.fixture
def curator(office, client):
    client.force_login(office.member(Role.CURATOR))
    return client


def upload(client, content, pool=None, name="people.csv"):
    path = reverse("pool-import", args=[pool.pk]) if pool else reverse("pool-new")
    return client.post(path, {"tables": SimpleUploadedFile(name, content)})["Location"]


def accept(client, preview, office, **options):
    return client.post(
        preview, {"import": "", "name": "Our town", "workspace": office.workspace.pk, **options}
    )


def test_a_preview_stores_nothing_and_accepting_it_makes_the_pool_and_drops_the_file(office, curator):
    preview = upload(curator, LIST)
    stored = Path(Upload.objects.get().file.path)
    assert "You &lt;b&gt;bake" in curator.get(preview).text
    assert not Pool.objects.filter(workspace=office.workspace).exists()
    accept(curator, preview, office)
    assert [each.name for each in Pool.objects.get(slug="our-town").members()] == ["=Baker", "Porter"]
    assert (stored.exists(), curator.get(preview).status_code) == (False, 404)


def test_one_bad_row_changes_nothing(office, curator):
    pool = Pool.objects.get(slug="general").copy_to(office.workspace)
    before = pool.members()
    page = accept(curator, upload(curator, LIST + b"Nurse,,7\r\n", pool), office)
    assert "row 4: the description is empty" in page.text
    assert pool.members() == before


def test_a_census_pool_shows_its_sources_and_gaps_and_keeps_them_through_an_edited_export(office, curator):
    preview = upload(curator, TENURE, name="ACSDT5Y2022.B25003-Data.csv")
    assert "No place matches “Seaton”" in curator.post(preview, {"only": "Seaton"}).text
    page = curator.get(accept(curator, preview, office, only="ayton", size=50)["Location"]).text
    assert "ACS B25003; Ayton; 2018–2022" in page
    assert "No trait gives age" in page

    pool = Pool.objects.get(slug="our-town")
    exported = curator.get(reverse("pool-csv", args=[pool.pk])).content
    kept = b"".join(line for line in exported.splitlines(keepends=True) if b"rented" not in line)
    page = curator.get(accept(curator, upload(curator, kept, pool), office)["Location"]).text
    assert "nobody stands for rented (40% of the source)" in page
    page = curator.get(accept(curator, upload(curator, LIST, pool), office)["Location"]).text
    assert "B25003" not in page


def test_exports_hold_no_formula(office, curator):
    accept(curator, upload(curator, LIST), office)
    pool = Pool.objects.get(slug="our-town")
    assert b"\n'=Baker" in curator.get(reverse("pool-csv", args=[pool.pk])).content
    book = openpyxl.load_workbook(io.BytesIO(curator.get(reverse("pool-xlsx", args=[pool.pk])).content))
    assert (book["Personas"]["A2"].value, book["Personas"]["A2"].data_type) == ("=Baker", "s")


def test_a_panel_is_the_same_for_a_seed_and_is_compared_with_the_source(office, curator):
    path = reverse("pool-panel", args=[Pool.objects.get(slug="chicago-adults").pk])
    one, same, other = (curator.get(path, {"size": 30, "seed": n, "download": ""}).text for n in (1, 1, 2))
    assert (one == same, one == other, len(one.splitlines())) == (True, False, 31)
    assert "points from its source" in curator.get(path, {"size": 30, "seed": 1}).text
    small = reverse("pool-panel", args=[Pool.objects.get(slug="policy-experts").pk])
    assert "only 7 personas" in curator.get(small, {"size": 30, "seed": 1}).text


def test_a_shipped_pool_is_copied_with_its_sources_and_a_copy_is_deleted_whole(office, curator):
    shipped = Pool.objects.get(slug="chicago-residents")
    assert curator.get(reverse("pool-import", args=[shipped.pk])).status_code == 403
    curator.post(reverse("pool-copy", args=[shipped.pk]), {"workspace": office.workspace.pk})
    copy = Pool.objects.get(workspace=office.workspace)
    assert (copy.members(), copy.provenance) == (shipped.members(), shipped.provenance)
    upload(curator, LIST, copy)
    assert (
        curator.post(reverse("admin:personas_pool_delete", args=[copy.pk]), {"post": "yes"}).status_code
        == 302
    )
    assert (
        curator.post(reverse("admin:personas_pool_delete", args=[shipped.pk]), {"post": "yes"}).status_code
        == 403
    )


def test_waiting_files_are_few_and_go_after_a_day(office, curator):
    for _ in range(7):
        upload(curator, LIST)
    assert Upload.objects.count() == uploads.MOST_WAITING
    Upload.objects.update(uploaded=timezone.now() - timedelta(hours=25))
    uploads.discard_stale()
    assert not Upload.objects.exists()


def test_the_commands_import_add_to_and_export_a_pool(office, tmp_path):
    def run(*arguments):
        out = io.StringIO()
        call_command(*arguments, stdout=out)
        return out.getvalue()

    path = tmp_path / "people.csv"
    path.write_bytes(LIST)
    assert "would have 2 personas" in run("import_pool", path, "--pool=ward", "--preview")
    with pytest.raises(CommandError, match="no pool “ward”"):
        run("export_pool", "ward")
    run("import_pool", path, "--pool=ward")
    path.write_bytes(b"Name;Description;Weight\nporter;You lift.;2,5\nNurse;You heal.;1\n")
    assert "1 added, 1 replaced, 0 removed" in run("import_pool", path, "--pool=ward", "--add")
    assert list(csv.reader(io.StringIO(run("export_pool", "ward")))) == [
        ["name", "description", "weight", "ward"],
        ["'=Baker", "You <b>bake</b>.", "1", "5"],
        ["porter", "You lift.", "2.5", ""],
        ["Nurse", "You heal.", "1", ""],
    ]
    with pytest.raises(CommandError, match="cannot be a pool's short name"):
        run("import_pool", path, "--pool=our ward")


def test_personas_added_to_a_census_pool_get_its_mean_weight_and_are_disclosed(office, curator):
    accept(curator, upload(curator, TENURE), office, size=2)
    accept(curator, upload(curator, LIST, Pool.objects.get(slug="our-town")), office, add="on")
    pool = Pool.objects.get(slug="our-town")
    assert [each.weight for each in pool.members()] == [10, 30, 20, 20]
    assert pool.credit.endswith("Staff have added, changed or removed some personas.")
