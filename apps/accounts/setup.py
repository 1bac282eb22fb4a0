"""The link that creates the first admin. It stops working while there is an active one."""

import secrets
from datetime import timedelta

from django.core import signing
from django.urls import reverse

from apps.accounts.access import site_admins

SALT = "first-admin"
LIFETIME = timedelta(days=1)


def setup_path() -> str | None:
    if site_admins().exists():
        return None
    return reverse("setup", args=[_signer().sign(secrets.token_hex(4))])


def is_setup_token(token: str) -> bool:
    try:
        _signer().unsign(token, max_age=LIFETIME)
    except signing.BadSignature:
        return False
    return setup_path() is not None


def _signer() -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=SALT, sep=".")
