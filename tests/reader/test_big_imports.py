"""A big import is parsed in a process of its own, and comes out as a small one does."""

import io
import os
import threading
import time
import zipfile
from functools import partial
from unittest import mock

import psutil
import pytest
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.accounts.models import Role
from apps.chambers.actions import plan_import
from apps.chambers.import_options import ChamberOptions
from apps.evidence.actions import add_collection, add_record
from apps.letters.adding import add_comments
from apps.letters.grouping import Regrouping
from apps.letters.models import Letter
from apps.letters.spreadsheet import read_comments
from apps.personas.models import Pool
from apps.reader import big_imports, sandbox
from apps.reader.big_imports import LARGEST_SMALL, parse_import
from apps.tables.grids import NamedBytes
from apps.tables.problems import TableError
from apps.tables.sizes import unpacked_size
from tests.accuracy import measuring
from tests.api.calling import Script, upload
from tests.chambers import assembly
from tests.letters import writing
from tests.personas.files import as_csv, as_xlsx
from tests.whip.sheets import SHEET, Whip

BIG = LARGEST_SMALL + 1


@pytest.fixture
def small_then_big(monkeypatch):
    """Does an import twice: as it is, and as if it were big. Gives both results."""

    def twice(do, processes=1):
        with mock.patch.object(big_imports, "call_in_sandbox", wraps=sandbox.call_in_sandbox) as apart:
            small = do("small")
            assert apart.call_count == 0
            monkeypatch.setattr(big_imports, "LARGEST_SMALL", 0)
            big = do("big")
            assert apart.call_count == processes
        return small, big

    return twice


@pytest.fixture
def one_turn(monkeypatch):
    monkeypatch.setattr(big_imports, "TURNS", threading.BoundedSemaphore(1))
    monkeypatch.setattr(big_imports, "LONGEST_WAIT", 0.01)
    return big_imports.TURNS


def zipped(name, data):
    written = io.BytesIO()
    with zipfile.ZipFile(written, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return written.getvalue()


def test_only_a_big_import_gets_a_process_which_has_none_of_the_sites_secrets(monkeypatch):
    monkeypatch.setenv("PLENUM_SECRET_KEY", "secret")
    key = partial(os.getenv, "PLENUM_SECRET_KEY")
    assert parse_import(key, LARGEST_SMALL) == "secret"
    assert parse_import(key, BIG) is None


def test_a_small_archive_that_holds_much_is_big():
    table = b"name,description\n" + b"Nurse,Works nights.\n" * 20_000
    for data in (zipped("people.csv", table), zipped("people.xlsx", zipped("sheet1.xml", table))):
        assert len(data) < LARGEST_SMALL < unpacked_size(NamedBytes("a.zip", data)) == len(table)
    assert unpacked_size(NamedBytes("a.xlsx", as_xlsx([["name"]]))) < LARGEST_SMALL
    assert unpacked_size(NamedBytes("cut.zip", data[:50]), NamedBytes("a.csv", b"name")) == 54


def test_each_faulty_row_of_a_big_file_is_named(small_then_big):
    file = NamedBytes("a.csv", b"comment,senders\nYes,many\nNo,some\n")

    def problems(_):
        with pytest.raises(TableError) as raised:
            parse_import(partial(read_comments, file), len(file.data))
        return raised.value.problems

    small, big = small_then_big(problems)
    assert big == small
    assert [each[:12] for each in big] == ["a.csv, row 2", "a.csv, row 3"]


@pytest.mark.parametrize(
    ("parse", "limits", "cause"),
    [
        (partial(int, "a bill's words"), {}, "crashed"),
        (partial(time.sleep, 60), {"SECONDS_AN_IMPORT": 0}, "seconds to read"),
        (partial(time.sleep, 60), {"MOST_MEMORY": 2**20}, "1 MB of memory"),
    ],
)
def test_a_parser_that_fails_is_stopped_and_frees_its_turn(
    monkeypatch, caplog, one_turn, parse, limits, cause
):
    for name, value in limits.items():
        monkeypatch.setattr(sandbox, name, value)
    before = psutil.Process().children()
    with pytest.raises(TableError, match=cause):
        parse_import(parse, BIG)
    assert set(psutil.Process().children()) <= set(before)
    assert one_turn.acquire(blocking=False)
    assert "a bill's words" not in caplog.text


@pytest.mark.full
def test_with_every_turn_taken_a_big_import_is_refused_and_a_small_one_is_not(office, one_turn):
    owner = Script(office, office.member(Role.OWNER))

    def bring(count, status):
        rows = [["name", "description"], *([f"Nurse {n}", "Works nights. " * 50] for n in range(count))]
        table = SimpleUploadedFile("people.csv", as_csv(rows))
        return owner.post_files("pools/import/", status, tables=table, name="Nurses", workspace="office")

    with one_turn:
        assert "busy with other big imports" in bring(500, 400)["detail"]
        assert not Pool.objects.filter(name="Nurses").exists()
        assert bring(2, 200)["size"] == 2


def test_letters_are_regrouped_under_the_bills_lock_without_waiting_for_a_turn(office, monkeypatch, one_turn):
    bill = office.bill(writing.BILL.encode())
    regrouping = Regrouping(bill, [Letter(bill=bill, text=writing.FORM, status="ready", sha256="late")])
    writing.comments(office, bill, writing.FORM)
    monkeypatch.setattr(big_imports, "LARGEST_SMALL", 0)
    with one_turn:
        regrouping.save()
    assert bill.letters.get(is_form=True).copies.count() == 2


@pytest.mark.slow
def test_memory_is_given_back_after_a_request_with_a_big_import_and_no_other(office, monkeypatch):
    bill, api = office.bill(writing.BILL.encode()), Script(office)
    monkeypatch.setattr(big_imports, "call_in_sandbox", lambda parse: parse())
    monkeypatch.setattr(big_imports, "LARGEST_SMALL", 0)
    with mock.patch.object(big_imports.ctypes, "CDLL") as library:
        sheet = writing.sheet([("Pat", "I oppose section 2.")])
        api.post_files(f"bills/{bill.pk}/letters/comments/", 201, spreadsheet=sheet)
        api.get("bills/")
    library.return_value.malloc_trim.assert_called_once_with(0)


@pytest.mark.full
def test_a_big_list_makes_the_same_pool(office, small_then_big):
    owner = Script(office, office.member(Role.OWNER))
    book = as_xlsx([["name", "description", "age"], ["José", "Drives a bus.", 40], ["Ann", "Retired.", 70]])

    def bring(name):
        table = SimpleUploadedFile("people.xlsx", book)
        made = owner.post_files("pools/import/", tables=table, name=name, workspace="office")
        return Pool.objects.get(pk=made.pop("pool")).members(), made

    small, big = small_then_big(bring)
    assert big == small
    assert big[1]["size"] == 2


@pytest.mark.full
def test_big_roll_calls_make_the_same_chamber(small_then_big):
    small, big = small_then_big(lambda _: plan_import(assembly.by_vote(), ChamberOptions()))
    assert big == small
    assert len(big.blocs) == 3


@pytest.mark.full
def test_a_big_docket_has_the_same_form_letters(office, small_then_big):
    def add(name):
        bill = office.bill(f"{writing.BILL}\n{name}".encode())
        for size in (20, 40):  # the second download has more copies of a form letter that is known
            add_comments(office.analyst, bill, writing.sheet(writing.docket(size, 5)))
        rows = bill.letters.order_by("row")
        return list(rows.values_list("text", "form__text", "own_words", "left_out", "progress", "warnings"))

    small, big = small_then_big(add, processes=4)
    assert big == small
    assert sum(bool(form) for _, form, *_ in big) == 35


@pytest.mark.full
def test_a_big_voting_record_has_the_same_excerpts(office, small_then_big):
    data = as_csv([["subject", "Left"], *([f"Planting trees in street {n}", "for"] for n in range(501))])

    def add(name):
        collection = add_collection(office.analyst, office.workspace, name)
        record = add_record(office.analyst, collection, ContentFile(data, "votes.csv"), {}, "en")
        return list(record.excerpts.order_by("position").values_list("position", "stems", "votes"))

    small, big = small_then_big(add)
    assert big == small
    assert (len(big), big[-1]) == (501, (501, "plant tree in street 500", {"Left": "for"}))


@pytest.mark.full
@pytest.mark.parametrize("make", [measuring.survey, measuring.votes])
def test_big_files_make_the_same_benchmark(office, small_then_big, make):
    small, big = small_then_big(make)
    assert (big.kind, big.summary, big.notes, big.stored) == (
        small.kind,
        small.summary,
        small.notes,
        small.stored,
    )


@pytest.mark.full
def test_a_big_whip_sheet_is_refused_or_recorded_as_a_small_one_is(office, small_then_big):
    whip = Whip(office)

    def load(_):
        faulty = SHEET.replace("lean yes", "perhaps") + "Bo Brandt,Oak,no,,,,\n"
        errors = whip.api.post_files(f"{whip.path}import/", 400, file=upload("a.csv", faulty))["errors"][
            "file"
        ]
        assert whip.load().context["imported"].added == 7
        members = list(whip.bill.whipped_members.values_list("name", "stance"))
        whip.bill.whipped_members.all().delete()
        return errors, members

    small, big = small_then_big(load, processes=2)
    assert big == small
    assert [len(each) for each in big] == [2, 7]
