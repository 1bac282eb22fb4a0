"""One JSON object a line, made only of what cannot quote a bill: an error's message can."""

import json
import logging
import traceback
from datetime import UTC, datetime
from typing import Any

from apps.accounts.outages import outage_behind
from apps.text.tracebacks import without_words

OWN = ("apps.", "portal.")


class JsonLines(logging.Formatter):
    """The log's formatter. Unless it is `quoting`, it leaves out messages that could quote a bill."""

    def __init__(self, *, quoting: bool = False) -> None:
        super().__init__()
        self._quoting = quoting

    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "process": record.process,
            "source": f"{record.filename}:{record.lineno}",
        }
        if self._quoting or record.name.startswith(OWN):
            line["message"] = record.getMessage()
        elif trace := without_words(record.getMessage()):  # django-q2 puts a task's traceback in its message
            line["trace"] = trace
        if match := getattr(getattr(record, "request", None), "resolver_match", None):
            line |= {"route": match.route, "status": getattr(record, "status_code", None)}
        if record.exc_info and (error := record.exc_info[1]):
            line |= self._about(error)
        return json.dumps(line)

    def _about(self, error: BaseException) -> dict[str, str]:
        about = {"error": type(error).__name__}
        if self._quoting:
            return about | {"trace": "".join(traceback.format_exception(error))}
        if outage := outage_behind(error):
            return about | {"outage": outage}
        frames = traceback.extract_tb(error.__traceback__)[-20:]
        return about | {"trace": " > ".join(f"{each.filename}:{each.lineno} {each.name}" for each in frames)}
