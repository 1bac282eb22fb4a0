import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from django.core.files.storage import FileSystemStorage
from django.db.models.fields.files import FieldFile


@contextlib.contextmanager
def on_disk(file: FieldFile) -> Iterator[Path]:
    """The reader needs a path, and a storage such as S3 has none."""
    if isinstance(file.storage, FileSystemStorage):
        yield Path(file.path)
        return
    with tempfile.NamedTemporaryFile() as copy, file.storage.open(file.name or "") as stored:
        shutil.copyfileobj(stored, copy)
        copy.flush()
        yield Path(copy.name)
