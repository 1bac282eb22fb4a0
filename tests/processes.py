"""The real commands, as processes with a data folder of their own."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import psutil

PLENUM = Path(sys.executable).with_name("plenum")


def environment(home, **more):
    return os.environ | {"PLENUM_HOME": str(home), "NO_PROXY": "127.0.0.1"} | more


def plenum(home, *arguments, **more):
    command = [PLENUM, *map(str, arguments)]
    return subprocess.run(command, env=environment(home, **more), capture_output=True, text=True, timeout=900)


def eventually(condition, seconds=120):
    """The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return result


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Site:
    """`plenum serve` on a free port."""

    def __init__(self, home, **variables):
        self.home = home
        self.variables = variables
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = home.with_suffix(".log")
        self.token = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop(signal.SIGINT)

    def start(self):
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [PLENUM, "serve", "--port", str(self.port)],
                env=environment(self.home, **self.variables),
                stdout=log,
                stderr=log,
            )
        eventually(lambda: self.url in self.log.read_text() or self.process.poll() is not None)
        assert self.process.poll() is None, self.log.read_text()

    def stop(self, how):
        """Returns once every process of the site has gone."""
        if self.process.poll() is None:
            family = self.family()
            self.process.send_signal(how)
            self.process.wait(30)
            eventually(lambda: not any(map(alive, family)))

    def family(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def child(self, word):
        return next(each for each in psutil.Process(self.process.pid).children() if word in each.cmdline())

    def api(self, path, body=None):
        if self.token is None:
            self.token = plenum(self.home, "adduser", "robot", "--workspace", "office").stdout.split()[-1]
        request = urllib.request.Request(
            f"{self.url}/api/v1/{path}",
            data=None if body is None else json.dumps(body).encode(),
            headers={"Authorization": f"Token {self.token}", "Content-Type": "application/json"},
        )
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
            return json.load(response)
