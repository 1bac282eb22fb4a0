"""A PostgreSQL and a Redis of their own. `python -m rig.servers COMMAND` runs the tests against them."""

import contextlib
import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import psycopg

T = TypeVar("T")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return int(free.getsockname()[1])


def eventually(condition: Callable[[], T], seconds: float = 120) -> T:
    """The limit only keeps something broken from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return result


def postgres_programs() -> Path | None:
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).resolve().parent if found else None


class Postgres:
    """A PostgreSQL server with its data in a folder, on a free port."""

    def __init__(self, folder: Path, *options: str) -> None:
        programs, self._port = postgres_programs(), free_port()
        assert programs, "PostgreSQL is not installed"
        self._how: dict[str, Any] = {
            "cwd": folder,
            "stdout": subprocess.DEVNULL,
            "stderr": subprocess.DEVNULL,
        }
        if os.getuid() == 0:  # which it refuses
            os.chown(folder, (nobody := pwd.getpwnam("nobody")).pw_uid, nobody.pw_gid)
            self._how |= {"user": nobody.pw_uid, "group": nobody.pw_gid}
        first = [
            "-D",
            str(folder),
            "-U",
            "plenum",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--locale=C.UTF-8",
            "--no-sync",
        ]
        subprocess.run([programs / "initdb", *first], check=True, **self._how)
        where = ["-D", str(folder), "-h", "127.0.0.1", "-p", str(self._port), "-k", ""]
        self._command = [str(programs / "postgres"), *where, *options]
        self.url = f"postgres://plenum@127.0.0.1:{self._port}/postgres"

    def start(self) -> None:
        self._process = subprocess.Popen(self._command, **self._how)
        eventually(self._answers)

    def stop(self) -> None:
        """As in a crash: with no checkpoint, and no word to its clients."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()

    def _answers(self) -> bool:
        with contextlib.suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True
        return False


@contextlib.contextmanager
def postgres(*options: str) -> Iterator[Postgres]:
    with tempfile.TemporaryDirectory(prefix="plenum-postgres-") as folder:
        (server := Postgres(Path(folder), *options)).start()
        try:
            yield server
        finally:
            server.stop()


@contextlib.contextmanager
def redis() -> Iterator[str]:
    port = free_port()

    def answers() -> bool:
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True
        return False

    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            eventually(answers)
            yield f"redis://127.0.0.1:{port}"
        finally:
            process.kill()


if __name__ == "__main__":
    with postgres("-c", "fsync=off") as database, redis() as cache:
        given = {"TEST_DATABASE_URL": database.url, "TEST_REDIS_URL": cache}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | given))
