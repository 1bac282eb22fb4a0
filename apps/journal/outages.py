"""Waits out an outage of the database or the disk, so that answers already paid for are not dropped."""

import asyncio
import logging
import time
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from asgiref.sync import sync_to_async
from django.conf import settings
from django.db import connections

from apps.accounts.outages import outage_behind

log = logging.getLogger(__name__)

PAUSE = 0.5
OUTAGE_MULTIPLE = 6  # the database is waited for this many times as long as a provider
P = ParamSpec("P")
T = TypeVar("T")


async def retry_through_outage(store: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Calls `store` in a thread, and again while an outage lasts. It must be one transaction."""
    began = time.monotonic()
    logged = ""
    while True:
        try:
            return await sync_to_async(store)(*args, **kwargs)
        except Exception as error:
            outage = outage_behind(error)
            if not outage:
                raise
            await sync_to_async(connections.close_all)()
            if time.monotonic() - began > OUTAGE_MULTIPLE * settings.OUTAGE_SECONDS:
                raise
            if outage != logged:
                log.warning("%s Work waits.", outage)
                logged = outage
        await asyncio.sleep(PAUSE)
