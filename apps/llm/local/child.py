"""The model's process. It reads JSON lines: first the model to load, then one call at a time."""

import ctypes
import json
import os
import signal
import sys
import threading
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

from apps.llm.interface import BlockedError, TransientError

PR_SET_PDEATHSIG = 1


class Channel:
    """The pipe to the parent. It takes over standard output, so that what the engine prints is dropped."""

    def __init__(self) -> None:
        self._pipe = os.fdopen(os.dup(1), "w")
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        self._lock = threading.Lock()  # a download reports from several threads

    def send(self, message: dict[str, Any]) -> None:
        with self._lock:
            print(json.dumps(message), file=self._pipe, flush=True)


def die_with(parent: int) -> None:
    # Loading holds the interpreter lock, so only the kernel can end this process promptly then.
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


def serve(channel: Channel) -> None:
    load_request = json.loads(sys.stdin.readline())
    try:
        # Imported here so that a missing or broken engine is reported like any other failure to load.
        from apps.llm.local.loading import load

        engine = load(
            load_request["model"],
            load_request["window"],
            Path(load_request["home"]),
            lambda words: channel.send({"progress": words}),
        )
    except TransientError as error:
        return channel.send({"transient": str(error)})
    except BlockedError as error:
        return channel.send({"blocked": str(error)})
    except Exception as error:
        return channel.send(
            {"blocked": f"The local model {load_request['model']} could not be loaded: {error}"}
        )
    channel.send({"ready": True})
    for line in sys.stdin:
        try:
            channel.send(asdict(engine.complete(**json.loads(line))))
        except BlockedError as error:
            channel.send({"blocked": str(error)})
        except Exception as error:
            # Only its type, as the engine's message may quote the prompt.
            channel.send({"transient": f"The local model failed on a call ({type(error).__name__})."})
    return None


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    die_with(int(sys.argv[1]))
    serve(Channel())
