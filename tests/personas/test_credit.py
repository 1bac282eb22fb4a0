"""A pool's source stays true when staff change who is in it."""

import csv
import io

import openpyxl
import pymupdf
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from apps.accounts.models import Role
from apps.exports.kinds import ExportKind
from apps.personas.models import Pool
from apps.personas.provenance import EDITED
from tests.api.calling import Script
from tests.exports.exporting import exported, squeezed, text_of
from tests.personas.files import as_csv


@pytest.fixture
def pool(office):
    return Pool.objects.get(slug="chicago-residents").copy_to(office.workspace)


@pytest.fixture
def owner(office, client):
    owner = office.member(Role.OWNER)
    client.force_login(owner)
    return Script(office, owner)


def credit(pool):
    return Pool.objects.get(pk=pool.pk).credit


def save(client, persona, **changes):
    traits = "\n".join(f"{trait}: {value}" for trait, value in persona.attributes.items())
    form = {"pool": persona.pool_id, "name": persona.name, "description": persona.description, "weight": 1}
    path = reverse("admin:personas_persona_change", args=[persona.pk])
    assert client.post(path, form | {"attributes": traits} | changes).status_code == 302


@pytest.mark.parametrize(
    "change", [{"description": "You own six car parks."}, {"weight": 9}, {"attributes": ""}]
)
def test_an_edit_in_the_admin_is_disclosed_and_a_save_with_no_change_is_not(client, owner, pool, change):
    save(client, pool.personas.first())
    assert credit(pool) == pool.source
    save(client, pool.personas.first(), **change)
    assert credit(pool) == f"{pool.source} {EDITED}"


def test_adding_deleting_and_moving_in_the_admin_are_disclosed(office, client, owner, pool):
    added, cut, left, joined = (pool.copy_to(office.workspace) for _ in range(4))
    new = {"pool": added.pk, "name": "Lobbyist", "description": "You lobby.", "weight": 1}
    client.post(reverse("admin:personas_persona_add"), new)
    chosen = {"action": "delete_selected", "_selected_action": [cut.personas.last().pk], "post": "yes"}
    client.post(reverse("admin:personas_persona_changelist"), chosen)
    save(client, left.personas.first(), pool=joined.pk, name="Newcomer")
    assert [EDITED in credit(each) for each in (pool, added, cut, left, joined)] == [False, *[True] * 4]


@pytest.mark.parametrize(
    ("edit", "disclosed"),
    [
        (lambda rows: [rows[0], *reversed(rows[1:])], False),
        (lambda rows: rows[:-1], True),
        (lambda rows: [*rows[:-1], [*rows[-1][:2], "9", *rows[-1][3:]]], True),
    ],
    ids=["reordered", "one removed", "one reweighted"],
)
def test_an_export_that_comes_back_changed_is_disclosed(owner, pool, edit, disclosed):
    rows = list(csv.reader(io.StringIO(owner.get(f"pools/{pool.pk}/file/").decode("utf-8-sig"))))
    owner.post_files(f"pools/{pool.pk}/import/", tables=SimpleUploadedFile("pool.csv", as_csv(edit(rows))))
    source = owner.get(f"pools/{pool.pk}/")["source"]
    assert (source.startswith(pool.source), EDITED in source) == (True, disclosed)


@pytest.mark.slow
def test_copies_runs_and_memos_say_so_until_the_census_is_imported_afresh(
    office, standin, client, owner, pool
):
    save(client, pool.personas.first(), description="You own six car parks.")
    copy = Pool.objects.get(pk=owner.post(f"pools/{pool.pk}/copy/", 201, workspace="office")["id"])
    assert EDITED in client.get(copy.get_absolute_url()).text
    workbook = owner.get(f"pools/{copy.pk}/file/", kind="xlsx")
    assert EDITED in openpyxl.load_workbook(io.BytesIO(workbook))["About"]["A2"].value
    again = owner.post_files(f"pools/{copy.pk}/import/", tables=SimpleUploadedFile("pool.xlsx", workbook))
    assert again["effect"] == "0 added, 8 replaced, 0 removed."
    run = office.run(pool=copy.slug)
    assert squeezed(EDITED) in text_of(*pymupdf.open(stream=exported(office, run, ExportKind.MEMO)))

    table = as_csv([["NAME", "B25003_001E", "B25003_003E"], ["Ayton", 10, 4]])
    owner.post_files(f"pools/{copy.pk}/import/", tables=SimpleUploadedFile("tenure.csv", table))
    assert EDITED not in credit(copy)
