"""A stand-in for Anthropic's API that costs little CPU, in a process of its own. It has no opinions."""

import asyncio
import contextlib
import hashlib
import json
import os
import re
import subprocess
import sys
import time
import zlib
from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

PASSAGE = re.compile(r"^\[(P\d+)\] (.*)$", re.MULTILINE)
REASON = "As someone who would have to live with this every day, I weigh what it costs against what it gives."
FATES = {"429": 0.30, "529": 0.05, "dropped": 0.05, "200": 0.60}


class Tally(NamedTuple):
    """How many calls the server took, over how long, and the most at once."""

    calls: int
    seconds: float  # from the first request to the last reply
    peak: int


class Asked(NamedTuple):
    """One request as the server saw it."""

    prompt: str  # its fingerprint
    at: float
    fate: str


def fingerprint(*parts: str) -> str:
    return hashlib.sha256("".join(part for part in parts if part.strip()).encode()).hexdigest()


class Loopback:
    """A handle on the stand-in provider, which runs in a process of its own."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdin
        assert process.stdout
        self._orders, self._answers = process.stdin, process.stdout
        self.url = f"http://127.0.0.1:{int(self._answers.readline())}"

    def tally(self) -> Tally:
        """Since the last one."""
        return Tally(*self._ask("tally"))

    def misbehave(self) -> None:
        self._ask("misbehave")

    def requests(self) -> list[Asked]:
        """Since it began to misbehave."""
        return [Asked(*each) for each in self._ask("requests")]

    def _ask(self, order: str) -> Any:
        print(order, file=self._orders, flush=True)
        return json.loads(self._answers.readline())


@contextlib.contextmanager
def loopback(latency: float) -> Iterator[Loopback]:
    """The server ends when its standard input closes, so it cannot outlive the benchmark."""
    command = [sys.executable, __file__, str(latency)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        server = Loopback(process)
        os.environ |= {"ANTHROPIC_API_KEY": "loopback", "ANTHROPIC_BASE_URL": server.url}
        yield server


def reply_to(request: dict[str, Any]) -> dict[str, Any]:
    text = "\n".join(block["text"] for block in request["messages"][0]["content"])
    schema, dice = request["output_config"]["format"]["schema"], zlib.crc32(text.encode())
    fields = schema["properties"]
    answer: Any = {"reason": f"{REASON} ({dice})", "rating": dice % 21 / 10 - 1}
    if "summary" in fields:
        answer = {"summary": REASON * 7}
    elif not fields.keys() & {"rating", "new_text"}:
        answer = filled(schema, schema.get("$defs", {}), Random(dice))
    elif "new_text" in fields:
        passages = PASSAGE.findall(text)
        tag, words = passages[dice % len(passages)]
        answer = {"reason": REASON, "passage": tag, "action": "rewrite", "new_text": f"{words} See {dice}."}
    return {
        "id": "msg_loopback",
        "type": "message",
        "role": "assistant",
        "model": request["model"],
        "content": [{"type": "text", "text": json.dumps(answer)}],
        "stop_reason": "end_turn",
        "usage": {"input_tokens": len(text) // 4, "output_tokens": 40},
    }


def filled(node: dict[str, Any], definitions: dict[str, Any], dice: Random) -> object:
    if "$ref" in node:
        return filled(definitions[node["$ref"].rpartition("/")[2]], definitions, dice)
    if "anyOf" in node:
        options = (filled(each, definitions, dice) for each in node["anyOf"])
        # A debater may fetch only the items that its prompt lists.
        return next(each for each in options if not (isinstance(each, dict) and each.get("do") == "fetch"))
    if "enum" in node or "const" in node:
        return dice.choice(node.get("enum", [node.get("const")]))
    if "properties" in node:
        return {name: filled(each, definitions, dice) for name, each in node["properties"].items()}
    if "items" in node:
        return [filled(node["items"], definitions, dice) for _ in range(min(3, bound(node, "maxItems", 3)))]
    if node["type"] == "integer":
        # One with no bounds is a tag's number, and every prompt has a first.
        return dice.randint(bound(node, "minimum", 1), bound(node, "maximum", 1))
    if node["type"] == "boolean":
        return dice.random() < 0.5
    sentences = max(1, bound(node, "maxLength", 0) * 2 // 3 // len(REASON) - 2)
    return " ".join(f"{REASON} {chr(dice.randint(65, 90))}." for _ in range(sentences))


def bound(node: dict[str, Any], name: str, usual: int) -> int:
    """The SDK moves a schema's limits into its description."""
    found = re.search(rf"{name}: (\d+)", node.get("description", ""))
    return int(found[1]) if found else usual


class Server:
    """The stand-in provider. It answers each request after a fixed delay."""

    def __init__(self, latency: float) -> None:
        self._latency = latency
        self._calls = self._live = self._peak = 0
        self._first = self._last = 0.0
        self._dice: Random | None = None
        self._requests: list[Asked] = []

    async def serve(self) -> None:
        server = await asyncio.start_server(self._client, "127.0.0.1", 0, backlog=2048)
        print(server.sockets[0].getsockname()[1], flush=True)
        while order := (await asyncio.to_thread(sys.stdin.readline)).strip():
            tally = Tally(self._calls, self._last - self._first, self._peak)
            print(json.dumps(self._requests if order == "requests" else tally), flush=True)
            self._calls = self._peak = 0
            if order == "misbehave":
                self._dice = Random(1)

    async def _client(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        ended = (asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError)
        with contextlib.suppress(*ended), contextlib.closing(writer):
            while size := re.search(rb"(?i)content-length: *(\d+)", await reader.readuntil(b"\r\n\r\n")):
                fate = self._fate(request := await reader.readexactly(int(size[1])))
                status = fate if fate in ("429", "529") else "200"
                body = await self._answer(request) if status == "200" else b'{"type": "error", "error": {}}'
                head = f"HTTP/1.1 {status} \r\ncontent-type: application/json\r\ncontent-length: {len(body)}"
                writer.write(f"{head}\r\n\r\n".encode() + (body[:40] if fate == "dropped" else body))
                if fate == "dropped":
                    return

    def _fate(self, body: bytes) -> str:
        if self._dice is None:
            return "200"
        request, (fate,) = json.loads(body), self._dice.choices(list(FATES), list(FATES.values()))
        texts = (block["text"] for block in request["messages"][0]["content"])
        self._requests.append(Asked(fingerprint(request.get("system", ""), *texts), time.time(), fate))
        return fate

    async def _answer(self, request: bytes) -> bytes:
        if not self._calls:
            self._first = time.monotonic()
        self._calls, self._live = self._calls + 1, self._live + 1
        self._peak = max(self._peak, self._live)
        await asyncio.sleep(self._latency)
        self._live, self._last = self._live - 1, time.monotonic()
        return json.dumps(reply_to(json.loads(request))).encode()


if __name__ == "__main__":
    asyncio.run(Server(float(sys.argv[1])).serve())
