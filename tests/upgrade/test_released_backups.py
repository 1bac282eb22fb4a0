"""What a release stored opens, whole, in this one. `make_backup.py` says how to add a release."""

import csv
import hashlib
import io

import pymupdf
import pytest
from django.urls import reverse

from apps.accounts.models import AuditEntry, Workspace
from apps.bills.models import Bill
from apps.desk.models import Item, Package
from apps.exports.kinds import ExportKind
from apps.exports.making import make
from apps.exports.models import Export
from apps.journal.models import Job
from apps.llm.approval import unapproved
from apps.llm.catalogue import choose_model
from apps.llm.credentials import key_for
from apps.personas.models import Pool
from apps.render.typeset import typeset
from apps.runs.models import Run
from tests.exports.exporting import squeezed, text_of

# Worked out at each request: from the prompts of the day, and from the calendar.
NOT_STORED = {"accuracy", "used", "spent", "month"}
# Code words these when they are shown, and now quotes what is added.
SAID_NOTHING = "This amendment would add a"


def differences(then, now, place):
    """Where `now` has lost or changed something. It may have more keys."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then.keys() - NOT_STORED:
            yield from differences(then[key], now.get(key, "(missing)"), f"{place}.{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for number, pair in enumerate(zip(then, now, strict=True)):
            yield from differences(*pair, f"{place}[{number}]")
    elif then != now and not (place.endswith(".statement") and then.startswith(SAID_NOTHING)):
        yield f"{place}: {then!r} is now {now!r}"


def made_afresh(subject, kind):
    """Not the file that the release issued, which is handed out again if there is one."""
    if isinstance(subject, Run):
        export = Export(run=subject, bill=subject.print.bill)
    else:
        export = Export(package=subject, bill=subject.bill)
    export.kind, export.paper, export.issued_by = kind, "a4", export.bill.added_by
    export.save()
    return make(export, typeset)[0]


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


@pytest.mark.slow
def test_the_api_gives_what_the_release_gave(restored):
    answers = restored.expected["api"].items()
    found = [each for path, then in answers for each in differences(then, restored.get(path).json(), path)]
    # The one thing that a migration rewords: a strike that clashed with the addition after it.
    result = f"runs/{restored.names['runs']['clashing']}/result/"
    mended = (f"{result}.amendments[0].", f"{result}.notices")
    assert [each for each in found if not each.startswith(mended)] == []


def test_files_calls_and_the_audit_log_are_whole(restored):
    expected = restored.expected
    entries = AuditEntry.objects.order_by("pk")
    logged = [[e.at.isoformat(), e.actor and e.actor.username, e.action, e.subject] for e in entries]
    assert (logged[:-1], logged[-1][2]) == (expected["audit"], "restore")
    calls = {str(job.pk): dict(job.calls.values_list("key", "digest")) for job in Job.objects.all()}
    assert calls == expected["calls"]
    for path, digest in expected["files"].items():
        assert hashlib.sha256(restored.get(path).getvalue()).hexdigest() == digest, path


def test_people_keep_their_roles_and_the_model_its_key_and_approval(restored):
    bill = restored.names["bills"]["confidential"]
    order = {"bill": bill, "procedure": "quick", "model": "own-server"}
    asked = {name: restored.api(name).post("/api/v1/runs/estimate/", order) for name in ("ben", "cy")}
    assert {name: each.status_code for name, each in asked.items()} == {"ben": 200, "cy": 403}

    workspace = Workspace.objects.get()
    spec = choose_model(workspace, "own-server")
    assert (key_for(spec), unapproved([spec])) == ("a made-up key", "")
    spent = restored.expected["api"]["workspaces/office/budget/"]["spent"]
    assert workspace.spending.get().dollars == pytest.approx(spent)
    assert spent > 0


@pytest.mark.slow
def test_every_page_opens_after_signing_in_with_the_old_password(restored, client):
    client.post(reverse("login"), {"login": "ada", "password": restored.names["password"]})
    pages = {Workspace.objects.get().get_absolute_url(): "Night Buses", reverse("admin:index"): "Audit log"}
    for model in (Bill, Item, Package, Pool):
        pages |= {each.get_absolute_url(): str(each) for each in model.objects.all()}
    for bill in Bill.objects.all():
        pages[reverse("desk", args=[bill.pk])] = bill.title
        pages[reverse("section", args=[bill.latest_print().pk, "s2"])] = "Section 2"
    for run in Run.objects.all():
        pages[run.get_absolute_url()] = run.title
        call = run.job.calls.filter(tool="").first()
        pages[reverse("call", args=[run.pk, call.key])] = call.model
    for path, words in pages.items():
        assert words in client.get(path).text, path


@pytest.mark.slow
def test_every_run_and_the_package_export_in_every_form(restored):
    runs = [restored.names["runs"][name] for name in ("consensus", "committee", "debate", "plenary")]
    issued = restored.expected["api"]["exports/"]["results"]
    for subject in (*Run.objects.filter(pk__in=runs), Package.objects.get()):
        made = {kind: made_afresh(subject, kind) for kind in ExportKind.values}
        assert all(made.values())
        for export in issued:
            if str(subject.pk) in (export["run"], export["package"]) and export["kind"].endswith(".csv"):
                then = rows_of(restored.get(f"exports/{export['id']}/file/").getvalue())
                assert list(differences(then, rows_of(made[export["kind"]]), export["kind"])) == []


@pytest.mark.slow
def test_a_run_whose_amendments_clash_exports_in_every_form(restored):
    run = Run.objects.get(pk=restored.names["runs"]["clashing"])
    assert all(made_afresh(run, kind) for kind in ExportKind.values)


def test_the_paused_run_holds_its_answers(restored):
    run = restored.get(f"runs/{restored.names['runs']['paused']}/").json()
    assert (run["status"], run["calls"]["answered"], run["caps"]["max_calls"]) == ("paused", 12, 12)


@pytest.mark.slow
def test_a_memo_does_not_advise_taking_forward_what_was_confirmed_without_controls(restored):
    run = Run.objects.get(pk=restored.names["runs"]["consensus"])
    assert "confirmed" in {each.verdict for each in run.outcome.amendments}
    text = text_of(*pymupdf.open(stream=made_afresh(run, ExportKind.MEMO)))
    assert squeezed("had no controls") in text
    assert squeezed("ake forward amendment") not in text
