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


def own_fault(error: BaseException) -> str:
    """What a user is told of a bug. The error's type finds it in the log, and its words may be a bill's."""
    search = f"A site admin can find it in the log as “{type(error).__name__}”, and report it."
    return f"Plenum hit a fault of its own, through nothing that you did. {search}"
