"""Fills a new site, backs it up, and notes what that same release reads back.

Run it once for each release, from the root of a checkout of that release, with a folder named for it:

    PYTHONPATH=. .venv/bin/python PATH/TO/tests/upgrade/make_backup.py PATH/TO/tests/upgrade/VERSION

It works through the API and the admin, against a scripted model on loopback. Never remake an earlier folder.
"""
# ruff: noqa: E402

import asyncio
import gzip
import hashlib
import json
import os
import sys
from pathlib import Path

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"  # a new data folder, and none of the shell's keys
django.setup()

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from apps.accounts.actions import add_member, issue_token
from apps.accounts.models import AuditEntry, Role, User, Workspace
from apps.bills.tasks import read_print
from apps.desk.bundle import Bundle
from apps.evidence.tasks import read_document
from apps.exports.kinds import ExportKind
from apps.exports.tasks import make_export
from apps.journal.models import Job
from apps.journal.worker import JobHost
from apps.llm.credentials import seal
from apps.llm.models import ModelProfile
from apps.personas.models import Pool
from apps.runs.models import Run
from portal.backups import write_backup
from portal.prepare import prepare
from tests import panel
from tests.evidence.papers import FISCAL_NOTE
from tests.needs import SAMPLE
from tests.procedures import chair, debaters, members
from tests.standin.server import StandIn

PASSWORD = "a long pass phrase"
SITE = {"Host": "127.0.0.1:8000"}
FERRIES = """SEC. 1. SHORT TITLE.
This Act may be cited as the "Ferry Fares Act".
SEC. 2. FARES.
(a) The fare for a crossing shall be $6 for each adult.
(b) A child who travels with an adult shall cross free of charge.
SEC. 3. TIMETABLE.
The harbour board shall publish a timetable before the first of May each year.
"""
KENNELS = """SEC. 1. SHORT TITLE.
This Act may be cited as the "Kennel Licences Act".
SEC. 2. LICENCES.
Nobody may board more than four dogs without a licence from the county.
"""
PARKS = "".join(
    f"SEC. {number}. {thing.upper()}.\nThe parks department shall inspect all {thing} every {number} years.\n"
    for number, thing in enumerate(["benches", "fountains", "gates", "lamps", "paths", "trees"], 1)
)


class Site:
    """The API as one user. It notes each address that it is asked to keep, to read back at the end."""

    def __init__(self, token):
        self.client = Client(headers={**SITE, "Authorization": f"Token {token}"})
        self.kept = []

    def get(self, path):
        response = self.client.get(f"/api/v1/{path}")
        assert response.status_code == 200, (path, response.content)
        return response

    def post(self, path, **given):
        how = {} if {"file", "documents"} & set(given) else {"content_type": "application/json"}
        response = self.client.post(f"/api/v1/{path}", given, **how)
        assert response.status_code < 300, (path, response.content)
        return response.json()

    def keep(self, path, *endings):
        self.kept += [path + ending for ending in ("", *endings)]

    def bill(self, name, content, **options):
        bill = self.post("bills/", file=SimpleUploadedFile(name, content), **options)
        read_print(bill["print"])
        self.keep(f"bills/{bill['id']}/", "prints/", "outline/", "access/", "amendments/", "packages/")
        self.keep(f"prints/{bill['print']}/", "sections/s2/")
        return bill["id"]

    def run(self, bill, procedure, seed=1, **settings):
        order = {"procedure": procedure, "model": "own-server", "seed": seed, "settings": settings}
        pool = {"pool": "general"} if procedure == "consensus" else {}
        run = self.post("runs/", bill=bill, **order, **pool)["id"]
        work(run)
        self.keep(f"runs/{run}/", "result/", "events/?page_size=500")
        return run

    def export(self, kind, **subject):
        make_export(self.post("exports/", kind=kind, **subject)["id"])


def work(job):
    asyncio.run(JobHost().work(Job.objects.get(pk=job).pk))


def striking_and_adding(seen):
    """Adds a sentence after each section's own, and then strikes that one."""
    if panel.kind(seen) != "propose":
        return panel.amending(seen)
    action = "add_after" if len(panel.passages(seen.text)) == 1 else "strike"
    return {
        "reason": "Volunteers can do it.",
        "passage": "P1",
        "action": action,
        "new_text": "Neighbours may help.",
    }


def people_and_model(address):
    admin = add_member("ada", "office", Role.OWNER)
    admin.is_superuser = admin.is_staff = True
    admin.set_password(PASSWORD)
    admin.save()
    users = [admin, add_member("ben", "office", Role.ANALYST), add_member("cy", "office", Role.VIEWER)]
    Workspace.objects.update(budget=50)
    ModelProfile.objects.create(
        name="Our own server", slug="own-server", provider="openai", model="scripted", base_url=address,
        sealed_key=seal("a made-up key"), approved=True, input_price=1, output_price=5,
    )  # fmt: skip
    return {user.username: issue_token(user) for user in users}


def runs(site, standin, bill):
    small = {"agents": 3, "readers": 2, "max_rounds": 1}
    made = {"consensus": site.run(bill, "consensus", **small, provisions=2, confirmers=12)}
    standin.script = chair.deliberating
    made["committee"] = site.run(bill, "jury")
    made["paused"] = site.run(bill, "jury", seed=2, max_calls=12, concurrency=1)
    standin.script = debaters.debating
    made["debate"] = site.run(bill, "short-debate", collections="notes")
    standin.script = members.debating
    made["plenary"] = site.run(bill, "council")
    standin.script = striking_and_adding
    parks = site.bill("parks.txt", PARKS.encode())
    made["clashing"] = site.run(parks, "consensus", **small | {"max_rounds": 2}, provisions=1, confirmers=0)
    assert Bundle.of(Run.objects.get(pk=made["clashing"])).conflicts
    standin.script = panel.amending
    return made


def desk(site, bill, run):
    at = f"bills/{bill}/"
    site.post(f"runs/{run}/to-desk/")
    first = site.get(f"{at}amendments/").json()["results"][0]["id"]
    site.post(f"{at}amendments/{first}/decide/", status="accepted", version=1, text="The chair likes it.")
    site.post(f"{at}amendments/{first}/comment/", text="Ask counsel about the date.")
    own = site.post(f"{at}amendments/", kind="add_section", section="s3", addition="SEC. 4. REVIEW.\nYearly.")
    package = site.post(f"{at}packages/", name="For the chair", items=[first, own["id"]])["id"]
    work(site.post(f"{at}retests/", package=package, pool="general", size=12, model="own-server")["id"])
    site.keep(f"{at}amendments/{first}/", "history/")
    site.keep(f"{at}packages/{package}/", "text/")
    site.keep(f"{at}retests/")
    return package


def bill_with_a_wrong_print(site):
    """A run, a real reprint that moves an amendment, another bill's file, and then the run's workbook."""
    bill = site.bill("ferries.txt", FERRIES.encode())
    run = site.run(bill, "consensus", agents=3, readers=1, max_rounds=1, provisions=1, confirmers=0)
    fare = "(a) The fare for a crossing shall be $4 for each adult."
    site.post(f"bills/{bill}/amendments/", kind="reword", section="s2", at="s2.1", text=fare)
    revised = FERRIES.replace("SEC. 3.", "SEC. 4.").replace("SEC. 2.", "SEC. 2. AIM.\nFair fares.\nSEC. 3.")
    for name, text in (("ferries-2.txt", revised), ("kennels.txt", KENNELS)):
        read_print(site.post(f"bills/{bill}/prints/", file=SimpleUploadedFile(name, text.encode()))["id"])
    site.export(ExportKind.WORKBOOK, run=run)
    return bill


def edited_census_pools(site, browser):
    """Three copies: one as it was, one with a persona reworded, and one with its last deleted."""
    original = Pool.objects.get(slug="chicago-residents").pk
    copies = [site.post(f"pools/{original}/copy/", workspace="office")["id"] for _ in range(3)]
    _, reworded, cut = (Pool.objects.get(pk=each) for each in copies)
    persona = reworded.personas.first()
    form = {"pool": reworded.pk, "name": persona.name, "description": "You own six car parks.", "weight": 1}
    browser.post(reverse("admin:personas_persona_change", args=[persona.pk]), form)
    browser.post(reverse("admin:personas_persona_delete", args=[cut.personas.last().pk]), {"post": "yes"})
    for each in copies:
        site.keep(f"pools/{each}/personas/")
    return dict(zip(("untouched", "reworded", "cut"), copies, strict=True))


def fill(site, browser, standin):
    notes = site.post("collections/", name="Notes")["id"]
    site.post(
        f"collections/{notes}/documents/", documents=SimpleUploadedFile("note.txt", FISCAL_NOTE.encode())
    )
    read_document(site.get("documents/").json()["results"][0]["id"])
    bill = site.bill(SAMPLE.name, SAMPLE.read_bytes(), confidential=True)
    made = runs(site, standin, bill)
    package = desk(site, bill, made["consensus"])
    for kind in ExportKind.values:
        site.export(kind, run=made["consensus"])
    site.export(ExportKind.AMENDMENTS, package=package)
    for name in ("committee", "debate", "plenary"):
        site.export(ExportKind.RATINGS, run=made[name])
    misprinted = bill_with_a_wrong_print(site)
    for path in (
        "documents/",
        "exports/",
        "tokens/",
        "workspaces/office/members/",
        "workspaces/office/budget/",
    ):
        site.keep(path)
    return {
        "bills": {"confidential": bill, "misprinted": misprinted},
        "runs": made,
        "package": package,
        "pools": edited_census_pools(site, browser),
    }


def read_back(site):
    api = {path: site.get(path).json() for path in site.kept}
    prints = [row for path in api if path.endswith("/prints/") for row in api[path]["results"]]
    files = [f"prints/{row['id']}/file/" for row in prints]
    files += [
        f"{kind}{row['id']}/file/" for kind in ("documents/", "exports/") for row in api[kind]["results"]
    ]
    return {
        "api": api,
        "files": {path: hashlib.sha256(site.get(path).getvalue()).hexdigest() for path in files},
        "calls": {str(job.pk): dict(job.calls.values_list("key", "digest")) for job in Job.objects.all()},
        "audit": [
            [entry.at.isoformat(), entry.actor and entry.actor.username, entry.action, entry.subject]
            for entry in AuditEntry.objects.order_by("pk")
        ],
    }


def main(folder):
    prepare()
    with StandIn(panel.amending) as standin:
        tokens = people_and_model(f"{standin.url}/v1")
        site, browser = Site(tokens["ada"]), Client(headers=SITE)
        browser.force_login(User.objects.get(username="ada"))
        names = {"password": PASSWORD, "tokens": tokens, **fill(site, browser, standin)}
    # These two are most of a new site's size, and every start loads them again.
    Pool.objects.filter(slug__in=["us-adults", "chicago-adults"]).delete()
    expected = json.dumps(read_back(site), indent=1, ensure_ascii=False)
    (folder / "names.json").write_text(json.dumps(names, indent=1) + "\n")
    (folder / "expected.json.gz").write_bytes(gzip.compress(expected.encode(), mtime=0))
    write_backup(folder / "backup.zip")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
