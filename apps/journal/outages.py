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
TIMES_A_PROVIDERS = 6
P = ParamSpec("P")
T = TypeVar("T")


async def patiently(store: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """`store` must be one transaction."""
    began, told = time.monotonic(), ""
    while True:
        try:
            return await sync_to_async(store)(*args, **kwargs)
        except Exception as error:
            if not (outage := outage_behind(error)):
                raise
            await sync_to_async(connections.close_all)()
            if time.monotonic() - began > TIMES_A_PROVIDERS * settings.OUTAGE_SECONDS:
                raise
            if outage != told:
                log.warning("%s Work waits.", told := outage)
        await asyncio.sleep(PAUSE)
