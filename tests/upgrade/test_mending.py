"""Data that a release left wrong is put right."""

import io

import openpyxl
import pytest
from django_q.models import OrmQ

from apps.accounts.models import Workspace
from apps.bills.models import Bill
from apps.bills.tasks import read_title
from apps.chambers.models import Chamber
from apps.exports.tasks import make_export
from apps.llm.catalogue import choose_model
from apps.personas.models import Pool
from apps.procedures.models import Preset
from apps.runs.models import Run


@pytest.mark.slow
def test_a_wrong_print_that_a_release_took_is_withdrawn(restored):
    bill = Bill.objects.get(pk=restored.names["bills"]["misprinted"])
    first, second, wrong = bill.prints.order_by("created")
    assert (bill.title, bill.items.get().anchoring) == ("Kennel Licences Act", "broken")
    for withdrawn, standing, section in ((wrong, second, "s3"), (second, first, "s2")):
        assert restored.api().post(f"/api/v1/prints/{withdrawn.pk}/withdraw/").status_code == 200
        for task in OrmQ.objects.all():  # no run noted the second print's title, so its file is read
            read_title(*task.args())
        item = bill.items.get()
        assert (item.print, item.broken, item.alteration.section) == (standing, False, section)
        assert (Bill.objects.get(pk=bill.pk).title, item.alteration.edits[0].new) == ("Ferry Fares Act", "$4")


def test_an_export_that_a_release_retitled_is_made_again(restored):
    run = Run.objects.get(print__bill=restored.names["bills"]["misprinted"])
    export = restored.api().post("/api/v1/exports/", {"run": run.pk, "kind": "workbook.xlsx"}).json()["id"]
    make_export(export)
    workbook = openpyxl.load_workbook(io.BytesIO(restored.get(f"exports/{export}/file/").getvalue()))
    assert workbook["About"]["A1"].value == "Ferry Fares Act"


def test_exactly_the_pools_that_were_edited_now_say_so(restored):
    edited = {pool.pk for pool in Pool.objects.all() if pool.credit != pool.source}
    assert edited == {restored.names["pools"][name] for name in ("reworded", "cut")}


@pytest.mark.slow
def test_what_a_release_offered_is_still_offered_and_its_default_model_stays(restored):
    assert {row.standing for model in (Pool, Preset, Chamber) for row in model.objects.all()} == {"published"}
    workspace = Workspace.objects.get()
    assert choose_model(workspace, "") == choose_model(workspace, "own-server")
