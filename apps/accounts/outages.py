"""Tells a failure of the machine, which waiting can mend, from a fault in Plenum."""

import errno
import shutil
import sqlite3
import sys

from django.conf import settings
from django.db import InterfaceError, OperationalError

FULL = "The disk is full, so nothing more can be stored. What was stored is safe."
NO_DATABASE = "The database cannot be reached just now."
NO_CACHE = "Redis cannot be reached just now."
RESERVE = 4 * 2**20  # bytes; with less, the disk counts as full
TEMPORARY_SQLITE_ERRORS = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
POSTGRES_DISK_FULL = "53100"
POSTGRES_TOO_LARGE = "54"  # the class of codes for exceeding one of its limits


def outage_behind(error: BaseException) -> str:
    """A sentence that quotes nobody's data, or nothing if this is no outage."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return FULL
    if isinstance(error, InterfaceError):
        return NO_DATABASE
    if isinstance(error, OperationalError):
        return _of_the_database(error.__cause__)
    redis = sys.modules.get("redis.exceptions")  # loaded only where it is used
    return NO_CACHE if redis and isinstance(error, redis.ConnectionError | redis.TimeoutError) else ""


def disk_is_full() -> bool:
    return shutil.disk_usage(settings.PLENUM_HOME).free < RESERVE


def _of_the_database(cause: BaseException | None) -> str:
    if isinstance(cause, sqlite3.Error):
        code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_FULL or (code in TEMPORARY_SQLITE_ERRORS and disk_is_full()):
            return FULL
        return NO_DATABASE if code in TEMPORARY_SQLITE_ERRORS else ""
    state = getattr(cause, "sqlstate", None) or ""
    if state == POSTGRES_DISK_FULL:
        return FULL
    return "" if state.startswith(POSTGRES_TOO_LARGE) else NO_DATABASE
