"""The OpenAPI description: that it is valid, that the API keeps to it, and that its page works."""

import io
from collections import Counter

import pytest
import schemathesis
from django.core.management import call_command
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect, sync_playwright
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from apps.accounts.actions import issue_token
from apps.accounts.models import User
from apps.procedures.registry import PROCEDURES
from portal.api_urls import description
from tests.accounts.test_every_route import World
from tests.api.calling import MODEL
from tests.needs import chromium

CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]
NAMES = sorted(PROCEDURES["consensus"].settings_type.model_json_schema()["properties"])
SETTINGS = st.dictionaries(
    st.sampled_from(NAMES), st.none() | st.integers() | st.floats(-9, 9) | st.text(), max_size=2
)


@pytest.mark.slow
def test_the_description_is_valid_and_made_without_a_warning():
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=io.StringIO())
    operations = [each for path in description()["paths"].values() for each in path.values()]
    assert len({each["operationId"] for each in operations}) == len(operations)


class Fuzzer:
    """As an owner who also runs the site, on real rows. Each request is undone, so the next finds them."""

    def __init__(self, office):
        world = World(office)
        owner, self.values = world.users["owner"], world.values
        User.objects.filter(pk=owner.pk).update(is_superuser=True)
        self.headers = {"Authorization": f"Token {issue_token(owner)}", "Host": "testserver"}
        self.values["token_id"] = owner.tokens.get().pk
        ids = {name: str(self.values[f"{name}_id"]) for name in ("bill", "run", "item", "package")}
        self.real = ids | {
            "bills": [ids["bill"]],
            "items": [ids["item"]],
            "persona": self.values["persona_id"],
            "profile": self.values["profile_id"],
            "benchmark": self.values["benchmark_slug"],
            "call": world.run.job.calls.get(pk=self.values["call_id"]).key,
            "section": self.values["key"],
            "kind": "reword",
            "workspace": "office",
            "procedure": "quick",
            "model": MODEL,
            "strong_model": MODEL,
            "version": 1,
            "repeats": 2,
        }
        self.statuses = {}

    def fuzz(self, operation, mode, examples):
        path = {each.name: str(self.values[each.name]) for each in operation.path_parameters}
        seen = self.statuses.setdefault(operation.label, Counter())

        @settings(max_examples=examples, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy(mode, path_parameters=path), st.booleans(), SETTINGS)
        def send(case, untouched, some_settings):
            if isinstance(case.body, dict) and not untouched:
                pool = self.values["pool_id"] if "castings" in operation.path else "general"
                real = self.real | {"pool": pool, "settings": some_settings}
                real |= {} if "amendments" in operation.path else {"kind": case.body.get("kind")}
                case.body = {name: real.get(name, value) for name, value in case.body.items()}
            with transaction.atomic():
                response = case.call(headers=self.headers)
                transaction.set_rollback(True)
            seen[response.status_code] += 1
            case.validate_response(response, checks=CHECKS)

        send()


@pytest.fixture
def one_connection():
    """As under Django's test client, so that a request stays in the transaction around it."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.mark.slow
@pytest.mark.parametrize("examples", [2, pytest.param(15, marks=pytest.mark.full)])
def test_schemathesis_finds_no_server_error(office, standin, one_connection, examples):
    fuzzer = Fuzzer(office)
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", get_wsgi_application(), headers=fuzzer.headers)
    for operation in (each.ok() for each in schema.get_all_operations()):
        fuzzer.fuzz(operation, GenerationMode.POSITIVE, examples)
        if operation.body or operation.query:
            fuzzer.fuzz(operation, GenerationMode.NEGATIVE, examples)
    seen, every = fuzzer.statuses, sum(fuzzer.statuses.values(), Counter())
    succeeded = [label for label, statuses in seen.items() if min(statuses) < 300]
    print(f"{len(seen)} operations, {len(succeeded)} with a success; {every.total()} requests: {dict(every)}")
    assert len(seen) == sum(map(len, description()["paths"].values()))
    shut = [label for label, statuses in seen.items() if set(statuses) <= {401, 403, 404}]
    assert shut == ["POST /api/v1/tokens/"]  # which takes a login cookie only
    assert len(succeeded) > 0.7 * len(seen)


@pytest.mark.full
def test_the_page_works_offline_under_the_sites_own_policy(office, live_server, client):
    client.force_login(office.analyst)
    cookie = {"name": "sessionid", "value": client.cookies["sessionid"].value, "url": live_server.url}
    policy, errors, asked = client.get("/account/")["Content-Security-Policy"], [], []
    assert client.get("/api/v1/docs/")["Content-Security-Policy"] == policy
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=["--no-proxy-server"])
        page = browser.new_page(base_url=live_server.url)
        page.context.add_cookies([cookie])
        page.on("pageerror", errors.append)
        page.on("console", lambda said: said.type == "error" and errors.append(said.text))
        page.on("request", lambda request: asked.append(request.url))
        page.goto("/account/")
        page.get_by_role("link", name="API reference").click()
        page.locator("[data-tag=token]").click()
        operation = page.locator("#operations-token-token_create")
        operation.locator(".opblock-summary-control").click()
        operation.get_by_role("button", name="Try it out").click()
        operation.get_by_role("button", name="Execute").click()
        expect(operation.locator(".live-responses-table tbody .response-col_status")).to_have_text("201")
        browser.close()
    assert errors == []
    assert all(url.startswith((live_server.url, "data:")) for url in asked)
    assert office.analyst.tokens.count() == 1
