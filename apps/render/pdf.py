"""HTML to PDF in a process of its own, for the web server: PyMuPDF is not thread-safe."""

import json
import logging
import subprocess
import sys
from dataclasses import asdict, dataclass

from apps.text.tracebacks import without_words

log = logging.getLogger(__name__)

LONGEST_SECONDS = 600


class RenderError(Exception):
    """A PDF could not be made. The message is fit to show a user."""

    pass


@dataclass(frozen=True)
class PdfSource:
    """Everything that a PDF is made from."""

    html: str
    css: str
    plain_css: str  # for where Pango is missing
    title: str
    footer: str  # goes on every page
    paper: str = "a4"


def render_pdf(document: PdfSource) -> bytes:
    command = [sys.executable, "-P", "-m", "apps.render.typeset"]
    try:
        done = subprocess.run(
            command, input=json.dumps(asdict(document)).encode(), capture_output=True, timeout=LONGEST_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise RenderError(f"The PDF took more than {LONGEST_SECONDS} seconds to make.") from None
    if done.returncode:
        log.error("The typesetter failed: %s", without_words(done.stderr.decode(errors="replace")))
        raise RenderError("The PDF could not be made. Plenum's log has the cause.")
    return done.stdout
