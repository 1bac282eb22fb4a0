"""What people do on the pages about accounts."""

import re
import time

from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.test import Client
from django.urls import reverse
from lxml import html

PASSWORD, ANOTHER = "a long pass phrase", "another pass phrase"


def signed_in(name="ada", password=PASSWORD):
    client = Client()
    client.post("/login/", {"login": name, "password": password})
    return client


def inside(client):
    return client.get("/w/office/").status_code == 200


def page_of(row, page="change"):
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_{page}", args=[row.pk])


def edit(client, row, changes):
    """Saves its admin form as it is drawn, but for the changes. None clears a tick box."""
    page = html.fromstring(client.get(page_of(row)).text)
    form = dict(page.get_element_by_id(f"{row._meta.model_name}_form").form_values()) | changes
    return client.post(page_of(row), {name: value for name, value in form.items() if value is not None})


def set_in_admin(client, user, password=ANOTHER):
    """None turns the password off."""
    given = {"usable_password": "true", "password1": password, "password2": password}
    given = given if password else {"usable_password": "false", "unset-password": ""}
    return client.post(reverse("admin:auth_user_password_change", args=[user.pk]), given, follow=True)


def ask_for_reset(address):
    return Client().post(reverse("account_reset_password"), {"email": address}, follow=True)


def link_in(mail):
    return re.search(r"http://testserver(/account/\S+)", mail.body)[1]


def reset_by(link):
    visitor = Client()
    if form := visitor.get(link).get("Location"):
        visitor.post(form, {"password1": ANOTHER, "password2": ANOTHER})


def turn_on_second_factor(client):
    asked = client.get(reverse("mfa_activate_totp"), follow=True)
    if not hasattr(asked.context["form"], "secret"):
        asked = client.post(asked.redirect_chain[-1][0], {"password": PASSWORD}, follow=True)
    code = format_hotp_value(hotp_value(asked.context["form"].secret, int(time.time()) // 30))
    return client.post(reverse("mfa_activate_totp"), {"code": code}, follow=True)


def log(client, search=""):
    """What the audit log's page says, the newest first."""
    page = html.fromstring(client.get(reverse("admin:accounts_auditentry_changelist"), {"q": search}).text)
    return [" ".join(" ".join(cell.itertext()).split()) for cell in page.find_class("field-what_happened")]
