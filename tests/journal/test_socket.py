import asyncio

from asgiref.sync import sync_to_async

from apps.accounts.actions import issue_token
from apps.journal import socket as job_socket
from apps.journal.worker import JobHost
from tests.sockets import connected, opens


async def until_finished(socket):
    events = [await socket.receive_json_from(60)]
    while events[-1]["data"].get("status") != "finished":
        events.append(await socket.receive_json_from(60))
    return events


def test_events_arrive_in_order_live_and_again_from_any_point(office, standin):
    run, token = office.start(), issue_token(office.analyst)
    path = f"/ws/runs/{run.pk}/"

    async def watch():
        async with connected(path, token) as socket:
            live, _ = await asyncio.gather(until_finished(socket), JobHost().work(run.pk))
        async with connected(f"{path}?after=7", token) as socket:
            return live, await until_finished(socket)

    live, later = asyncio.run(watch())
    assert [event["seq"] for event in live] == list(range(1, len(live) + 1))
    assert {"seats", "round", "proposal", "ratings", "decision"} <= {event["kind"] for event in live}
    assert later == live[7:]


def test_a_cookie_counts_only_on_our_own_pages(office, standin, client):
    path = f"/ws/runs/{office.start().pk}/"
    client.force_login(office.analyst)
    cookie = f"sessionid={client.cookies['sessionid'].value}"
    assert opens(path, cookie=cookie, origin="http://localhost")
    assert not opens(path, cookie=cookie, origin="http://elsewhere.test")
    assert not opens(f"{path}?after=soon", cookie=cookie)


def test_a_socket_closes_when_access_is_withdrawn(office, standin, monkeypatch):
    monkeypatch.setattr(job_socket, "RECHECK_ACCESS", 0.05)
    run, token = office.start(), issue_token(office.analyst)

    async def watch():
        async with connected(f"/ws/runs/{run.pk}/?after=1", token) as socket:
            await sync_to_async(office.analyst.memberships.all().delete)()
            return await socket.receive_output(60)

    assert asyncio.run(watch()) == {"type": "websocket.close", "code": job_socket.FORBIDDEN}


def test_a_socket_closes_when_its_token_is_revoked_or_its_session_ends(office, standin, monkeypatch, client):
    monkeypatch.setattr(job_socket, "RECHECK_ACCESS", 0.05)
    run, token = office.start(), issue_token(office.analyst)
    client.force_login(office.analyst)
    cookie = f"sessionid={client.cookies['sessionid'].value}"

    async def watch(end, **how):
        async with connected(f"/ws/runs/{run.pk}/?after=1", **how) as socket:
            await sync_to_async(end)()
            return (await socket.receive_output(60))["code"]

    assert asyncio.run(watch(office.analyst.tokens.all().delete, token=token)) == job_socket.FORBIDDEN
    assert asyncio.run(watch(client.logout, cookie=cookie)) == job_socket.FORBIDDEN
