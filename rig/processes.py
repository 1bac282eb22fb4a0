"""The real commands, as processes with a data folder of their own."""

import contextlib
import json
import os
import secrets
import signal
import socket
import subprocess
import sys
import urllib.request
from pathlib import Path
from typing import Any, Self

import psutil

from rig.servers import eventually, free_port

PLENUM = Path(sys.executable).with_name("plenum")


def environment(home: Path, **more: str) -> dict[str, str]:
    return os.environ | {"PLENUM_HOME": str(home), "NO_PROXY": "127.0.0.1"} | more


def plenum(home: Path, *arguments: object, **more: str) -> subprocess.CompletedProcess[str]:
    command = [str(each) for each in (PLENUM, *arguments)]
    return subprocess.run(command, env=environment(home, **more), capture_output=True, text=True, timeout=900)


def alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Supervisor:
    """A command that runs until it is stopped. It has started once it prints `ready`."""

    def __init__(self, home: Path, arguments: list[str], ready: str, variables: dict[str, str]) -> None:
        self.home, self.variables = home, variables
        self._arguments, self._ready = arguments, ready
        self.log = home.with_name(f"{home.name}-{secrets.token_hex(4)}.log")

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop(signal.SIGINT)

    def start(self) -> None:
        with self.log.open("a") as log:
            before, given = log.tell(), environment(self.home, **self.variables)
            command = [str(PLENUM), *self._arguments]
            self.process = subprocess.Popen(command, env=given, cwd=self.log.parent, stdout=log, stderr=log)
        eventually(
            lambda: self._ready.encode() in self.log.read_bytes()[before:] or self.process.poll() is not None
        )
        assert self.process.poll() is None, self.log.read_text()

    def stop(self, how: signal.Signals) -> None:
        """Returns once every one of its processes has gone."""
        if self.process.poll() is None:
            family = self.family()
            self.process.send_signal(how)
            self.process.wait(30)
            eventually(lambda: not any(map(alive, family)))

    def family(self) -> list[psutil.Process]:
        return psutil.Process(self.process.pid).children(recursive=True)

    def connected_to(self, port: int) -> list[psutil.Process]:
        """Its processes that have a connection to a server, such as a worker with a call in flight."""
        found = []
        for process in self.family():
            with contextlib.suppress(psutil.NoSuchProcess):
                if any(each.raddr and each.raddr.port == port for each in process.net_connections("tcp")):
                    found.append(process)
        return found


class Worker(Supervisor):
    """`plenum worker`, serving some queues."""

    def __init__(self, home: Path, queues: str, **variables: str) -> None:
        super().__init__(home, ["worker", "--queues", queues], "Starting workers", variables)


class Site(Supervisor):
    """`plenum serve`, or `plenum web`, on a free port."""

    def __init__(self, home: Path, command: str = "serve", **variables: str) -> None:
        self.port, self.token = free_port(), ""
        self.url = f"http://127.0.0.1:{self.port}"
        super().__init__(home, [*command.split(), "--port", str(self.port)], "Plenum is running", variables)

    def web_server(self) -> psutil.Process:
        """The process that accepts a connection. They all hold the port."""
        with socket.create_connection(("127.0.0.1", self.port)) as visit:
            [server] = eventually(lambda: self.connected_to(visit.getsockname()[1]))
        return server

    def api(self, path: str, body: object = None) -> Any:
        return json.loads(self.fetch(f"api/v1/{path}", body))

    def fetch(self, path: str, body: object = None) -> bytes:
        if not self.token:
            added = plenum(self.home, "adduser", "robot", "--workspace", "office", **self.variables)
            self.token = added.stdout.split()[-1]
        request = urllib.request.Request(
            f"{self.url}/{path}",
            data=None if body is None else json.dumps(body).encode(),
            headers={"Authorization": f"Token {self.token}", "Content-Type": "application/json"},
        )
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return bytes(response.read())

    def bill(self, text: str) -> str:
        """The id of a new bill, once it has been read."""
        added = self.api("bills/", {"text": text})["id"]
        eventually(lambda: self.api(f"bills/{added}/")["status"] == "ready")
        return str(added)

    def result(self, run: str) -> Any:
        eventually(lambda: self.api(f"runs/{run}/")["status"] not in ("queued", "running"), 300)
        stopped = self.api(f"runs/{run}/")
        assert stopped["status"] == "finished", (stopped["status"], stopped["reason"])
        return self.api(f"runs/{run}/result/")


def differing(result: dict[str, Any], other: dict[str, Any]) -> list[str]:
    """The keys in which two runs' results differ, but for the two that always do."""
    return sorted(key for key in {*result, *other} - {"id", "created"} if result.get(key) != other.get(key))
