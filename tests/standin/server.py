"""A scripted loopback server that speaks the Anthropic, Gemini and OpenAI wire formats."""

import json
import re
import socket
import sys
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.standin import anthropic, gemini, openai
from tests.standin.replies import Cut, Fault, Http, Raw, Refusal

FORMATS = {"anthropic": anthropic, "gemini": gemini, "openai": openai}
ROUTES = {"/v1/messages": "anthropic", ":generateContent": "gemini", "/v1/chat/completions": "openai"}
KEY = "stand-in-key"


@dataclass(frozen=True)
class Seen:
    api: str
    model: str
    text: str
    schema: dict | None
    body: dict
    headers: dict  # names in lower case


class StandIn:
    """Answers each call with `script(seen)`, on a thread of its own, so a script may block.

    An exception in the script is answered as a rejected request, and raised when the stand-in stops.
    So is a request that the real service would reject.
    """

    def __init__(self, script, latency=0.0):
        self.script = script
        self.latency = latency
        self.calls = []
        self.peak = 0
        self.pages = {}  # JSON by path, for a server that says something of itself
        self.keeps = None  # tokens, for a server that cuts a longer prompt and says nothing
        self._compiled = {}  # when each of Anthropic's schemas was first seen
        self._in_flight = 0
        self._errors = []
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        self._server = Server(self)
        self.url = f"http://127.0.0.1:{self._server.server_address[1]}"

    def environ(self):
        return {
            "ANTHROPIC_API_KEY": KEY,
            "ANTHROPIC_BASE_URL": self.url,
            "GEMINI_API_KEY": KEY,
            "GOOGLE_GEMINI_BASE_URL": self.url,
            "OPENAI_API_KEY": KEY,
            "OPENAI_BASE_URL": f"{self.url}/v1",
        }

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._stopped.set()
        self._server.shutdown()
        self._server.server_close()
        if self._errors:
            raise self._errors[0]

    def respond(self, path, headers, body):
        """The response to one request, or None to drop the connection."""
        api = next((api for ending, api in ROUTES.items() if path.endswith(ending)), None)
        if api is None:
            page = self.pages.get(path)
            return (
                Http(200, page(body) if callable(page) else page) if page else Http(404, "404 page not found")
            )
        model, texts, schema = FORMATS[api].read(path, body)
        text = "\n\n".join(filter(None, texts))
        seen = Seen(api, model, text, as_asked(schema, text), body, headers)
        with self._counted(seen):
            self._stopped.wait(self.latency)
            try:
                assert not (objection := FORMATS[api].objection(body, schema)), objection
                assert api != "anthropic" or self._may_compile(schema), anthropic.GRAMMARS
                reply = self.script(seen)
                if seen.schema != schema and isinstance(reply, dict):
                    reply = {"answer": next(iter(reply.values()))}
                return render(seen, reply, self.keeps)
            except Exception as error:
                self._errors.append(error)
                return Http(400, {"error": {"message": f"The stand-in's script failed: {error!r}"}})

    def _may_compile(self, schema):
        now = time.monotonic()
        with self._lock:
            self._compiled.setdefault(json.dumps(schema), now)
            return sum(now - at < 60 for at in self._compiled.values()) <= anthropic.NEW_SCHEMAS_A_MINUTE

    @contextmanager
    def _counted(self, seen):
        with self._lock:
            self.calls.append(seen)
            self._in_flight += 1
            self.peak = max(self.peak, self._in_flight)
        try:
            yield
        finally:
            with self._lock:
                self._in_flight -= 1


def as_asked(schema, text):
    """Where a schema calls its only field "answer", a script is given the name that the prompt asks for."""
    if not schema or list(schema["properties"]) != ["answer"]:
        return schema
    names = re.findall(r'^(?:.*Give (?:your )?)?"(\w+)"', text, re.MULTILINE)
    return schema | {"properties": {names[-1]: schema["properties"]["answer"]}} if names else schema


def render(seen, reply, keeps=None):
    wire = FORMATS[seen.api]
    match reply:
        case Http():
            return reply
        case Fault():
            return None if reply.kind == "drop" else wire.fail(seen.model, reply)
        case dict():
            text, stop = json.dumps(reply, ensure_ascii=False), "done"
        case Raw(text):
            stop = "done"
        case Cut(text):
            stop = "cut"
        case Refusal():
            text, stop = "", "refused"
        case _:
            raise TypeError(f"a script cannot return {reply!r}")
    read = len(seen.text) // 4
    return Http(200, wire.answer(seen.model, text, stop, min(read, keeps or read), len(text) // 4))


class Server(ThreadingHTTPServer):
    request_queue_size = 2048

    def __init__(self, stand_in):
        self.stand_in = stand_in
        self.connections = set()
        super().__init__(("127.0.0.1", 0), Handler)

    def process_request(self, request, client_address):
        self.connections.add(request)
        super().process_request(request, client_address)

    def close_request(self, request):
        self.connections.discard(request)
        super().close_request(request)

    def server_close(self):
        super().server_close()
        for connection in list(self.connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def handle_error(self, request, client_address):
        # Tests kill and cancel clients on purpose.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self._respond(None)

    def do_POST(self):
        size = int(self.headers["content-length"])
        data = self.rfile.read(size)
        if len(data) < size:
            raise ConnectionError("the client left mid-request")
        self._respond(json.loads(data))

    def _respond(self, body):
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.stand_in.respond(self.path.partition("?")[0], headers, body)
        if response is None:
            self.close_connection = True
            return
        payload = (response.body if isinstance(response.body, str) else json.dumps(response.body)).encode()
        self.send_response(response.status)
        usual = {"content-type": "application/json", "content-length": len(payload)}
        for name, value in (usual | response.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *_):
        pass
