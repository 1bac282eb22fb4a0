"""Makes exports on their own queue, in a worker that keeps the typesetter loaded."""

import hashlib
import logging
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile

from apps.accounts.outages import outage_behind
from apps.background_work.attempts import RetriedWorkKind
from apps.background_work.queues import EXPORTS
from apps.exports.making import Typesetter, make
from apps.exports.models import Export
from apps.render.pdf import RenderError
from apps.render.typeset import typeset
from apps.text.tracebacks import own_fault

log = logging.getLogger(__name__)

EXPORT_MAKING = RetriedWorkKind(
    queue=EXPORTS,
    task="apps.exports.tasks.make_export",
    unfinished=lambda: Export.objects.filter(status=Export.Status.WAITING).order_by("issued"),
    lease=timedelta(seconds=60),
    most_attempts=3,
    given_up="The worker stopped each time it tried to make this. It may be short of memory.",
)


def make_export(export_id: str, typesetter: Typesetter = typeset) -> None:
    """Makes one attempt. The lease is never renewed, so two may overlap: the first to finish is kept."""
    attempt = EXPORT_MAKING.claim(export_id)
    if attempt is None:
        return
    export = attempt.row
    unmade = Export.objects.filter(pk=export_id).exclude(status=Export.Status.READY)
    try:
        content, record = make(export, typesetter)
        export.file.save("export", ContentFile(content), save=False)
        made = {"file": export.file.name, "sha256": hashlib.sha256(content).hexdigest(), **record}
        if not unmade.update(**made, status=Export.Status.READY, error=""):
            export.file.delete(save=False)
    except Exception as error:
        # An attempt that another has overtaken leaves the verdict to that one.
        unmade.filter(attempts=export.attempts).update(
            status=Export.Status.FAILED, error=_explain(error, export)
        )


def _explain(error: Exception, export: Export) -> str:
    """Why the export failed, for whoever ordered it. A fault in Plenum is logged too."""
    if isinstance(error, RenderError | ValidationError):
        return str(getattr(error, "message", error))
    if outage := outage_behind(error):
        return f"{outage} Order it again later."
    log.error("Export %s hit a fault.", export.pk, exc_info=error)
    return own_fault(error)
