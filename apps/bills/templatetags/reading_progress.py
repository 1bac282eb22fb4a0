"""What the progress page says of a file that is not yet read."""

import math
import time
from typing import NamedTuple

from django import template
from django.http import HttpRequest
from django.utils import timezone

from apps.bills.models import ReadableFile

register = template.Library()

FEWEST_TIMED = 2  # pages, before any estimate is made


class ReadingProgress(NamedTuple):
    """Whether a file waits, and how long it may yet take at the pace that this page has seen."""

    is_waiting: bool
    minutes_left: int | None = None
    timing: str = ""  # the query that carries the start of the timing to the page's next poll


@register.simple_tag
def progress_of(file: ReadableFile, request: HttpRequest) -> ReadingProgress:
    """A scan's pace depends on the machine and on its load, so it is timed and never assumed."""
    if file.lease_until <= timezone.now():
        return ReadingProgress(is_waiting=True)
    if not file.pages:
        return ReadingProgress(is_waiting=False)
    now = int(time.time())
    try:
        since, read_then = int(request.GET["since"]), int(request.GET["read"])
    except (KeyError, ValueError):
        since, read_then = now, file.pages_read
    pages, seconds = file.pages_read - read_then, now - since
    # Pages with text are read first, hundreds a second, and say nothing of the scans that follow.
    if not 0 <= pages <= seconds <= now:
        since, read_then, pages = now, file.pages_read, 0
    minutes = None
    if pages >= FEWEST_TIMED:
        minutes = math.ceil((file.pages - file.pages_read) * seconds / pages / 60)
    return ReadingProgress(False, minutes, f"since={since}&read={read_then}")
