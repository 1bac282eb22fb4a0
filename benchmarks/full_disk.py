"""Fills a real, small disk mid-run, on Linux: `unshare -rm .venv/bin/python -m benchmarks.full_disk`."""

import contextlib
import json
import sqlite3
import subprocess
import sys
import time
from pathlib import Path
from typing import Any
from urllib.error import HTTPError

from benchmarks import FOLDER
from benchmarks.loopback import loopback
from benchmarks.runs import BILL
from rig.processes import Site, differing
from rig.servers import eventually

SECONDS_FULL = 30  # longer than a lease


def stored(home: Path) -> list[Any]:
    with contextlib.closing(sqlite3.connect(home / "plenum.sqlite3", timeout=30)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return database.execute("SELECT id, key, reply FROM journal_call ORDER BY id").fetchall()


def refusal(site: Site, path: str, body: object = None) -> tuple[int, str]:
    try:
        site.fetch(path, body)
    except HTTPError as error:
        return error.code, json.load(error)["detail"]
    return 200, ""


def drill(home: Path) -> bool:
    with loopback(0.2) as server, Site(home) as site:
        settings = {"agents": 12, "provisions": 2, "max_rounds": 2, "concurrency": 8}
        order = {"bill": site.bill(BILL), "model": "claude-haiku", "seed": 1, "settings": settings}
        calm, usual = site.result(first := site.api("runs/", order)["id"]), server.tally().calls
        run = site.api("runs/", order)["id"]
        eventually(lambda: site.api(f"runs/{run}/")["calls"]["answered"] > usual / 3)
        before = stored(home)
        with contextlib.suppress(OSError), (home / "ballast").open("wb", buffering=0) as ballast:
            while True:
                ballast.write(bytes(4096))
        time.sleep(SECONDS_FULL)
        answers = {
            "An upload": refusal(site, "api/v1/bills/", {"text": f"{BILL} More."}),
            "/healthz": refusal(site, "healthz"),
        }
        readable, held = site.result(first) == calm, site.api(f"runs/{run}/")["status"] != "finished"
        (home / "ballast").unlink()
        same = not differing(site.result(run), calm)
        twice, kept = server.tally().calls - usual, stored(home)[: len(before)] == before
    for name, answer in answers.items():
        print(f"{name}, on a full disk: {answer}")
    print(f"An earlier result could still be read: {readable}. The run was held up: {held}")
    print(f"With room again it went on by itself, to the same result: {same}")
    print(f"All {len(before):,} calls stored before were intact: {kept}. Calls sent twice: {twice}")
    clear = all("disk is full" in detail for _, detail in answers.values())
    return clear and readable and held and same and kept and twice <= settings["concurrency"]


if __name__ == "__main__":
    (disk := FOLDER / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=96m", "tmpfs", disk]).returncode:
        sys.exit("A small disk could not be mounted. Run this under `unshare -rm`.")
    try:
        sys.exit(0 if drill(disk) else "A target was missed.")
    finally:
        subprocess.run(["umount", disk])
