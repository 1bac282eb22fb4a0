"""The embedded model, which needs no key and sends nothing anywhere."""

import asyncio
import time
from pathlib import Path

from apps.llm.interface import CHARACTERS_A_TOKEN, ModelSpec, Progress, Reply, Request, WindowError
from apps.llm.local.host import HOST, QueuedCall

# Enough for personas to differ, while a small model still copies a passage faithfully.
TEMPERATURE = 0.4


class LocalProvider:
    """The provider for the model that runs on this machine."""

    def __init__(self, spec: ModelSpec, home: Path) -> None:
        self._spec = spec
        self._home = home.absolute()

    async def prepare(self, progress: Progress) -> None:
        if HOST.holds(self._spec.model, self._spec.window):
            return
        ready = asyncio.wrap_future(HOST.submit(QueuedCall(self._spec.model, self._spec.window, self._home)))
        started = time.monotonic()
        try:
            progress(f"Preparing {self._spec.model}")
            while not (await asyncio.wait([ready], timeout=1))[0]:
                status = HOST.status or "Waiting for the local model to finish other calls"
                progress(f"{status} ({time.monotonic() - started:.0f} s)")
            await ready
        finally:
            ready.cancel()

    async def served_window(self) -> int | None:
        return None

    async def complete(self, request: Request) -> Reply:
        prompt = request.prompt
        spec = self._spec
        free = spec.window - int(prompt.length / CHARACTERS_A_TOKEN)
        temperature = TEMPERATURE if spec.temperature is None else spec.temperature
        call = {
            "system": prompt.system,
            "text": "\n\n".join(part for part in (prompt.shared, prompt.task) if part),
            "schema": request.schema,
            "reply_tokens": max(request.reply_tokens, min(request.reply_tokens * request.room, free)),
            "temperature": 0 if request.likeliest else temperature,
            "seed": request.seed,
        }
        queued = QueuedCall(spec.model, spec.window, self._home, call, spec.timeout * request.room)
        reply = Reply(**await asyncio.wrap_future(HOST.submit(queued)))
        if reply.detail == "prompt_too_long":
            raise WindowError(f"A prompt was too long for the context window of “{spec.model}”.")
        return reply

    async def close(self) -> None:
        """The model stays loaded for the next job."""
