"""Makes a child process's traceback safe to log."""

import re

PLACE = re.compile(
    r'^  File "([^"\n]+\.py)", line (\d+), in (\S+)$|^([\w.]+(?:Error|Exception))\b', re.MULTILINE
)


def without_words(printed: str) -> str:
    """Where a process failed and with what kind of error. The message may quote a bill."""
    return " > ".join(
        kind or f"{file}:{line} {name}" for file, line, name, kind in PLACE.findall(printed)[-20:]
    )
