import html
import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import jwt
from allauth.mfa.models import Authenticator
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.test import Client
from django.urls import reverse

from apps.accounts.actions import password_path
from apps.accounts.members import invite
from apps.accounts.models import AuditEntry, Role, User
from tests.accounts.visiting import PASSWORD, inside

NEWCOMER = {"username": "grace", "password1": PASSWORD, "password2": PASSWORD}


def sign_in(client, password=PASSWORD):
    return client.post("/login/", {"login": "ada", "password": password})


def test_an_invitation_admits_one_person_in_its_role(ada, client):
    sign_in(client)
    page = client.post("/w/office/people/", {"guest": "Grace", "role": "viewer"}, follow=True).text
    link, guest = re.search(r'id="link">(.*?)<', page)[1], Client()
    assert link not in client.get("/w/office/people/").text
    assert "in this workspace already" in client.post(link).text
    guest.post(link, NEWCOMER)
    assert inside(guest)
    assert User.objects.get(username="grace").memberships.get().role == Role.VIEWER
    assert Client().post(link, NEWCOMER | {"username": "eve"}).status_code == 404
    assert (
        "By invitation only" in Client().post(reverse("account_signup"), NEWCOMER | {"username": "eve"}).text
    )
    assert not User.objects.filter(username="eve").exists()


def test_the_last_owner_stays_and_a_former_owners_invitations_lapse(office, ada, client):
    sign_in(client)
    link = invite(ada, office.workspace, "Ada again", Role.OWNER)
    own, other = (reverse("role", args=["office", u.memberships.get().pk]) for u in (ada, office.analyst))
    assert "needs an owner" in client.post(own, {"role": "viewer"}, follow=True).text
    client.post(other, {"role": "owner"})
    assert client.get(link).status_code == 200
    client.post(own, {"role": "owner", "remove": ""})
    assert not inside(client)
    assert client.post(link).status_code == 404


def test_guessing_is_throttled_and_logged_without_what_was_typed(ada, client):
    for _ in range(5):
        sign_in(client, "wrong")
    assert "Too many failed" in sign_in(client).text
    assert not inside(client)
    client.post("/login/", {"login": "my-secret", "password": "x"})
    failed = AuditEntry.objects.filter(action="fail to sign in").order_by("pk")
    assert [(e.subject, e.detail) for e in failed] == [
        *[(f"accounts.user:{ada.pk}", "127.0.0.1")] * 5,
        ("", "127.0.0.1"),
    ]


def test_a_password_is_reset_by_mail_where_there_is_any(ada, client, mailoutbox, settings):
    path = reverse("account_reset_password")
    assert "sends no e-mail" in client.get(path).text
    settings.SENDS_MAIL = True
    for address in ("nobody@example.org", ada.email):
        client.post(path, {"email": address})
    (mail,) = mailoutbox
    form = client.get(re.search(r"http\S+/key/\S+", mail.body)[0]).url
    client.post(form, dict.fromkeys(("password1", "password2"), "another pass phrase"))
    sign_in(client, "another pass phrase")
    assert inside(client)
    assert {"reset password", "sign in"} <= set(AuditEntry.objects.values_list("action", flat=True))


def test_a_second_factor_is_encrypted_and_not_even_a_password_link_skips_it(ada, client):
    def code(step=0):
        return {"code": format_hotp_value(hotp_value(secret, int(time.time()) // 30 + step))}

    sign_in(client)
    asked = client.get(reverse("mfa_activate_totp")).url
    secret = client.post(asked, {"password": PASSWORD}, follow=True).context["form"].secret
    client.post(reverse("mfa_activate_totp"), code())
    assert secret not in json.dumps(Authenticator.objects.get(type="totp").data)

    ada.refresh_from_db()
    visitor = Client()
    visitor.post(visitor.get(password_path(ada)).url, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    visitor.post(reverse("mfa_authenticate"), {"code": "wrong"})
    assert not inside(visitor)
    visitor.post(reverse("mfa_authenticate"), code(1))
    assert inside(visitor)


def test_a_token_is_shown_once_and_can_be_revoked(ada, client):
    sign_in(client)
    token = re.search(r'id="token">(\w+)', client.post("/account/", {"name": "Notebook"}, follow=True).text)[
        1
    ]
    script = Client(headers={"Authorization": f"Token {token}"})
    assert script.get("/api/v1/bills/").status_code == 200
    assert token not in client.get("/account/").text
    client.post(reverse("token-revoke", args=[ada.tokens.get().pk]))
    assert script.get("/api/v1/bills/").status_code == 401


class Issuer(BaseHTTPRequestHandler):
    """Vouches for one person, who gives Ada's address as theirs if `email` is set."""

    email = ""

    def do_GET(self):
        url, person = f"http://{self.headers['Host']}", {"sub": "7", "preferred_username": "grace"}
        person |= {"email": self.email, "email_verified": True} if self.email else {}
        claims = person | {"iss": url, "aud": "plenum", "exp": int(time.time()) + 60}
        ends = {f"{name}_endpoint": f"{url}/{name}" for name in ("authorization", "token", "userinfo")}
        replies = {
            "/token": {"access_token": "a", "id_token": jwt.encode(claims, "k" * 32)},
            "/userinfo": person,
        }
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(replies.get(self.path, ends | {"issuer": url, "jwks_uri": url})).encode())

    do_POST = do_GET


def test_single_sign_on_admits_only_the_invited_and_never_by_an_address(office, ada, settings, monkeypatch):
    def through(client, page):
        start = html.unescape(re.search(r'action="([^"]*/oidc/[^"]*)"', client.get(page).text)[1])
        asked = parse_qs(urlsplit(client.post(start).url).query)
        client.get(asked["redirect_uri"][0], {"code": "c", "state": asked["state"][0]})
        return inside(client)

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Issuer) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        app = {"provider_id": "office", "name": "Office", "client_id": "plenum", "secret": "s"}
        app["settings"] = {"server_url": f"http://127.0.0.1:{server.server_port}"}
        settings.SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [app]}}
        monkeypatch.setattr(Issuer, "email", ada.email)
        assert not through(Client(), "/login/")
        monkeypatch.setattr(Issuer, "email", "")
        assert through(Client(), invite(ada, office.workspace, "Grace", Role.VIEWER))
        assert not office.workspace.invitations.exists()
        assert through(Client(), "/login/")
        server.shutdown()
