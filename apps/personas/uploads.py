"""Keeps the files of an import while it is previewed, so that changing an option needs no new upload."""

import uuid
from collections.abc import Sequence
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.utils import timezone

from apps.accounts.models import User
from apps.personas.limits import MOST_FILES
from apps.personas.models import Pool, Upload
from apps.tables.cells import cleaned
from apps.tables.grids import LARGEST_FILE, NamedBytes, too_large

KEPT_FOR = timedelta(days=1)
MOST_WAITING = 5  # imports, for one person; a newer one takes the place of the oldest


def check_size(files: Sequence["UploadedFile[bytes]"]) -> None:
    if len(files) > MOST_FILES:
        raise ValidationError({"tables": f"One import takes at most {MOST_FILES} files."})
    if (size := sum(file.size or 0 for file in files)) > LARGEST_FILE:
        raise ValidationError({"tables": str(too_large("This import", size))})


def keep(actor: User, pool: Pool | None, files: Sequence["UploadedFile[bytes]"]) -> uuid.UUID:
    check_size(files)
    own = Upload.objects.filter(uploaded_by=actor)
    batch = uuid.uuid4()
    newest = list(dict.fromkeys(own.order_by("-pk").values_list("batch", flat=True)))
    discard(own.filter(batch__in=newest[MOST_WAITING - 1 :]))
    for file in files:
        Upload.objects.create(
            batch=batch, uploaded_by=actor, pool=pool, name=cleaned(file.name or ""), file=file
        )
    return batch


def contents(uploads: Sequence[Upload]) -> list[NamedBytes]:
    files = []
    for upload in uploads:
        with upload.file.open("rb") as stored:
            files.append(NamedBytes(upload.name, stored.read()))
    return files


def discard(uploads: QuerySet[Upload]) -> None:
    for upload in uploads:
        upload.file.delete(save=False)
        upload.delete()


def discard_stale() -> None:
    discard(Upload.objects.filter(uploaded__lt=timezone.now() - KEPT_FOR))
