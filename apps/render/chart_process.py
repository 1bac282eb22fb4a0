"""Draws the web server's charts in a process that ends when idle, as the engine never frees its memory.

As a program, it answers each line of JSON with the chart's SVG, also as a line of JSON.
"""

import functools
import json
import subprocess
import sys
import threading

from apps.render.charts import drawn

IDLE_SECONDS = 60


class ChartProcess:
    """A process that is started for the first chart, and kept for those that soon follow."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._process: subprocess.Popen[str] | None = None
        self._timer = threading.Timer(IDLE_SECONDS, self.end)

    def draw(self, spec: str) -> str:
        with self._lock:
            self._put_off_ending()
            if self._process is None or self._process.poll() is not None:
                command = [sys.executable, "-P", "-m", "apps.render.chart_process"]
                pipe = subprocess.PIPE
                self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
            assert self._process.stdout
            print(json.dumps(spec), file=self._process.stdin, flush=True)
            return str(json.loads(self._process.stdout.readline()))

    def end(self) -> None:
        with self._lock:
            if self._process:
                self._process.communicate()  # it ends when its input does
                self._process = None

    def _put_off_ending(self) -> None:
        self._timer.cancel()
        self._timer = threading.Timer(IDLE_SECONDS, self.end)
        self._timer.daemon = True
        self._timer.start()


drawn_apart = functools.lru_cache(maxsize=512)(ChartProcess().draw)

if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(drawn(json.loads(line))), flush=True)
