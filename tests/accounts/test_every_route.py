"""Walks every registered route as every kind of visitor. A new route fails here until it is given a rule."""

import re

import pytest
from django.core.cache import caches
from django.core.files.base import ContentFile
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse
from django.utils import timezone

from apps.accounts.actions import issue_token
from apps.accounts.admin_site import site
from apps.accounts.members import invite
from apps.accounts.models import AuditEntry, Role, User
from apps.chambers.models import Chamber
from apps.desk.actions import bring_to_desk, save_package
from apps.desk.models import Package
from apps.desk.retesting import RetestPlan, start_retest
from apps.evidence.models import FrozenHoldings, Standard, holdings_of
from apps.experiments.ab.actions import start_experiment
from apps.experiments.ab.plan import plan_experiment
from apps.experiments.models import Arm, Ensemble
from apps.exports.actions import order_export
from apps.exports.kinds import ExportKind
from apps.exports.tasks import make_export
from apps.jobs.controls import VERBS
from apps.journal.actions import NO_CAPS
from apps.journal.models import Job
from apps.law.actions import add_laws
from apps.letters.actions import save_position
from apps.letters.jobs import start_reading
from apps.letters.models import Position
from apps.llm.models import ModelProfile
from apps.markup.actions import file_our_own
from apps.operations.models import Process
from apps.personas import uploads
from apps.personas.models import Pool
from apps.pool_building.auditions import start_audition
from apps.pool_building.models import Casting
from apps.pool_building.stakeholders import start_casting
from apps.procedures.models import Preset
from apps.render.charts import ChartPoint, line_chart
from apps.render.views import address_of
from apps.runs.plan import RunRequest, choose, plan_run
from apps.runs.room_preview import RoomPlan, start_preview
from apps.trace.follow_ups import ask_afterwards
from portal.urls import socket_patterns
from tests.accuracy import measuring
from tests.evidence import papers
from tests.letters import writing
from tests.sockets import opens

SECRET = "Quillfeather"
READERS = {"viewer", "analyst", "owner"}
WORKERS = {"analyst", "owner"}
MEMBERS = READERS | {"curator"}
SIGNED_IN = MEMBERS | {"outsider", "admin"}
EVERYONE = SIGNED_IN | {"anonymous"}
CURATORS = {"curator", "owner", "admin"}

RULES = {
    **dict.fromkeys(["healthz", "login", "choose-password"], EVERYONE),
    "setup": set(),
    "invitation": set(),
    "account": SIGNED_IN,
    "banner": SIGNED_IN,
    "token-revoke": {"viewer"},  # whose it is
    **{name: {"owner"} for name in ("people", "role", "withdraw")},
    "bill-delete": WORKERS,
    **dict.fromkeys(["bill-rename", "upload-remove", "collection-rename", "collection-delete"], WORKERS),
    **{f"{api}{kind}-publish": CURATORS for api in ("", "api-") for kind in ("pool", "chamber")},
    "model-default": {"admin"},
    "check-reading": READERS,
    **dict.fromkeys(["correct", "api-print-correct"], WORKERS),
    **{f"{api}print-{verb}": WORKERS for api in ("", "api-") for verb in ("settle", "rival", "undo")},
    **{f"{api}print-{verb}": WORKERS for api in ("", "api-") for verb in ("confirm", "discard", "withdraw")},
    **dict.fromkeys(
        ["home", "chart", "logout", "api-bill-list", "api-run-list", "api-ensemble-list"], SIGNED_IN
    ),
    "workspace": MEMBERS,
    **dict.fromkeys(["upload", "type", "sample", "example", "review", "bill-access", "read-again"], WORKERS),
    **dict.fromkeys(["goal", "bill-identity", "item-parts", "run-cover", "package-cover"], WORKERS),
    **dict.fromkeys(["room-preview", "room-progress", "api-bill-identity", "api-bill-kept-brief"], READERS),
    "api-desk-item-parts": WORKERS,
    **dict.fromkeys(
        ["markup", "markup-pdf", "markup-docx", "markup-amended", "markup-amended-docx"], READERS
    ),
    **dict.fromkeys(["markup-intake", "markup-test", "filing-place", "item-to-markup"], WORKERS),
    **dict.fromkeys(["item-delete", "package-delete", "filing-delete"], WORKERS),
    "filing": READERS,
    "api-export-cover": SIGNED_IN,
    **dict.fromkeys(["letters", "letter", "letter-list", "letter-file"], READERS),
    **{f"letters-{page}": READERS for page in ("on", "to-check", "progress")},
    **{f"letters-{verb}": WORKERS for verb in ("add", "read", "delete-spreadsheet")},
    **dict.fromkeys(["position-new", "position-edit", "letter-delete"], WORKERS),
    **{f"job-{verb}": WORKERS for verb in VERBS},  # of a run; tests/jobs has the other kinds
    "api-run-estimate": WORKERS,
    **dict.fromkeys(["api-run-pause", "api-run-resume", "api-run-cancel"], WORKERS),
    **dict.fromkeys(["continue", "api-run-continue-as-fork"], WORKERS),
    **dict.fromkeys(
        ["adjust", "fork", "note-correct", "api-run-adjust", "api-run-fork", "api-run-cap"], WORKERS
    ),
    **dict.fromkeys(
        ["bill", "reading-progress", "print-file", "section", "page-picture", "search", "terms"], READERS
    ),
    **dict.fromkeys(["ensemble-review", "api-ensemble-estimate"], WORKERS),
    **{f"ensemble-{verb}": WORKERS for verb in VERBS},
    **dict.fromkeys(
        ["ensemble", "ensemble-pdf", "ensemble-csv", "api-ensemble-detail", "api-ensemble-file"], READERS
    ),
    **dict.fromkeys(["reprint", "chamber", "to-desk", "amend", "item-edit", "item-retest"], WORKERS),
    **dict.fromkeys(["package-new", "package-edit", "package-retest"], WORKERS),
    **{f"api-trace-follow-up-{verb}": WORKERS for verb in VERBS},
    **{f"api-pool-{job}-{verb}": {"owner"} for job in ("audition", "casting") for verb in VERBS},
    **dict.fromkeys(["desk", "changes", "item", "package", "as-amended", "retest"], READERS),
    **dict.fromkeys(["run-exports", "package-exports", "export", "source"], READERS),
    **dict.fromkeys(["api-export-detail", "api-export-file"], READERS),
    "api-export-list": SIGNED_IN,
    **dict.fromkeys(["laws", "print-law", "section-law", "section-changes", "print-exports"], READERS),
    **dict.fromkeys(["api-law-detail", "api-print-law-law"], READERS),
    "law-remove": WORKERS,
    "api-law-list": SIGNED_IN,
    **dict.fromkeys(["experiments", "experiment", "experiment-pdf", "experiment-csv", "compare"], READERS),
    **{f"experiment-{verb}": WORKERS for verb in ("new", "pause", "resume", "cancel", "rerun", "cap")},
    **dict.fromkeys(["record-new", "transcript-new", "measure-again"], WORKERS),
    "transcript-delete": {"analyst"},  # the first who may, after whom it is gone
    **dict.fromkeys(["library", "collection", "document", "document-file"], READERS),
    **dict.fromkeys(["document-remove", "answer", "api-run-answer"], WORKERS),
    **dict.fromkeys(["pool", "pool-panel", "pool-copy", "pool-csv", "pool-xlsx"], MEMBERS | {"admin"}),
    **dict.fromkeys(["pool-import", "audition-new", "casting-new"], CURATORS),
    "chamber-import": CURATORS | {"outsider"},
    "chamber-page": MEMBERS | {"admin"},
    **{f"whip{page}": READERS for page in ("", "-positions", "-amendment", "-filing", "-member", "-file")},
    **{f"whip-{page}": WORKERS for page in ("member-new", "import", "start", "package", "delete")},
    "simulated-count": READERS,
    "measurement": SIGNED_IN,
    **{name: {"admin"} for name in ("accuracy", "check-new", "backtest-new")},
    **{f"benchmark-{kind}": {"admin"} for kind in ("survey", "votes")},
    "measurement-calls": {"admin"},
    "pool-new": CURATORS | {"outsider"},
    **{name: {"owner"} for name in ("pool-preview", "audition", "casting")},  # who began them
    **dict.fromkeys(["run", "run-part", "calls", "call", "notes", "report", "api-report"], READERS),
    **dict.fromkeys(["api-bill-detail", "api-bill-outline", "api-run-detail", "api-run-result"], READERS),
    **{
        f"api-{name}": who
        for who, names in [
            (set(), "unknown"),
            (SIGNED_IN, "schema docs workspace-list token-list pool-list pool-{audition,casting}-list"),
            (SIGNED_IN, "library-{collection,document}-list measures-transcript-list"),
            (SIGNED_IN, "experiment-{list,estimate} accuracy-measurement-detail"),
            (MEMBERS, "workspace-detail catalogue-{accuracy,arms,chambers,models,procedures}"),
            (MEMBERS | {"admin"}, "pool-{detail,file,makeup,panel} pool-persona-{list,detail}"),
            (READERS, "bill-prints print-{detail,file,search,terms} print-section-{list,detail}"),
            (READERS, "print-reprint-changes run-event-list trace-{call,follow-up}-list"),
            (READERS, "trace-{call,follow-up}-detail desk-bill-{conflicts,wording}"),
            (READERS, "desk-item-{list,detail,history} desk-package-{list,detail,text}"),
            (READERS, "desk-retest-{list,detail} experiment-{detail,file,runs}"),
            (READERS, "measures-run-{measures,said} measures-transcript-{detail,measures,said}"),
            (READERS, "library-collection-{detail,search} library-document-{detail,file,passages}"),
            (WORKERS, "bill-{access,inventory,read-again} desk-run-to-desk desk-item-{comment,decide}"),
            (WORKERS, "desk-retest-{estimate,pause,resume,cancel,cap} ensemble-{pause,resume,cancel,cap}"),
            (WORKERS, "experiment-{pause,resume,cancel,cap,rerun} measures-workspace-measure-again"),
            (READERS, "markup-filing-{list,detail} markup-bill-{markup,book,amended,tracked-changes}"),
            (WORKERS, "markup-filing-{our-own,correct,confirm,place,place-again}"),
            (WORKERS, "markup-bill-{estimate,test}"),
            (WORKERS, "library-collection-{documents,votes}"),
            (SIGNED_IN, "chamber-list"),
            (MEMBERS | {"admin"}, "chamber-{detail,members,roll-calls}"),
            (CURATORS | {"outsider"}, "chamber-make"),
            (READERS, "whip-{whip,amendments,file,run-simulated-count} whip-member-{list,detail,history}"),
            (WORKERS, "whip-{start,upload,package,member-position}"),
            (READERS, "letters-{letter,position,reading}-list letters-{letter,position,reading}-detail"),
            (READERS, "letters-letter-{tally,file} letters-run-letters"),
            (WORKERS, "letters-letter-{comments,delete-spreadsheet}"),
            (WORKERS, "letters-reading-{estimate,pause,resume,cancel,cap}"),
            (WORKERS | {"outsider"}, "bill-sample"),
            (CURATORS, "pool-{copy,refill}"),
            (CURATORS | {"outsider"}, "pool-make pool-casting-estimate"),
            ({"owner"}, "workspace-budget workspace-member-{list,detail} workspace-invitation-{list,detail}"),
            ({"owner"}, "pool-audition-detail pool-casting-{detail,decide}"),  # who began them
            ({"viewer"}, "token-detail"),  # whose it is
            ({"admin"}, "accuracy-measurement-{list,estimate,pause,resume,cancel,cap}"),
            ({"admin"}, "accuracy-benchmark-{list,detail,survey,votes}"),
        ]
        for before, choices, after in re.findall(r"([\w-]+)(?:{(.*?)}([\w-]*))?", names)  # as in a shell
        for name in (before + choice + after for choice in choices.split(","))
    },
}
OF_A_BILL = {
    "bill_id",
    "print_id",
    "run_id",
    "job_id",
    "ensemble_id",
    "experiment_id",
    "item_id",
    "package_id",
    "retest_id",
    "export_id",
    "reference",
}


def routes(resolver=None, inherited=()):
    for entry in (resolver or get_resolver()).url_patterns:
        parameters = (*inherited, *entry.pattern.regex.groupindex)
        if not isinstance(entry, URLResolver):
            yield entry.name, parameters
        elif entry.app_name != "admin" and getattr(entry.urlconf_module, "__name__", "") != "allauth.urls":
            yield from routes(entry, parameters)


class World:
    def __init__(self, office):
        self.bill = office.bill(title=f"{SECRET} Bill")
        self.run = office.run(self.bill)
        self.users = {role.value: office.member(role) for role in Role}
        self.users["outsider"] = office.member(Role.OWNER, "outsider", "elsewhere")
        self.users["admin"] = User.objects.create(username="admin", is_superuser=True)
        self.users["anonymous"], self.clients = None, {}
        bring_to_desk(office.analyst, self.run)
        item, export = self.bill.items.first(), order_export(office.analyst, self.run, ExportKind.MEMO)
        make_export(str(export.pk))
        plan = RetestPlan(item, Pool.objects.get(slug="general"), self.run.job.specs["cheap"], 2, NO_CAPS)
        pool, owner = Pool.objects.get(slug="general").copy_to(office.workspace), self.users["owner"]
        persona, spec = pool.personas.first(), self.run.job.specs["cheap"]
        casting = Casting(pool=pool, print=self.run.print, title=self.bill.title, wanted=2)
        collection = papers.shelve(office, "Letters", {"letter.txt": ("They wrote.", {})})
        FrozenHoldings.of(holdings_of(office.workspace, [collection]))  # so that removing it leaves its page
        trying = plan_experiment([self.bill], RunRequest("quick", model="openai:test"), [], 2, noise=True)
        self.benchmark = measuring.survey()
        issue_token(self.users["viewer"])
        invite(owner, office.workspace, "Grace", Role.VIEWER)
        unstarted = plan_run(self.bill, choose(office.workspace, RunRequest(model="openai:test")))
        spoken = self.run.job.calls.exclude(speaker="").first()
        letter = writing.letter(office, self.bill, f"{SECRET} is a bad bill.")
        position = {"section": "", "stance": "against", "asks": "", "quotation": SECRET}
        self.values = {
            "letter_id": letter.pk,
            "position_id": save_position(
                office.analyst, Position(letter=letter), self.run.print, position
            ).pk,
            "reading_id": start_reading(office.analyst, writing.plan(office, self.bill)).pk,
            "call_id": spoken.pk,
            "preview_id": start_preview(office.analyst, RoomPlan(unstarted)).pk,
            "seq": self.run.job.events.filter(kind="note").first().seq,
            "follow_up_id": ask_afterwards(office.analyst, spoken, "Why?").pk,
            "token_id": self.users["viewer"].tokens.get().pk,
            "membership_id": self.users["viewer"].memberships.get().pk,
            "invitation_id": office.workspace.invitations.get().pk,
            "profile_id": ModelProfile.objects.first().pk,
            "benchmark_slug": self.benchmark.slug,
            "measurement_id": measuring.start(self.benchmark).pk,
            "experiment_id": start_experiment(office.analyst, trying).pk,
            "transcript_id": office.workspace.transcripts.create(name="Monday", said=[]).pk,
            "collection_id": collection.pk,
            "document_id": collection.documents.get().pk,
            "law_id": add_laws(office.analyst, office.workspace, [ContentFile(b"1 U.S.C. 1\nA.", "a")])[0].pk,
            "pool_id": pool.pk,
            "persona_id": persona.pk,
            "batch": uploads.keep(owner, pool, [ContentFile(b"name,description\nA,You.", "a.csv")]),
            "audition_id": start_audition(owner, office.workspace, persona, "Buses are free.", spec).pk,
            "casting_id": start_casting(owner, office.workspace, casting, spec).pk,
            "chamber_id": Chamber.objects.first().copy_to(office.workspace).pk,
            "whipped_id": self.bill.whipped_members.create(name=SECRET, note=SECRET).pk,
            "item_id": item.pk,
            "filing_id": file_our_own(office.analyst, item).pk,
            "package_id": save_package(office.analyst, Package(bill=self.bill), 1, SECRET, [item]).pk,
            "retest_id": start_retest(office.analyst, plan).pk,
            "export_id": export.pk,
            "reference": export.reference,
            "number": 1,
            "slug": "office",
            "bill_id": self.bill.pk,
            "print_id": self.run.print_id,
            "run_id": self.run.pk,
            "job_id": self.run.pk,
            "call_key": self.run.job.calls.first().key,
            "ensemble_id": Ensemble.objects.create(print=self.run.print, started_by=office.analyst).pk,
            "key": self.run.print.sections.last().key,
            "part": "reading",
            "signed": address_of(line_chart([ChartPoint("a", 1, 0)], x="x", y="y"))[8:-4],
            "page": 2,
            "token": "x",
            "uidb64": "x",
        }

    def visit(self, who, path):
        if (client := self.clients.get(who)) is None:
            client = Client()
            if self.users[who]:
                client.force_login(self.users[who])
        self.clients[who] = None if path == reverse("logout") else client
        client.cookies.pop("messages", None)
        response = client.get(path)
        if response.status_code == 405:
            response = client.post(path, {"bill": self.bill.pk})
        return response

    def admitted(self, path, who_may_know):
        """Who gets in. The rest must be turned away cleanly, and learn nothing."""
        found, self.served = set(), set()
        for who in self.users:
            response = self.visit(who, path)
            assert response.status_code < 500, (who, path)
            sent_to_sign_in = "/login/?next=" in response.get("Location", "")
            if response.status_code not in (401, 403, 404) and not sent_to_sign_in:
                found.add(who)
                self.served |= {who} if response.status_code < 400 else set()
            if who not in who_may_know:
                assert response.streaming is False
                assert SECRET.encode() not in response.content, (who, path)
        return found


@pytest.fixture
def world(office, standin):
    return World(office)


@pytest.fixture(autouse=True)
def letters_outlive_their_deletion(monkeypatch):
    """Every visitor must find the letter that the one before was allowed to delete."""
    monkeypatch.setattr("apps.letters.actions._delete", lambda bill, letters: None)


def test_every_route_has_a_rule():
    assert {name for name, _ in routes()} == set(RULES)


@pytest.mark.slow
def test_each_route_admits_exactly_whom_its_rule_names(world):
    # Reading the bill again comes last, as no run can start until that is done. So does emptying a sheet.
    for name, parameters in sorted(routes(), key=lambda route: route[0] in ("read-again", "whip-delete")):
        path = reverse(name, kwargs={key: world.values[key] for key in parameters})
        for cache in caches.all():
            cache.clear()
        AuditEntry.objects.all().delete()
        assert world.admitted(path, READERS) == RULES[name], name
        if OF_A_BILL & set(parameters):
            opened = AuditEntry.objects.filter(action="open", subject=f"bills.bill:{world.bill.pk}")
            logged = set(opened.values_list("actor__username", flat=True))
            assert world.served == logged, name
            for who in ("outsider", "curator", "admin"):
                assert world.visit(who, path).status_code == 404, (who, name)


@pytest.mark.slow
def test_a_private_bill_does_not_exist_for_those_not_named(world):
    world.bill.private = True
    world.bill.save()
    for name, parameters in (
        route for route in routes() if "document-file" not in route[0]
    ):  # it has no bill
        path = reverse(name, kwargs={key: world.values[key] for key in parameters})
        admitted = world.admitted(path, {"analyst"})
        if OF_A_BILL & set(parameters):
            assert admitted == {"analyst"}, name


@pytest.mark.slow
def test_a_viewer_changes_nothing_on_an_amendments_page(world, client):
    client.force_login(world.users["viewer"])
    given = {"status": "accepted", "version": 1}
    assert client.post(reverse("item", args=[world.values["item_id"]]), given).status_code == 403


@pytest.mark.slow
def test_only_those_who_may_work_add_bills_and_runs_through_the_api(world, office):
    for who in SIGNED_IN - {"outsider"}:
        api = office.api(world.users[who])
        added = api.post("/api/v1/bills/", {"text": "Buses shall be free.", "workspace": "office"})
        started = api.post("/api/v1/runs/", {"bill": world.bill.pk})
        assert (added.status_code == 201, started.status_code == 201) == (who in WORKERS,) * 2, who
    outsider = office.api(world.users["outsider"])
    assert outsider.post("/api/v1/bills/", {"text": "Hello.", "workspace": "office"}).status_code == 404
    assert outsider.post("/api/v1/runs/", {"bill": world.bill.pk}).status_code == 404
    assert Job.objects.filter(kind="run").filter(run__observation=None).count() == 1 + len(WORKERS)


@pytest.mark.slow
def test_every_socket_admits_only_readers(world):
    *sockets, catch_all = socket_patterns
    assert not opens("/ws/nothing/", token=issue_token(world.users["owner"])), catch_all
    for entry in sockets:
        path = "/" + re.sub(r"<\w+:(\w+)>", lambda name: str(world.values[name[1]]), str(entry.pattern))
        admitted = {who for who, user in world.users.items() if opens(path, token=user and issue_token(user))}
        assert admitted == READERS


@pytest.mark.slow
def test_every_admin_page_follows_the_same_roles(world, office):
    pool = Pool.objects.get(slug="general").copy_to(office.workspace)
    preset = Preset.objects.get(slug="quick").copy_to(office.workspace)
    others = [model.objects.first().copy_to(office.workspace) for model in (Standard, Chamber, Arm)]
    for row in (pool, preset, *others):
        type(row).objects.filter(pk=row.pk).update(name=SECRET)
    persona = pool.personas.first()
    curated = {type(row): row for row in (pool, preset, persona, *others)}
    rows = (
        office.workspace,
        office.analyst,
        ModelProfile.objects.first(),
        world.benchmark,
        AuditEntry.objects.first(),
        Process.objects.create(id="1", started=timezone.now(), seen=timezone.now()),
    )
    site_wide = {type(row): row for row in rows}
    assert set(site._registry) == {*curated, *site_wide}

    assert world.admitted(reverse("admin:index"), CURATORS) == CURATORS | {"outsider"}
    for model, row in (curated | site_wide).items():
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        for page in ("changelist", "add"):
            expected = CURATORS | {"outsider"} if model in curated else {"admin"}
            expected = set() if page == "add" and model in (AuditEntry, Process) else expected
            assert world.admitted(reverse(f"{name}_{page}"), CURATORS) == expected, (name, page)
        for page in ("change", "history"):
            path = reverse(f"{name}_{page}", args=[row.pk])
            shown = {who for who in world.users if world.visit(who, path).status_code == 200}
            assert shown == (CURATORS if model in curated else {"admin"}), (name, page)
