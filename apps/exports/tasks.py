"""Makes exports on their own queue, in a worker that keeps the typesetter loaded."""

import hashlib
import logging
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django_q.models import OrmQ
from django_q.tasks import async_task

from apps.accounts.outages import outage_behind
from apps.exports.making import Typesetter, make
from apps.exports.models import Export
from apps.render.pdf import RenderError
from apps.render.typeset import typeset

log = logging.getLogger(__name__)

QUEUE = "exports"
LEASE = timedelta(seconds=60)
MOST_ATTEMPTS = 3


def hint(export: Export) -> None:
    transaction.on_commit(lambda: async_task("apps.exports.tasks.make_export", str(export.pk), cluster=QUEUE))


def requeue_abandoned() -> None:
    if not OrmQ.objects.filter(key=QUEUE, lock__lte=timezone.now()).exists():
        overdue = timezone.now() - timedelta(seconds=2)
        if export := Export.objects.filter(status=Export.Status.WAITING, lease_until__lt=overdue).last():
            hint(export)


def make_export(export_id: str, typesetter: Typesetter = typeset) -> None:
    """If two ever make the same one, the first to finish is kept."""
    unmade = Export.objects.filter(pk=export_id).exclude(status=Export.Status.READY)
    free = unmade.filter(status=Export.Status.WAITING, lease_until__lte=timezone.now())
    if not free.update(attempts=F("attempts") + 1, lease_until=timezone.now() + LEASE):
        return
    export = Export.objects.get(pk=export_id)
    try:
        if export.attempts > MOST_ATTEMPTS:
            raise RenderError(
                "The worker stopped each time it tried to make this. It may be short of memory."
            )
        content, sources = make(export, typesetter)
        export.file.save("export", ContentFile(content), save=False)
        made = {"file": export.file.name, "sha256": hashlib.sha256(content).hexdigest(), "sources": sources}
        if not unmade.update(**made, status=Export.Status.READY, error=""):
            export.file.delete(save=False)
    except (RenderError, ValidationError) as error:
        unmade.update(status=Export.Status.FAILED, error=getattr(error, "message", str(error)))
    except Exception as error:
        if outage := outage_behind(error):
            unmade.update(status=Export.Status.FAILED, error=f"{outage} Order it again later.")
            return
        log.exception("Export %s hit a fault.", export_id)
        unmade.update(
            status=Export.Status.FAILED, error=f"Plenum hit a fault of its own ({type(error).__name__})."
        )
