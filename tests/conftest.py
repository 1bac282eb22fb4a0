import asyncio
from unittest import mock

import environ
import pytest
from django.core.cache import caches
from django.core.files.base import ContentFile
from django.db import connections
from hypothesis import settings as hypothesis
from rest_framework.test import APIClient

from apps.accounts.actions import add_member, issue_token
from apps.accounts.models import Role, Workspace
from apps.bills.actions import upload_bill
from apps.bills.tasks import read_print
from apps.journal.worker import JobHost
from apps.reader.reading import read_file
from apps.runs.actions import start_run
from apps.runs.plan import RunRequest, choose, plan_run
from tests import panel
from tests.database import Snapshot
from tests.debate_quality import words
from tests.needs import SAMPLE
from tests.smtp import mail_server
from tests.standin.server import StandIn
from tests.standin.tavily import Tavily

hypothesis.register_profile("seeded", derandomize=True, max_examples=150, deadline=None, database=None)
hypothesis.load_profile("seeded")

READINGS = {}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"db", "transactional_db"} & set(item.fixturenames) or item.get_closest_marker("django_db"):
            item.add_marker("database")


def read_here(path, progress, before_ocr, **wanted):
    """Once for each file, and with no process of its own, which takes a second to start."""
    if (key := (path.read_bytes(), *wanted.items())) not in READINGS:
        READINGS[key] = read_file(path, **wanted)
    return READINGS[key]


class Office:
    """One workspace with an analyst, driven through the same actions as the pages."""

    def __init__(self):
        self.analyst = self.member(Role.ANALYST)
        self.workspace = Workspace.objects.get(slug="office")

    def member(self, role, name=None, workspace="office"):
        return add_member(name or str(role), workspace, role)

    def api(self, user=None):
        return APIClient(headers={"Authorization": f"Token {issue_token(user or self.analyst)}"})

    def bill(self, content=None, name="bill.txt", **options):
        if content is None:
            content, name = SAMPLE.read_bytes(), SAMPLE.name
        bill, _ = upload_bill(
            self.analyst, self.workspace, ContentFile(content, name), queue=False, **options
        )
        with mock.patch("apps.bills.file_reading.read_in_sandbox", read_here):
            read_print(str(bill.latest_print().pk))
        bill.refresh_from_db()
        return bill

    def start(self, bill=None, **order):
        order = RunRequest(
            **{"procedure": "quick", "pool": "general", "model": "openai:test", "seed": 1} | order
        )
        return start_run(self.analyst, plan_run(bill or self.bill(), choose(self.workspace, order)))

    def work(self, run):
        asyncio.run(JobHost().work(run.pk))
        return type(run).objects.get(pk=run.pk)

    def run(self, bill=None, **order):
        return self.work(self.start(bill, **order))


@pytest.fixture(scope="session")
def first_start(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        return Snapshot()


@pytest.fixture
def transactional_db(first_start, django_db_blocker):
    """In place of pytest-django's. Commits are real, since the journal uses several threads."""
    with django_db_blocker.unblock():
        first_start.restore()
        yield
        connections.close_all()


@pytest.fixture
def office(transactional_db):
    return Office()


@pytest.fixture
def by_words(monkeypatch):
    monkeypatch.setattr("apps.encoder.process.encode", lambda _, texts, patience=None: words.embed(texts))


@pytest.fixture
def tavily(monkeypatch):
    with Tavily() as server:
        for name, value in server.environ().items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def inbox(settings):
    with mail_server() as server:
        for name, value in environ.Env.email_url_config(server.url).items():
            setattr(settings, name, value)
        settings.SENDS_MAIL = True
        yield server


@pytest.fixture
def standin(monkeypatch):
    with StandIn(panel.amending) as server:
        for name, value in server.environ().items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture(autouse=True)
def empty_cache():
    for cache in caches.all():
        cache.clear()
