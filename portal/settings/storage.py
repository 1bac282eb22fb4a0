"""The part of the settings that says where things are kept: in the data folder, or on shared servers."""

import json
import re
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

from portal.home import open_home
from portal.variables import env_text

PLENUM_HOME, SECRET_KEY = open_home(env_text("PLENUM_SECRET_KEY"))


def _database(url: str) -> dict[str, Any]:
    if not url:
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": PLENUM_HOME / "plenum.sqlite3",
            # Several processes write at once; without IMMEDIATE they fail instead of waiting their turn.
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                # Or a deleted bill's words would stay in the file's free pages.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
            },
        }
    try:
        given = environ.Env.db_url_config(url) if re.match(r"postgres(ql)?://", url) else {}
    except ValueError:  # whose message may quote the password
        given = {}
    if not given.get("NAME"):
        raise ImproperlyConfigured("Write DATABASE_URL like postgres://USER:PASSWORD@HOST:5432/NAME.")
    # So that a server that has gone silent is given up after half a minute.
    patience = {
        "connect_timeout": 10,
        "keepalives_idle": 10,
        "keepalives_interval": 5,
        "tcp_user_timeout": 30_000,
    }
    options = {**patience, **given.get("OPTIONS", {})}
    return {**given, "OPTIONS": options, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}


def _files(given: str) -> dict[str, Any]:
    try:
        storage = json.loads(given or '{"BACKEND": "django.core.files.storage.FileSystemStorage"}')
    except ValueError:
        storage = None
    if not (isinstance(storage, dict) and "BACKEND" in storage):
        raise ImproperlyConfigured('Write PLENUM_STORAGE as JSON, like {"BACKEND": "...", "OPTIONS": {...}}.')
    return storage


DATABASES = {"default": _database(env_text("DATABASE_URL"))}

STORAGES = {
    "default": _files(env_text("PLENUM_STORAGE")),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
MEDIA_ROOT = PLENUM_HOME / "files"  # served only by views that check access
FILE_UPLOAD_PERMISSIONS = 0o600

CHANNEL_LAYERS: dict[str, Any] = {}
CACHES: dict[str, Any] = {
    # It counts failed sign-ins, which a full cache would forget.
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
    "process": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "LOCATION": "process"},
    "none": {"BACKEND": "django.core.cache.backends.dummy.DummyCache"},
}
if _redis := env_text("REDIS_URL"):
    if not _redis.startswith(("redis://", "rediss://", "unix://")):
        raise ImproperlyConfigured("Write REDIS_URL like redis://HOST:6379/0.")
    CACHES["default"] = {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": _redis,
        "KEY_PREFIX": "plenum",
        "OPTIONS": {"socket_timeout": 5, "socket_connect_timeout": 5},
    }
    # The other Redis layer times out when it is idle.
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [_redis], "prefix": "plenum"},
    }
