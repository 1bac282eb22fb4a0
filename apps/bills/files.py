import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from django.core.files.storage import FileSystemStorage
from django.db.models.fields.files import FieldFile

from apps.accounts.outages import outage_behind


class StorageError(Exception):
    """It says nothing about the file itself."""


@contextlib.contextmanager
def on_disk(file: FieldFile) -> Iterator[Path]:
    """The reader needs a path, and a storage such as S3 has none."""
    if isinstance(file.storage, FileSystemStorage):
        yield Path(file.path)
        return
    with tempfile.NamedTemporaryFile() as copy:
        try:
            with file.storage.open(file.name or "") as stored:
                shutil.copyfileobj(stored, copy)
            copy.flush()
        except Exception as error:  # each backend has errors of its own
            if outage_behind(error):
                raise
            raise StorageError("The file could not be fetched from storage. Read it again later.") from error
        yield Path(copy.name)
