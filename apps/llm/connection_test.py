"""One tiny call, which tells a site admin at once whether a profile's address, key and model id work.

It is no job: it sends no bill, is never tried again, and its reply is not kept.
"""

import asyncio
import time
from dataclasses import replace

from django.conf import settings
from django.core.exceptions import ValidationError

from apps.llm.catalogue import spec_of
from apps.llm.credentials import key_for
from apps.llm.interface import BlockedError, ModelSpec, Prompt, Request, TransientError
from apps.llm.models import ModelProfile
from apps.llm.providers import open_provider
from apps.llm.replies import form, schema_of

GREETING = Prompt("Reply with one JSON object.", "", 'This is a test of the connection. Give "ready": true.')
LONGEST_WAIT = 30  # seconds, as a page is waiting


def seconds_to_answer(profile: ModelProfile) -> float:
    """Raises ValidationError, with the cause, if the model does not answer."""
    if profile.is_local:
        raise ValidationError("It runs on this machine, so it has no connection. `plenum doctor` checks it.")
    spec = replace(spec_of(profile), timeout=min(profile.timeout, LONGEST_WAIT))
    try:
        return asyncio.run(_greet(spec, key_for(spec)))
    except (BlockedError, TransientError) as error:
        # Providers word their refusals for a paused job.
        raise ValidationError(str(error).replace("then resume", "then test it again")) from error


async def _greet(spec: ModelSpec, key: str) -> float:
    schema = schema_of(form("Ready", ready=(bool, ...)))
    provider = open_provider(spec, key=key, home=settings.PLENUM_HOME)
    began = time.monotonic()
    try:
        await provider.complete(Request(GREETING, schema, 50, seed=1, thinking=spec.thinking_for("cheap")))
        return time.monotonic() - began
    finally:
        await provider.close()
