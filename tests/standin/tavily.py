"""A loopback stand-in for Tavily's two routes."""

import zlib

from tests.standin.replies import Http
from tests.standin.server import StandIn

KEY = "tvly-stand-in"
HOSTS = ("www.transport.gov", "research.example.edu", "blog.example.com")
BURIED = "Buried far down, a survey found that night buses halved late walks home."


class Tavily(StandIn):
    """`fault` is an `Http` to answer every request with, or "drop"."""

    def __init__(self):
        super().__init__(script=None)
        self.fault = None
        self.results = None

    def environ(self):
        return {"TAVILY_API_KEY": KEY, "TAVILY_BASE_URL": self.url}

    def respond(self, path, headers, body):
        self.calls.append((path, body))
        if self.fault:
            return None if self.fault == "drop" else self.fault
        if headers.get("authorization") != f"Bearer {KEY}":
            return Http(401, {"detail": {"error": "Unauthorized: missing or invalid API key."}})
        if path == "/search" and len(body["query"]) < 400 and body["max_results"] <= 20:
            results = self.results or [result(body["query"], n) for n in range(body["max_results"])]
            if not body.get("include_published_date"):
                results = [each | {"published_date": None} for each in results]
            return Http(200, {"query": body["query"], "results": results, "response_time": 0.1})
        if path == "/extract" and len(body["urls"]) <= 20:
            text = " ".join([*(f"Paragraph {n} is about the weather." for n in range(400)), BURIED])
            read = [{"url": url, "raw_content": text} for url in body["urls"] if "blog" not in url]
            failed = [{"url": url, "error": "Failed to fetch url"} for url in body["urls"] if "blog" in url]
            return Http(200, {"results": read, "failed_results": failed})
        return Http(400, {"detail": {"error": "Bad request."}})


def result(query, number):
    page = f"{zlib.crc32(query.encode())}-{number}"
    return {
        "title": f"Report {page}",
        "url": f"https://{HOSTS[number % len(HOSTS)]}/{page}",
        "content": f"Report {page} finds that hourly night buses would cost $6.1 million a year.",
        "score": 0.9,
        "raw_content": None,
        "published_date": "Mon, 02 Jun 2025 10:00:00 GMT" if number == 0 else None,
    }
