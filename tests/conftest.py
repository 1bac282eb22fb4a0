import asyncio

import pytest
from django.core.cache import caches
from django.core.files.base import ContentFile
from hypothesis import settings as hypothesis
from rest_framework.test import APIClient

from apps.accounts.actions import add_member, issue_token
from apps.accounts.models import Role, Workspace
from apps.bills.actions import upload_bill
from apps.bills.tasks import read_print
from apps.journal.worker import Host
from apps.runs.actions import start_run
from apps.runs.plan import Order, choose, plan_run
from portal.prepare import load_shipped_data
from tests import panel
from tests.measures import words
from tests.needs import SAMPLE
from tests.standin.server import StandIn
from tests.standin.tavily import Tavily

hypothesis.register_profile("seeded", derandomize=True, max_examples=150, deadline=None, database=None)
hypothesis.load_profile("seeded")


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
        read_print(str(bill.latest_print().pk))
        bill.refresh_from_db()
        return bill

    def start(self, bill=None, **order):
        order = Order(**{"procedure": "quick", "pool": "general", "model": "openai:test", "seed": 1} | order)
        return start_run(self.analyst, plan_run(bill or self.bill(), choose(self.workspace, order)))

    def work(self, run):
        asyncio.run(Host().work(run.pk))
        return type(run).objects.get(pk=run.pk)

    def run(self, bill=None, **order):
        return self.work(self.start(bill, **order))


@pytest.fixture
def office(transactional_db):
    load_shipped_data()
    return Office()


@pytest.fixture
def by_words(monkeypatch):
    monkeypatch.setattr("apps.measures.embedding.embedder", lambda _: words.embed)


@pytest.fixture
def tavily(monkeypatch):
    with Tavily() as server:
        for name, value in server.environ().items():
            monkeypatch.setenv(name, value)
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
