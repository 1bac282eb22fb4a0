"""What an HTTP error from a hosted model means, in words an analyst can act on."""

import math
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

from apps.llm.interface import BlockedError, Reply, TransientError, WindowError

# Only the wording tells these from any other rejected request.
TOO_LONG = re.compile(
    r"prompt is too long|context[ _](length|window|size|limit)|maximum model length"
    r"|input token count.*exceeds",
    re.IGNORECASE,
)
STATED_WINDOW = re.compile(
    r"(?:context (?:length|size|window)|model length|tokens allowed)(?: is| of| is only)? \(?(\d{3,})"
    r"|> (\d{3,}) maximum",
    re.IGNORECASE,
)
RATE_LIMITED = re.compile(r"compilation rate limit", re.IGNORECASE)  # of new schemas, which comes as a 400
REPRINTED = re.compile(r"output blocked by content filtering", re.IGNORECASE)
FILTERED = re.compile(r"content[ _](filter|policy)|invalid_prompt", re.IGNORECASE)
QUOTED_CHARACTERS = 400


@dataclass(frozen=True, slots=True)
class Failure:
    """An HTTP error from a provider, in the same form whichever SDK raised it."""

    status: int
    message: str
    code: str = ""
    retry_after: float | None = None
    bad_key: bool = False
    spent: bool = False  # credit or a long-term quota, which waiting will not restore


def classify(failure: Failure, *, service: str, model: str, key: str) -> Reply:
    """Returns the non-answer if only this prompt is at fault, and otherwise raises."""
    status = failure.status
    said = f"(HTTP {status}: {quote(failure.message, key) or 'no reason given'})"
    if failure.bad_key or status == 401:
        # Not quoted: some servers repeat part of the key.
        problem = "did not accept the API key" if key else "needs an API key"
        raise BlockedError(f"{service} {problem}. Set a valid key, then resume.")
    if failure.spent or status == 402:
        raise BlockedError(
            f"The quota or credit at {service} is used up. Add credit or raise the limit, then resume. {said}"
        )
    if status == 429 or RATE_LIMITED.search(failure.message):
        raise TransientError(
            f"{service} is limiting the rate of calls. {said}",
            retry_after=failure.retry_after,
            throttled=True,
        )
    if status >= 500 or status in (408, 409, 499):
        raise TransientError(
            f"{service} is overloaded or failing. {said}",
            retry_after=failure.retry_after,
            throttled=status in (503, 529),
        )
    words = f"{failure.code} {failure.message}"
    if status == 413 or TOO_LONG.search(words):
        stated = STATED_WINDOW.search(words)
        raise WindowError(
            f"A prompt was too long for the context window of “{model}”. {said}",
            window=int(stated[1] or stated[2]) if stated else None,
        )
    if status == 400 and REPRINTED.search(words):
        return Reply("", "recited", "content_filter")
    if status == 400 and FILTERED.search(words):
        return Reply("", "refused", "content_filter")
    if status == 404:
        raise BlockedError(
            f"{service} does not know the model “{model}”. Check the model's id and the address. {said}"
        )
    if status == 403:
        raise BlockedError(f"{service} denied access to “{model}”. Check what the API key may use. {said}")
    if status < 400:
        raise BlockedError(f"{service} redirected the call (HTTP {status}). Check the address.")
    raise BlockedError(
        f"{service} rejected the request. Check the settings of “{model}”, and that it supports "
        f"structured replies. {said}"
    )


def quote(message: str, key: str) -> str:
    """A server's words on one line, without the key."""
    line = " ".join((message.replace(key, "[key]") if key else message).replace("\0", " ").split())
    return line if len(line) <= QUOTED_CHARACTERS else f"{line[:QUOTED_CHARACTERS]}…"


def error_fields(body: object) -> Mapping[str, object]:
    """The error object of a body, whether it is wrapped, bare or only text."""
    if isinstance(body, dict):
        body = body.get("error", body)
    return body if isinstance(body, dict) else {"message": str(body or "")}


def retry_after(headers: Mapping[str, str]) -> float | None:
    if (milliseconds := seconds(headers.get("retry-after-ms", ""))) is not None:
        return milliseconds / 1000
    value = headers.get("retry-after", "")
    try:
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    except ValueError:
        return seconds(value)


def seconds(text: str) -> float | None:
    try:
        value = float(text)
    except ValueError:
        return None
    return value if math.isfinite(value) and value >= 0 else None
