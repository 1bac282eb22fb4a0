"""Searches the web and reads pages, both through Tavily. Plenum itself connects to no other address."""

import asyncio
import datetime
import os
from email.utils import parsedate_to_datetime
from textwrap import shorten
from urllib.parse import urlsplit

from pydantic import BaseModel, ValidationError

from apps.evidence.credibility import kind_at
from apps.evidence.excerpts import passages_in
from apps.evidence.interface import LONGEST_TITLE, FoundPassage, Library
from apps.journal.interface import ToolError
from apps.llm.replies import one_line

LONGEST_QUERY = 399  # characters, as Tavily takes
TAVILY = "https://api.tavily.com"
LONGEST_ADDRESS = 2_000
LONGEST_PAGE = 1_000_000  # characters
LARGEST_REPLY = 20 * 2**20
TIMEOUT = 45.0
WAITS = (0.5, 2.0)  # seconds before each further attempt
CLOSED = "This bill is private or confidential, so it cannot be researched on the web."
REFUSALS = {
    401: "Tavily refused the key in TAVILY_API_KEY.",
    432: "The Tavily plan's limit is used up.",
    433: "Tavily's pay-as-you-go limit is used up.",
}


class _Result(BaseModel):
    url: str
    title: str | None = None
    content: str | None = None
    raw_content: str | None = None
    published_date: str | None = None


class _Results(BaseModel):
    results: list[_Result]


def address() -> str:
    return os.environ.get("TAVILY_BASE_URL", "").strip().rstrip("/") or TAVILY


def key() -> str:
    return os.environ.get("TAVILY_API_KEY", "").strip()


async def search(query: str, most: int, library: Library) -> list[FoundPassage]:
    """Each has the start of the snippet that Tavily chose. The rest of its page is for `extract`."""
    body: dict[str, object] = {"query": query, "max_results": most, "include_published_date": True}
    reply = await _post("search", body, library)
    found = []
    for each in reply.results[:most]:
        host = _host(each.url)
        passages = passages_in(one_line(each.content or ""))
        if host and passages:
            title = shorten(one_line(each.title or ""), LONGEST_TITLE, placeholder="…")
            about = {
                "publisher": host,
                "kind": kind_at(each.url, library.holdings.rules),
                "published": _date(each.published_date),
            }
            place = "start of the snippet" if len(passages) > 1 else "snippet"
            found.append(
                FoundPassage(title=title or host, text=passages[0], address=each.url, place=place, **about)
            )
    return found


async def extract(url: str, library: Library) -> dict[str, str]:
    """The page's `text`, or else a `problem`. The address must be one that a search returned."""
    reply = await _post("extract", {"urls": [url], "format": "text"}, library)
    text = one_line("".join(each.raw_content or "" for each in reply.results[:1]))
    if len(text) > LONGEST_PAGE:
        return {"problem": f"The page has {len(text):,} characters, and the limit is {LONGEST_PAGE:,}."}
    return {"text": text} if text else {"problem": "Tavily could not read the page."}


async def _post(path: str, body: dict[str, object], library: Library) -> _Results:
    import httpx2  # slow to load

    if not key().isascii() or not key().isprintable() or not key():
        raise ToolError("TAVILY_API_KEY is not set to a key.")
    headers = {"Authorization": f"Bearer {key()}"}
    problem = ""
    for wait in (0, *WAITS):
        await asyncio.sleep(wait)
        if not await library.web_is_open():
            raise ToolError(CLOSED)
        try:
            async with (
                asyncio.timeout(TIMEOUT),
                httpx2.AsyncClient(timeout=None, trust_env=not _loopback()) as client,
                client.stream("POST", f"{address()}/{path}", json=body, headers=headers) as reply,
            ):
                content = bytearray()
                async for chunk in reply.aiter_bytes():
                    content += chunk
                    if len(content) > LARGEST_REPLY:
                        raise ToolError(f"Tavily's reply was over {LARGEST_REPLY // 2**20} MB.")
        except (httpx2.HTTPError, httpx2.InvalidURL, TimeoutError):
            problem = "Tavily could not be reached. A site admin can check this server's connection."
            continue
        problem = REFUSALS.get(reply.status_code, f"Tavily answered with status {reply.status_code}.")
        if reply.status_code == 200:
            try:
                return _Results.model_validate_json(content)
            except ValidationError:
                raise ToolError("Tavily's reply was not in its usual form.") from None
        if reply.status_code != 429 and reply.status_code < 500:
            break
    raise ToolError(problem)


def _loopback() -> bool:
    return urlsplit(address()).hostname in ("localhost", "127.0.0.1", "::1")


def _host(url: str) -> str:
    """Empty unless the address is fit to be a link."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    fit = url.startswith(("http://", "https://")) and len(url) <= LONGEST_ADDRESS and url.isprintable()
    host = (parts.hostname or "").removeprefix("www.")
    return host if fit and len(host) <= 100 else ""


def _date(text: str | None) -> datetime.date | None:
    for parse in (datetime.datetime.fromisoformat, parsedate_to_datetime):
        try:
            return parse(text or "").date()
        except (ValueError, OverflowError):
            continue
    return None
