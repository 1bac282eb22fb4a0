"""The link that creates the first admin. It stops working while there is an active one."""

import secrets
from datetime import timedelta

from django.core import signing
from django.urls import reverse

from apps.accounts.models import User

SALT = "first-admin"
LIFETIME = timedelta(days=1)


def setup_path() -> str | None:
    if User.objects.filter(is_superuser=True, is_active=True).exists():
        return None
    return reverse("setup", args=[signing.TimestampSigner(salt=SALT, sep=".").sign(secrets.token_hex(4))])


def opens_setup(token: str) -> bool:
    try:
        signing.TimestampSigner(salt=SALT, sep=".").unsign(token, max_age=LIFETIME)
    except signing.BadSignature:
        return False
    return setup_path() is not None
