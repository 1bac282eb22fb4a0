"""What was got with an old way of signing in ends with it."""

import asyncio

import pytest
from asgiref.sync import sync_to_async
from django.core.exceptions import PermissionDenied
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from apps.accounts.actions import issue_token, password_path
from apps.accounts.models import User
from apps.journal import socket as job_socket
from tests.accounts import visiting
from tests.accounts.visiting import ANOTHER, PASSWORD, edit, inside, signed_in
from tests.sockets import connected


def works(script):
    return script.get("/api/v1/bills/").status_code == 200


def choose_by_link(user):
    visitor = Client()
    form = visitor.get(password_path(User.objects.get(pk=user.pk))).url
    visitor.post(form, {"new_password1": ANOTHER, "new_password2": ANOTHER})
    return visitor


@pytest.mark.parametrize("way", ["mail", "link", "admin", "turned off", "own", "command"])
def test_tokens_and_sessions_end_with_the_password(office, ada, as_root, mailoutbox, monkeypatch, way):
    script, browser, colleague = office.api(ada), signed_in(), office.api()
    assert works(script)
    if way == "mail":
        visiting.ask_for_reset(ada.email)
        visiting.reset_by(visiting.link_in(mailoutbox[0]))
    elif way == "link":
        choose_by_link(ada)
    elif way == "own":
        given = {"oldpassword": PASSWORD, "password1": ANOTHER, "password2": ANOTHER}
        page = signed_in().post(reverse("account_change_password"), given, follow=True)
        assert "1 API token of ada stopped working" in page.text
    elif way == "command":
        monkeypatch.setattr("getpass.getpass", lambda prompt: ANOTHER)
        call_command("changepassword", "ada")
    else:
        visiting.set_in_admin(as_root, ada, ANOTHER if way == "admin" else None)
    assert (works(script), inside(browser), works(colleague)) == (False, False, True)
    assert any(
        "1 API token, because the password was replaced" in line for line in visiting.log(as_root, "ada")
    )


def test_the_admins_own_password_page_is_no_way_round(ada):
    given = {"old_password": PASSWORD, "new_password1": ANOTHER, "new_password2": ANOTHER}
    assert signed_in().post(reverse("admin:password_change"), given).url == reverse("account_change_password")
    assert inside(signed_in())


def test_a_password_that_is_refused_ends_nothing(office, ada, as_root):
    script = office.api(ada)
    assert "too short" in visiting.set_in_admin(as_root, ada, "short").text
    assert works(script)
    assert not visiting.log(as_root, "password")


def test_the_token_from_adduser_outlives_its_first_password_only(office):
    script = office.api()
    assert inside(choose_by_link(office.analyst))
    assert works(script)
    choose_by_link(office.analyst)
    assert not works(script)


def test_a_token_cannot_make_another_but_a_session_can(office, ada):
    refused = office.api(ada).post("/api/v1/tokens/", {"name": "Spare"})
    assert (refused.status_code, ada.tokens.count()) == (403, 1)
    assert "cannot make another" in refused.json()["detail"]
    assert signed_in().post("/api/v1/tokens/", {"name": "Spare"}).status_code == 201


def test_a_request_that_began_before_a_reset_makes_no_token(ada, as_root):
    visiting.set_in_admin(as_root, ada)
    with pytest.raises(PermissionDenied):
        issue_token(ada, "Late", ada)


def test_a_second_factor_ends_every_other_way_in(office, ada, as_root):
    script, older, own, copied = office.api(ada), signed_in(), signed_in(), Client()
    copied.cookies["sessionid"] = own.cookies["sessionid"].value
    assert all(map(inside, (older, copied)))
    assert "because two-factor sign-in was turned on" in visiting.turn_on_second_factor(own).text
    assert (works(script), inside(older), inside(copied), inside(own)) == (False, False, False, True)
    assert visiting.log(as_root, "second factor") == [
        "ada turned on their own two-factor sign-in, from 127.0.0.1."
    ]


def test_a_second_factor_closes_an_older_sessions_socket(office, ada, standin, monkeypatch):
    monkeypatch.setattr(job_socket, "RECHECK_ACCESS", 0.05)
    run, own = office.start(), signed_in()
    cookie = f"sessionid={signed_in().cookies['sessionid'].value}"

    async def watch():
        async with connected(f"/ws/runs/{run.pk}/?after=1", cookie=cookie) as socket:
            await sync_to_async(visiting.turn_on_second_factor)(own)
            return (await socket.receive_output(20))["code"]

    assert asyncio.run(watch()) == job_socket.FORBIDDEN


def test_a_lost_phone_is_signed_out(ada, as_root):
    phone = signed_in()
    visiting.turn_on_second_factor(phone)
    given = {"action": "remove_second_factor", "_selected_action": ada.pk}
    as_root.post(reverse("admin:accounts_user_changelist"), given)
    assert (inside(phone), inside(signed_in())) == (False, True)


def test_bringing_an_account_back_revives_no_token_or_session(office, as_root):
    script, browser = office.api(), Client()
    browser.force_login(office.analyst)
    for tick in (None, "on"):
        assert edit(as_root, office.analyst, {"is_active": tick}).status_code == 302
    assert (works(script), inside(browser)) == (False, False)
