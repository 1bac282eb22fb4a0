"""What holds on every route: errors, pages, limits and the cost of a list."""

import json
import uuid

import pytest
from django.db import connection
from django.db.models import FileField
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from rest_framework.test import APIClient
from rest_framework.throttling import UserRateThrottle

from apps.accounts.models import Role, User
from apps.bills.models import Bill
from apps.journal.models import Job
from apps.runs.models import Run
from portal.api_urls import router
from tests.accounts.test_every_route import World
from tests.api.calling import Script
from tests.letters import writing

JSON, HUGE = "application/json", 10**30


def test_every_refusal_has_one_shape_and_names_its_cause(api, bill):
    order = {"bill": str(bill.pk)}
    refusals = [
        ("GET", "/api/", "", JSON, 404, "no such route"),
        ("POST", "/api/v1/runs", "{}", JSON, 404, "end in a slash"),
        ("GET", "/api/v1/runs/7/", "", JSON, 404, "no such route"),
        ("GET", f"/api/v1/runs/{uuid.uuid4()}/", "", JSON, 404, "No Run"),
        ("PUT", "/api/v1/runs/", "{}", JSON, 405, "not allowed"),
        ("POST", "/api/v1/schema/", "{}", JSON, 405, "not allowed"),
        ("POST", "/api/v1/runs/", "<run/>", "text/xml", 415, "text/xml"),
        ("POST", "/api/v1/runs/", "{", JSON, 400, "JSON parse error"),
        ("POST", "/api/v1/runs/", "[]", JSON, 400, "Expected a dictionary"),
        ("POST", "/api/v1/runs/", "[" * 100_000, JSON, 400, "too deeply"),
        ("POST", "/api/v1/runs/", "x", "multipart/form-data", 400, "boundary"),
        ("POST", "/api/v1/runs/", " " * 3 * 2**20, JSON, 413, "2.5 MB"),
        ("POST", "/api/v1/runs/", "a=1&" * 10_001, "application/x-www-form-urlencoded", 400, "number of"),
        ("POST", "/api/v1/runs/", json.dumps(order | {"settings": {"context": "a\0"}}), JSON, 400, "NUL"),
        ("POST", "/api/v1/runs/", json.dumps(order | {"settings": {"\ud800": 1}}), JSON, 400, "surrogate"),
        ("POST", "/api/v1/runs/", json.dumps(order | {"seed": HUGE}), JSON, 400, "seed"),
        (
            "POST",
            "/api/v1/collections/",
            json.dumps({"name": {"a": 1}}),
            JSON,
            400,
            "name: Not a valid string",
        ),
        ("PATCH", f"/api/v1/bills/{bill.pk}/access/", '{"privat": true}', JSON, 400, "no field “privat”"),
        ("GET", "/api/v1/bills/?q=%00", "", JSON, 400, "NUL"),
        ("GET", f"/api/v1/prints/{bill.latest_print().pk}/sections/%00/", "", JSON, 400, "NUL"),
        ("GET", f"/api/v1/pools/{HUGE}/personas/", "", JSON, 404, "No Pool"),
        ("GET", f"/api/v1/documents/?collection={HUGE}", "", JSON, 400, "collection"),
        ("GET", f"/api/v1/bills/?page={HUGE}", "", JSON, 404, "Invalid page"),
        ("GET", "/api/v1/bills/?page_size=501", "", JSON, 400, "page_size"),
        ("GET", "/api/v1/bills/?private=perhaps", "", JSON, 400, "private"),
        ("GET", "/api/v1/runs/?status=done", "", JSON, 400, "status"),
        ("GET", "/api/v1/workspaces/office/members/", "", JSON, 403, "Your role"),
    ]
    for method, path, data, kind, status, cause in refusals:
        response = api.client.generic(method, path, data, kind, headers={"Accept": "text/html"})
        assert (response.status_code, response["Content-Type"]) == (status, JSON), (path, cause)
        assert cause in response.json()["detail"]
        assert set(response.json()) <= {"detail", "errors"}
    assert set(APIClient().get("/api/v1/runs/").json()) == {"detail"}
    assert "host" in api.client.get("/api/v1/runs/", headers={"Host": "a b"}).json()["detail"]
    assert not Job.objects.exists()


def test_a_user_who_asks_too_often_is_told_when_to_come_back(api, owner, monkeypatch):
    monkeypatch.setitem(UserRateThrottle.THROTTLE_RATES, "user", "3/minute")
    answers = [api.client.get(f"/api/v1/{each}/") for each in ("bills", "runs", "pools", "bills")]
    assert [each.status_code for each in answers] == [200, 200, 200, 429]
    assert 0 < int(answers[-1]["Retry-After"]) <= 60
    assert "throttled" in answers[-1].json()["detail"]
    assert owner.rows("bills/") == []


def twin(row, **changes):
    """An unsaved copy, with a key of its own."""
    fields = row._meta.concrete_fields
    values = {each.attname: getattr(row, each.attname) for each in fields if not each.primary_key}
    values |= {each.name: values[each.name].name for each in fields if isinstance(each, FileField)}
    return type(row)(**values | changes)


def counted(api, path):
    with CaptureQueriesContext(connection) as queries:
        found = api.client.get(path)
    assert found.status_code == 200, (path, found.content)
    return len(queries), found.json()


@pytest.mark.slow
def test_ten_thousand_runs_are_listed_in_as_many_queries_as_one(office, api, bill):
    run = office.start(bill)
    api.get("runs/")
    alone, _ = counted(api, "/api/v1/runs/")
    jobs = Job.objects.bulk_create(twin(run.job, status="failed") for _ in range(9_999))
    Run.objects.bulk_create(twin(run, job_id=job.pk) for job in jobs)
    Run.objects.update(created=run.created)  # so that only the tie-break orders them
    pages = [counted(api, f"/api/v1/runs/?page_size=500&page={number}") for number in (1, 2, 20)]
    assert [(count, page["count"]) for count, page in pages] == [(alone, 10_000)] * 3
    ids = [row["id"] for _, page in pages for row in page["results"]]
    assert ids == sorted(set(ids))
    assert [row["id"] for row in api.rows("runs/", status="queued", bill=bill.pk)] == [str(run.pk)]


def fill(world, office, api):
    """A second row for each list that the world has only one in."""
    world.bill.whipped_members.create(name="Pat Quill")
    values, bill = world.values, f"bills/{world.bill.pk}"
    quick = {"procedure": "quick", "model": "openai:test"}
    api.post(f"runs/{office.run(world.bill, seed=2).pk}/to-desk/")
    items = [each["id"] for each in api.rows(f"{bill}/amendments/")]
    api.post(f"{bill}/amendments/{values['item_id']}/comment/", text="Fine.")
    api.post(f"{bill}/packages/", 201, name="More", items=items)
    api.post(f"{bill}/retests/", 201, item=items[-1], size=2)
    api.post(f"{bill}/filed/our-own/", 201, item=items[-1])
    api.post("ensembles/", 201, bill=world.bill.pk, repeats=2, **quick)
    api.post("experiments/", 201, bills=[world.bill.pk], repeats=2, **quick)
    api.post("exports/", 201, run=world.run.pk, kind="ratings.csv")
    api.post("bills/", 201, text="Buses shall be free.", workspace="office")
    api.post("collections/", 201, name="More", workspace="office")
    office.api(world.users["owner"])  # a second token
    api.post("workspaces/office/invitations/", 201, guest="Alan")
    api.post("auditions/", 201, persona=values["persona_id"], text="No fees.", model="claude-haiku")
    api.post("castings/", 201, pool=values["pool_id"], text="No fees.", model="claude-haiku")
    spoken = world.run.job.calls.get(pk=values["call_id"])
    api.post(f"jobs/{world.run.pk}/follow-ups/", 201, call=spoken.key, question="And?")
    profile = api.rows("workspaces/office/models/")[0]["id"]
    api.post("measurements/", 201, profile=profile, short=True)
    office.member(Role.VIEWER, "owner", "second")
    office.workspace.transcripts.create(name="Tuesday", said=[])
    (letter,) = writing.comments(office, world.bill, "No fees.")
    api.post(
        f"{bill}/positions/", 201, letter=letter.pk, section="bill", stance="against", quotation="No fees."
    )
    api.post(f"{bill}/letter-readings/{values['reading_id']}/cancel/")
    api.post(f"{bill}/letter-readings/", 201)
    twin(world.run.print).save()
    twin(office.workspace.laws.get()).save()
    twin(world.benchmark, slug="again").save()
    twin(office.workspace.collections.get(name="Letters").documents.get()).save()


@pytest.mark.slow
def test_no_list_makes_a_query_for_each_row(office, standin):
    world = World(office)
    User.objects.filter(username="owner").update(is_superuser=True)
    api = Script(office, world.users["owner"])
    fill(world, office, api)
    several = 0
    for route in router.urls:
        path = reverse(route.name, kwargs={key: world.values[key] for key in route.pattern.converters})
        if "get" not in route.callback.actions:
            continue
        first = api.client.get(path, {"q": "e"})
        if first.streaming or first["Content-Type"] != JSON or first.status_code != 200:
            continue
        assert not isinstance(first.json(), list), f"{path} has no pages"
        if "results" in first.json():
            path += "?q=the&" if route.name == "api-print-search" else "?"
            (one, _), (every, page) = (counted(api, f"{path}page_size={size}") for size in (1, 500))
            assert one == every, path
            assert page["count"] > 1 or not route.name.endswith("-list"), f"{path} has too few rows to tell"
            several += page["count"] > 1
    assert several >= sum(route.name.endswith("-list") for route in router.urls)


@pytest.mark.slow
def test_a_filter_tells_nothing_of_a_hidden_bill(office, api, owner, bill):
    api.post("ensembles/", 201, bill=bill.pk, repeats=2, procedure="quick")
    api.post("exports/", 201, run=office.run(bill).pk)
    asked = {"bills/": {"q": "fees"}} | {
        f"{each}/": {"bill": bill.pk} for each in ("runs", "exports", "ensembles")
    }
    assert all(owner.rows(path, **query) for path, query in asked.items())
    Bill.objects.update(private=True)
    assert not any(owner.get(path, **query)["count"] for path, query in asked.items())
    assert owner.get(f"bills/{bill.pk}/", 404) == owner.get(f"bills/{uuid.uuid4()}/", 404)
